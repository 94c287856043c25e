"""A report's tournaments: for each variant self-play at two budgets, openings and a ladder."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import NamedTuple

from solver.core.errors import BadInput
from solver.core.game import Game, Side, write_turn
from solver.core.kinds import NODES, TIME, EngineSpec
from solver.core.options import Integer
from solver.core.seeds import derive_seed
from solver.games.registry import DEFAULT_ENGINE, GAMES, engine_kinds, read_engine
from solver.tournament.games_csv import GameRow
from solver.tournament.openings import Openings
from solver.tournament.schedule import Schedule
from solver.tournament.settings import Entrant, Settings
from solver.tournament.store import GAMES_FILE, stored_games

DEFAULT_GAMES = 200
GAME_COUNT = Integer(1, 10**6)
MAX_VARIANTS = 100
SELF_PLAY, OPENINGS, LADDER = "self-play", "openings", "ladder"
SECOND_BUDGET = "second-budget"
OPTIONAL_PARTS = (OPENINGS, LADDER)
_RUNG_FACTOR = 4
_NODES_KEY = re.compile(r"(?<=[:,])\s*nodes\s*=[^,]*", re.IGNORECASE)


class Variant(NamedTuple):
    game: Game
    ladder: tuple[str, ...]
    """Engine specs with their node limits, weakest first."""

    @property
    def engine(self) -> str:
        """The one that plays itself."""
        return self.ladder[-1]


class Match(NamedTuple):
    part: str
    folder: str
    """Where its tournament is, within the report's folder."""
    settings: Settings

    @property
    def total(self) -> int:
        return Schedule(self.settings).total or 0

    def stored_games(self, report_folder: Path) -> Iterator[GameRow]:
        path = report_folder / self.folder / GAMES_FILE
        return stored_games(path, Schedule(self.settings), lambda _: None)


@dataclass(frozen=True)
class Plan:
    variants: tuple[Variant, ...]
    engine: str
    nodes: int | None
    """As it was asked for. `variants` have what follows from it and `engine`."""
    games: int
    seed: int
    openings: Openings
    skip: frozenset[str]
    has_checks: bool = True
    """Whether it has a second budget and a search of the openings. Format 1 had neither."""

    def __post_init__(self) -> None:
        games = [variant.game for variant in self.variants]
        if not 1 <= len(games) <= MAX_VARIANTS:
            raise BadInput(f"name 1 to {MAX_VARIANTS} variants, like catchup catchup:rules=classic")
        for index, game in enumerate(games):
            if game in games[:index]:
                raise BadInput(f"the variant {game.spec} is given twice")

    def matches(self, variant: Variant) -> list[Match]:
        """A variant's tournaments. No other variant affects them, and more `games` only add."""
        game, place = variant.game, self.variants.index(variant) + 1

        def match(part: str, name: str, specs: Sequence[str], games: int, book: Openings) -> Match:
            entrants = tuple(Entrant(spec, spec) for spec in specs)
            seed = derive_seed(self.seed, game.spec, name)
            settings = Settings(entrants, (game,), seed, games, openings=book, uses_books=False)
            return Match(part, f"variant-{place}/{name}", settings)

        found = [match(SELF_PLAY, SELF_PLAY, [variant.engine], self.games, self.openings)]
        if self.has_checks and (other := _second_budget(variant)):
            found.append(match(SECOND_BUDGET, SECOND_BUDGET, [other], self.games, self.openings))
        lines = () if self.openings.lines else first_turns(game, self.seed)
        if lines and OPENINGS not in self.skip:
            a_round = 2 * len(GAMES[game.name].traits.first_moves(game))  # A pair for each.
            games = -(-self.games // a_round) * a_round
            found.append(match(OPENINGS, OPENINGS, [variant.engine], games, Openings(lines=lines)))
        if LADDER not in self.skip:
            for step, (lower, upper) in enumerate(pairwise(variant.ladder), start=1):
                games = -(-self.games // 2)
                found.append(match(LADDER, f"ladder-{step}", [upper, lower], games, self.openings))
        return found


def first_turns(game: Game, seed: int) -> tuple[str, ...]:
    """White's first moves in rotation. Where Black moves too, each meets every reply in time."""
    start, random = game.start(), Random(seed)
    replies = start.legal_moves(Side.BLACK)
    by_move = [
        [{Side.WHITE: move, Side.BLACK: reply} for reply in random.sample(replies, len(replies))]
        or [{Side.WHITE: move}]
        for move in GAMES[game.name].traits.first_moves(game)
    ]
    turns = [each[index] for index, each in product(range(len(replies) or 1), by_move)]
    # Leaving out only the turns that end the game would bias the rest.
    return tuple(map(write_turn, turns)) if all(start.after(t).movers for t in turns) else ()


def new_variant(game: Game, engine: str, nodes: int | None) -> Variant:
    """A variant whose ladder climbs to `engine`, with four times the nodes at each rung."""
    spec, traits = read_engine(engine, game), GAMES[game.name].traits
    if TIME.of(spec.values) is not None:
        raise BadInput("the report counts nodes, so that it repeats; leave time= out of `engine`")
    if engine_kinds(game)[spec.kind].node is None:
        return Variant(game, ("random",) if spec.kind == "random" else ("random", spec.text))
    weak: Sequence[str] = ("random",)
    fewest = 1
    if spec.kind == DEFAULT_ENGINE:
        weak, fewest = traits.weak_engines, traits.min_nodes
    budgets = [NODES.of(spec.values) or nodes or traits.nodes]
    while budgets[0] // _RUNG_FACTOR >= fewest:
        budgets.insert(0, budgets[0] // _RUNG_FACTOR)
    return Variant(game, (*weak, *(_with_nodes(spec, budget) for budget in budgets)))


def _second_budget(variant: Variant) -> str | None:
    """The engine with four times its nodes if that is cheap, or else with a quarter of them."""
    spec = read_engine(variant.engine, variant.game)
    if (nodes := NODES.of(spec.values)) is None:
        return None
    is_cheap = nodes * _RUNG_FACTOR <= GAMES[variant.game.name].traits.cheap_nodes
    return _with_nodes(spec, nodes * _RUNG_FACTOR if is_cheap else nodes // _RUNG_FACTOR)


def _with_nodes(spec: EngineSpec, nodes: int) -> str:
    if NODES.name in spec.values:
        return _NODES_KEY.sub(f"nodes={nodes}", spec.text, count=1)
    keys = spec.text.partition(":")[2].strip()  # The new key goes first, since cmd= must be last.
    return f"{spec.kind}:nodes={nodes}" + (f",{keys}" if keys else "")
