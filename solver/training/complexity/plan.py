"""What a training run is asked to do, and the rules that its games are played under."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Annotated

from msgspec import Meta, Struct

from solver.core.errors import BadInput
from solver.core.kinds import SEED
from solver.games.complexity.board import CELLS
from solver.games.complexity.model import board_of
from solver.games.complexity.native.constants import NARROW_WINDOW
from solver.games.complexity.notation import WAYS
from solver.games.complexity.rules import Complexity
from solver.games.registry import read_game

from ..folder import training_kind


class _StoredGameName(Struct):
    game: str


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    seed: Annotated[int, Meta(ge=0, le=SEED.high)]
    generations: Annotated[int, Meta(ge=1, le=9999)] = 20
    games: Annotated[int, Meta(ge=2, le=100_000)] = 500
    """Of self-play, in each generation."""
    nodes: Annotated[int, Meta(ge=10, le=20_000)] = 500
    """The most evaluations for a turn."""
    variants: tuple[str, ...] = ("complexity",)
    """Played equally often. The default rules alone stand for a mix of all the rule options."""

    def check(self) -> None:
        if len({board_of(_read_complexity(spec)) for spec in self.variants}) != 1:
            raise BadInput(
                "a model learns one board: give every variant the same start and walls, "
                f"or give each a window of at most {NARROW_WINDOW}"
            )

    @property
    def board(self) -> Complexity:
        return _read_complexity(self.variants[0])

    def choose_game(self, random: Random) -> Complexity:
        if self.variants != (Complexity().spec,):
            return _read_complexity(random.choice(self.variants))
        share = random.random()
        if share < 0.75:
            return Complexity(headon="both" if share < 0.55 else "neither")
        game = Complexity(
            pivot=random.choice(("no", "yes")),
            follow=random.choice(("yes", "no")),
            turns=random.choice((50, random.randint(3, 20))),
            mutual=random.choice(("draw", "continue")),
            headon=random.choice(("both", "neither")),
        )
        return game if share < 0.92 else _on_another_board(game, random)


def holds_complexity_run(folder: Path) -> bool:
    """Whether the run trains Complexity, whose training.json alone names its game."""
    try:
        with training_kind(sys.maxsize).reading(folder, _StoredGameName) as state:
            return state.game == "complexity"
    except BadInput:
        return any(folder.glob("games-*.msgpack"))


def _read_complexity(spec: str) -> Complexity:
    game = read_game(spec)
    if not isinstance(game, Complexity):
        raise BadInput(f"a run trains one game, and {spec} is not Complexity")
    return game


def _on_another_board(game: Complexity, random: Random) -> Complexity:
    """The game on a random board, which teaches the network to do without naming cells."""
    while True:
        walls = "+".join(sorted(random.sample(CELLS, random.randint(0, 2)))) or "none"
        tanks = "+".join(cell + random.choice(WAYS) for cell in random.sample(CELLS, 4))
        try:
            return replace(game, walls=walls, tanks=random.choice((game.tanks, tanks)))
        except BadInput:
            continue
