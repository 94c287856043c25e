"""Catchup's rules once more, as plainly as can be. The verifier trusts no other code for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

from ._checker import Checker

Turn = tuple[int, ...]
OTHER = {"W": "B", "B": "W"}


class Board(NamedTuple):
    """A position."""

    cells: str
    """`W`, `B` or `.` for each cell, in reading order."""
    mover: str
    stones: int


class PlainRules:
    """Its readers raise ValueError."""

    def __init__(self, size: int, rules: str) -> None:
        self._rules, span = rules, range(1 - size, size)
        places = [(q, r) for r in span for q in span if abs(q + r) < size]  # Axial coordinates.
        index = {place: cell for cell, place in enumerate(places)}
        self._row_lengths = [2 * size - 1 - abs(r) for r in span]
        self._names = [
            f"{chr(ord('a') + size - 1 - r)}{place + 1}"
            for r, length in zip(span, self._row_lengths, strict=True)
            for place in range(length)
        ]
        steps = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))
        self._neighbours = [
            [index[q + dq, r + dr] for dq, dr in steps if (q + dq, r + dr) in index]
            for q, r in places
        ]
        self._symmetries = []
        for _ in range(6):
            places = [(-r, q + r) for q, r in places]
            self._symmetries.append(itemgetter(*(index[q, r] for q, r in places)))
            self._symmetries.append(itemgetter(*(index[r, q] for q, r in places)))
        self._checker = Checker(rules, [sum(1 << n for n in each) for each in self._neighbours])

    def read(self, text: str) -> Board:
        parts = re.fullmatch(r"([WB./]+) +([WB]) +([1-3])", text.strip().upper())
        if not parts or list(map(len, parts[1].split("/"))) != self._row_lengths:
            raise ValueError("it is no open position on this board")
        if int(parts[3]) > parts[1].count("."):
            raise ValueError("it has more stones to place than empty cells")
        return Board(parts[1].replace("/", ""), parts[2], int(parts[3]))

    def write(self, board: Board) -> str:
        cells = iter(board.cells)
        rows = ("".join(next(cells) for _ in range(length)) for length in self._row_lengths)
        return f"{'/'.join(rows)} {board.mover.lower()} {board.stones}"

    def read_turn(self, board: Board, text: str) -> Turn:
        names = text.lower().replace(" ", "").split(",")
        turn = {self._names.index(name) for name in names if name in self._names}
        if not len(names) == len(turn) <= board.stones or any(board.cells[c] != "." for c in turn):
            raise ValueError(f"{text} is not a legal turn there")
        return tuple(turn)

    def write_turn(self, turn: Turn) -> str:
        return ",".join(sorted(self._names[cell] for cell in turn))

    def turns(self, board: Board) -> Iterator[Turn]:
        empty = [cell for cell, mark in enumerate(board.cells) if mark == "."]
        for stones in range(1, board.stones + 1):
            yield from combinations(empty, stones)

    def groups(self, cells: str, side: str) -> list[int]:
        """The sizes of a side's groups, largest first."""
        stones, sizes = {cell for cell, mark in enumerate(cells) if mark == side}, []
        while stones:
            group = [stones.pop()]
            for cell in group:
                touching = stones.intersection(self._neighbours[cell])
                stones -= touching
                group += touching
            sizes.append(len(group))
        return sorted(sizes, reverse=True)

    def play(self, board: Board, turn: Turn) -> Board:
        mover, other = board.mover, OTHER[board.mover]
        cells = "".join(mover if cell in turn else mark for cell, mark in enumerate(board.cells))
        before, mine, theirs = (
            max(self.groups(*each), default=1)
            for each in ((board.cells, mover), (cells, mover), (cells, other))
        )
        gives_bonus = {
            "standard": mine > before and mine >= theirs,
            "classic": mine > before and mine > theirs,
            "lead": mine > theirs or (mine > before and mine == theirs),
        }[self._rules]
        return Board(cells, other, min(3 if gives_bonus else 2, cells.count(".")))

    def least_image(self, board: Board) -> Board:
        """The same for a position and its rotations and flips."""
        return board._replace(cells="".join(min(each(board.cells) for each in self._symmetries)))

    def winner(self, board: Board, nodes: int = 0) -> str | None:
        """By the count on a full board, or else by the plain solver, if so many nodes suffice."""
        if not board.stones:
            return "W" if self.groups(board.cells, "W") > self.groups(board.cells, "B") else "B"
        mine, theirs = (
            sum(1 << cell for cell, mark in enumerate(board.cells) if mark == side)
            for side in (board.mover, OTHER[board.mover])
        )
        result = self._checker.solve(mine, theirs, board.stones, nodes)
        return {1: board.mover, -1: OTHER[board.mover], 0: None}[result]
