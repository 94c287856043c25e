"""Where a pair of games starts: a line of a file, a few turns, or the game's start."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from solver.core.errors import BadInput, located
from solver.core.game import Game, Position
from solver.core.movelist import play_moves
from solver.core.options import Integer
from solver.games.positions import split_position
from solver.games.registry import GameSpec
from solver.io.reading import read_text

_RANDOM_TURNS = Integer(0, 200)
_MAX_FILE_BYTES = 32 << 20


@dataclass(frozen=True)
class Openings:
    random_turns: int | None = None
    """None leaves it to the game, unless there are `lines`."""
    lines: tuple[str, ...] = ()
    """Each is a move list, a position, or a position and then moves."""
    balanced: bool = False
    """Whether they were asked for. Between different engines, they are also Catchup's default."""

    def __post_init__(self) -> None:
        if self.random_turns is not None:
            _RANDOM_TURNS.read(repr(self.random_turns))

    @cached_property
    def origins(self) -> tuple[str, ...]:
        """The position that each line starts from, or nothing for the game's start."""
        return tuple(_split_origin_and_moves(line)[0] for line in self.lines)


def read_openings(text: str | None, specs: Sequence[GameSpec]) -> tuple[Openings, tuple[Game, ...]]:
    """The openings that `FILE`, `balanced`, `random:N` or `none` names, and their games."""
    kind, colon, count = (text or "").strip().lower().partition(":")
    if text is None:
        openings = Openings()
    elif kind == "none" and not colon:
        openings = Openings(0)
    elif kind == "balanced" and not colon:
        openings = Openings(balanced=True)
    elif kind == "random" and (colon or not os.path.exists(text)):
        with located("`openings` random:N"):
            openings = Openings(_RANDOM_TURNS.read(count))
    else:
        with located("stdin" if text == "-" else text):
            return read_opening_lines(read_text(text, _MAX_FILE_BYTES), specs)
    return openings, tuple(spec.create() for spec in specs)


def read_opening_lines(text: str, specs: Sequence[GameSpec]) -> tuple[Openings, tuple[Game, ...]]:
    """The openings in the text of a file, and the games that they are played in."""
    from solver.records.reading import read_games  # It is slow to import, and workers never use it.

    games = []
    for given in specs:
        spec, parts = given, []
        for parsed in read_games(text, given, "openings").games:
            # A tournament runs long, so what a record would only warn of stops it.
            if parsed.fault or parsed.notes:
                problem = parsed.fault or f"{parsed.notes[0]}; put # before a comment"
                raise BadInput(parsed.located(problem))
            place = f"line {parsed.line}" if parsed.line else f"game {parsed.number}"
            with located(place):
                spec = spec.merged(parsed.game)
            parts.append((place, parsed.origin or "", " ".join(parsed.turns)))
        games.append(spec.create())
        openings = []
        for place, origin, moves in parts:
            with located(place):
                openings.append(write_opening(_play_opening(games[-1], origin, moves)))
    return Openings(lines=tuple(openings)), tuple(games)


def write_opening(position: Position) -> str:
    moves = " ".join(position.history)
    return (
        f"{position.origin} moves {moves}"
        if position.origin and moves
        else position.origin or moves
    )


def listed_opening(game: Game, openings: Openings, round_index: int) -> Position:
    return opening_position(game, openings.lines[round_index % len(openings.lines)])


def opening_position(game: Game, line: str) -> Position:
    return _play_opening(game, *_split_origin_and_moves(line))


def _split_origin_and_moves(line: str) -> tuple[str, str]:
    """A line's position and its moves. Either may be empty."""
    origin, moves = split_position(line)
    return origin or "", moves.strip()


def _play_opening(game: Game, origin: str, moves: str) -> Position:
    """Plays `moves` from the position `origin`, or from the start if that is empty."""
    position = play_moves(game.read_position(origin) if origin else game.start(), moves)
    if not position.movers:
        raise BadInput("the game is over at the end of this opening")
    return position
