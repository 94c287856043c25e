"""From a user's text to positions: works out the game, then reads a position or a move list."""

from __future__ import annotations

import re

from solver.core.game import Position
from solver.core.movelist import play_moves

from .registry import GAMES, GameSpec

# UGI's words are allowed: `position startpos moves e5`, `position fen 1U/2D moves 2L@1/1D@2`.
_START = re.compile(r"(?:position\s+)?start(?:pos)?(?:\s+moves:?)?(?:\s+|\Z)", re.IGNORECASE)
_FEN_WORD = re.compile(r"\A(?:position\s+)?(?:fen\s+)?", re.IGNORECASE)
_MOVES_AFTER_POSITION = re.compile(
    r"(?<![\s,;:])[\s,;:]+(?:moves\b:?|(?=(?:[0-9]+[.)]+\s*)?(?:[a-m][0-9]|[0-9][a-z]@)))", re.I
)


def read_position(text: str, spec: GameSpec, moves: str = "") -> Position:
    """The position or `start` in `text`, the moves that follow it there, and then `moves`."""
    origin, listed = split_position(text.strip())
    if origin is None:
        game = spec.merged(shown_by_moves(f"{listed} {moves}")).create()
        start = game.start()
    else:
        start = spec.merged(shown_by_position(origin) or GameSpec()).create().read_position(origin)
    return play_moves(play_moves(start, listed), moves)


def split_position(text: str) -> tuple[str | None, str]:
    """The position that `text` starts with, which may yet be invalid, and the moves after it."""
    if start := _START.match(text):
        return None, text[start.end() :]
    text = _FEN_WORD.sub("", text)
    moves = _MOVES_AFTER_POSITION.search(text)
    origin, rest = (text[: moves.start()], text[moves.end() :]) if moves else (text, "")
    return (None, text) if shown_by_position(origin) is None else (origin, rest)


def shown_by_position(text: str) -> GameSpec | None:
    """The game and the options that a position shows. None if `text` does not look like one."""
    for kind in GAMES.values():
        if (shown := kind.shown_by_position(text)) is not None:
            return GameSpec(kind.name, shown)
    return None


def shown_by_moves(text: str) -> GameSpec:
    """The game whose notation a move list is in, if only one fits."""
    names = [kind.name for kind in GAMES.values() if kind.looks_like_moves(text)]
    return GameSpec(names[0] if len(names) == 1 else None)
