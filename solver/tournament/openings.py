"""Where a pair of games starts: a line of a file, some random turns, or the game's start."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from solver.core.errors import BadInput, located
from solver.core.game import Game, Position
from solver.core.movelist import play_moves
from solver.core.options import Integer
from solver.games.positions import content_lines, shown_by_moves
from solver.games.registry import GAMES, GameSpec
from solver.io.reading import read_text

_RANDOM_TURNS = Integer(0, 200)
_MAX_FILE_BYTES = 32 << 20
_UGI_PREFIX = re.compile(r"\A(position\s+)?(fen\s+|start(pos)?\b(\s+moves\b)?)?", re.IGNORECASE)
_MOVE_NUMBER = re.compile(r"[0-9]+[.)]+")


@dataclass(frozen=True)
class Openings:
    random_turns: int | None = None
    """None leaves it to the game, unless there are `lines`."""
    lines: tuple[str, ...] = ()
    """Each is a move list, a position, or a position and then moves."""

    def __post_init__(self) -> None:
        if self.random_turns is not None:
            _RANDOM_TURNS.read(repr(self.random_turns))

    @cached_property
    def origins(self) -> tuple[str, ...]:
        """The position that each line starts from, or nothing for the game's start."""
        return tuple(_split(line)[0] for line in self.lines)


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
            return read_opening_lines(read_text(text, _MAX_FILE_BYTES), specs)
    return openings, tuple(spec.create() for spec in specs)


def read_opening_lines(text: str, specs: Sequence[GameSpec]) -> tuple[Openings, tuple[Game, ...]]:
    """The same, from the text of a file."""
    games = []
    for given in specs:
        spec, lines = content_lines(text, given)
        if not lines:
            raise BadInput("there is no opening in it")
        parts = []
        for number, line in lines:
            with located(f"line {number}"):
                origin, moves = _split(line.strip('"'))
                spec = spec.merged(_shown_by_position(origin) or GameSpec())
            parts.append((number, origin, moves))
        games.append(spec.merged(shown_by_moves(parts[0][2])).create())
        openings = []
        for number, origin, moves in parts:
            with located(f"line {number}"):
                openings.append(write_opening(_play(games[-1], origin, moves)))
    return Openings(lines=tuple(openings)), tuple(games)


def write_opening(position: Position) -> str:
    moves = " ".join(position.history)
    return (
        f"{position.origin} moves {moves}"
        if position.origin and moves
        else position.origin or moves
    )


def listed_opening(game: Game, openings: Openings, round_index: int) -> Position:
    return _play(game, *_split(openings.lines[round_index % len(openings.lines)]))


def _split(line: str) -> tuple[str, str]:
    """A line's position and its moves. Either may be empty."""
    words = _UGI_PREFIX.sub("", line.strip()).split()
    end = next((index for index, word in enumerate(words) if _starts_moves(word)), len(words))
    origin = " ".join(words[:end]).rstrip(" ,;:|")
    if _shown_by_position(origin) is None:
        return "", " ".join(words)
    has_keyword = end < len(words) and words[end].lower().rstrip(":") == "moves"
    return origin, " ".join(words[end + has_keyword :])


def _starts_moves(word: str) -> bool:
    if word.lower().rstrip(":") == "moves" or _MOVE_NUMBER.fullmatch(word):
        return True
    return any(kind.looks_like_moves(word) for kind in GAMES.values())


def _shown_by_position(text: str) -> GameSpec | None:
    for kind in GAMES.values():
        if (values := kind.shown_by_position(text)) is not None:
            return GameSpec(kind.name, values)
    return None


def _play(game: Game, origin: str, moves: str) -> Position:
    GameSpec(game.name).merged(shown_by_moves(moves))  # Names the game that the moves belong to.
    position = play_moves(game.read_position(origin) if origin else game.start(), moves)
    if not position.movers:
        raise BadInput("the game is over at the end of this opening")
    return position
