"""The turns that a pair of games starts with: from a file, at random, or none."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from solver.core.errors import BadInput, located
from solver.core.game import Game, Position
from solver.core.movelist import play_moves
from solver.core.options import Integer
from solver.games.positions import content_lines, read_position, shown_by_moves
from solver.games.registry import GameSpec
from solver.io.reading import read_text

_RANDOM_TURNS = Integer(0, 200)
_LARGEST_FILE = 32 << 20


@dataclass(frozen=True)
class Openings:
    random_turns: int | None = None
    """None leaves it to the game, unless there are `lines`."""
    lines: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.random_turns is not None:
            _RANDOM_TURNS.read(repr(self.random_turns))


def read_openings(text: str | None, specs: Sequence[GameSpec]) -> tuple[Openings, tuple[Game, ...]]:
    """The openings that `FILE`, `random:N` or `none` names, and the games that they are for."""
    kind, colon, count = (text or "").strip().lower().partition(":")
    if text is None:
        openings = Openings()
    elif kind == "none" and not colon:
        openings = Openings(0)
    elif kind == "random" and (colon or not os.path.exists(text)):
        with located("`openings` random:N"):
            openings = Openings(_RANDOM_TURNS.read(count))
    else:
        with located("stdin" if text == "-" else text):
            return read_opening_lines(read_text(text, _LARGEST_FILE), specs)
    return openings, tuple(spec.create() for spec in specs)


def read_opening_lines(text: str, specs: Sequence[GameSpec]) -> tuple[Openings, tuple[Game, ...]]:
    """The same, from the text of a file."""
    games = []
    for given in specs:
        spec, lines = content_lines(text, given)
        if not lines:
            raise BadInput("there is no opening in it")
        spec = spec.merged(shown_by_moves(lines[0][1]))
        games.append(spec.create())
        openings = []
        for number, line in lines:
            with located(f"line {number}"):
                openings.append(_read_line(line.strip('"'), spec))
    return Openings(lines=tuple(openings)), tuple(games)


def _read_line(line: str, spec: GameSpec) -> str:
    position = read_position(line, spec)
    if position.origin is not None or position.game != spec.create():
        raise BadInput("an opening is a list of moves from the start, not a position")
    if not position.movers:
        raise BadInput("the game is over at the end of this opening")
    return " ".join(position.history)


def listed_opening(game: Game, openings: Openings, round_index: int) -> Position:
    return play_moves(game.start(), openings.lines[round_index % len(openings.lines)])
