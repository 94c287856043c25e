"""Whether rows of moves with nothing between them are one game, or a game a line or paragraph."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .lines import Line
from .tokens import MOVES, Kind

_FIRST_TURN = re.compile(r"[a-z][0-9]+|\w\w ?@ ?1(?: */ *\w\w ?@ ?1)?", re.IGNORECASE)


class GameStarts(NamedTuple):
    starts: list[int]
    """The first row of each game."""
    prefers_one_game: bool
    """Whether one game is the likelier reading, if the rows are legal as one."""


def count_turns(row: Line) -> int:
    moves = [token.text for token in row.tokens if token.kind in MOVES]
    halves = sum("@" in move and "/" not in move for move in moves)
    return len(moves) - halves // 2 - len(_loose_commas(row))


def opens_game(row: Line) -> bool:
    """Whether a row's first turn could be a game's: one stone, or orders for empty lists."""
    first = next((n for n, token in enumerate(row.tokens) if token.kind in MOVES), None)
    if first is None or first + 1 in _loose_commas(row):
        return False
    return _FIRST_TURN.fullmatch(row.tokens[first].text) is not None


def looks_like_game(row: Line) -> bool:
    has_whole_turns = any(t.kind in MOVES and not t.text.isalnum() for t in row.tokens)
    return has_whole_turns and opens_game(row) and count_turns(row) > 2


def _loose_commas(row: Line) -> list[int]:
    """The indices of commas that join stones, as in `c4, g4`, unless a turn is like `c4,g4`."""
    if any(token.kind in MOVES and not token.text.isalnum() for token in row.tokens):
        return []
    kinds = [token.kind for token in row.tokens]
    joined = [Kind.MOVE, Kind.COMMA, Kind.MOVE]
    return [n for n in range(1, len(kinds) - 1) if kinds[n - 1 : n + 2] == joined]


def find_game_starts(
    rows: Sequence[Line], paragraphs: Sequence[int], is_table: bool
) -> GameStarts | None:
    """Where games start, if nearly all lines or nearly all paragraphs look like whole games."""
    if len(rows) < 2 or any(token.kind is Kind.NUMBER for row in rows for token in row.tokens):
        return None
    counts = list(map(count_turns, rows))
    moves = [token for row in rows for token in row.tokens if token.kind in (*MOVES, Kind.COMMA)]
    has_whole_turns = not all(token.text.isalnum() for token in moves)
    is_wrapped = len({row.tokens[-1].kind is Kind.COMMA for row in rows if row.tokens}) > 1
    has_turn_a_line = counts[0] == 1 and not has_whole_turns  # With spaces for commas.
    candidates = [[0, *paragraphs]]
    if not (is_table or is_wrapped):
        candidates.insert(0, list(range(len(rows))))
    for starts in candidates:
        if len(starts) < 2 or (has_turn_a_line and len(starts) == len(rows)):
            continue
        sizes = [sum(counts[start:end]) for start, end in pairwise([*starts, len(rows)])]
        openers = sum(opens_game(rows[start]) for start in starts)
        longer = sum(size > 1 for size in sizes) + (sizes[0] > 1) / 2
        if 4 * openers >= 3 * len(starts) and 2 * longer > len(sizes):
            is_rounds = max(sizes) <= 2 and not any("@" in token.text for token in moves)
            return GameStarts(starts, is_rounds or min(sizes) == 1 or openers < len(starts))
    return None
