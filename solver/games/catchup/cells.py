"""Cell names, and their bits in the sets that the C code works with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from string import ascii_lowercase

from solver.core.errors import BadInput, quoted
from solver.core.game import Move

from .native import native_module

SIZES = range(2, 8)


def row_lengths(size: int) -> list[int]:
    return [2 * size - 1 - abs(row) for row in range(1 - size, size)]


def _rows_of_names(size: int) -> list[list[str]]:
    bottom_up = [
        [f"{letter}{place}" for place in range(1, length + 1)]
        for letter, length in zip(ascii_lowercase, row_lengths(size), strict=False)
    ]
    return bottom_up[::-1]


class Cells:
    """The cells of one size of board."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.rows = _rows_of_names(size)
        """The names in each row, from the top."""
        places = iter(native_module(size).Board(size, 0).reading_order())
        by_reading = {name: 1 << next(places) for row in self.rows for name in row}
        self.bit: dict[str, int] = {
            name: by_reading[name] for row in reversed(self.rows) for name in row
        }
        """Each cell's bit, in the order that moves are written in."""
        self._ranked_names = {
            bit: (rank, name) for rank, (name, bit) in enumerate(self.bit.items())
        }
        self.full = sum(self.bit.values())

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        # Counted in half cells across, a neighbour is 2 away in its row, or 1 away in the next.
        at = {
            (2 * place - len(row), depth): name
            for depth, row in enumerate(self.rows)
            for place, name in enumerate(row)
        }
        steps = ((2, 0), (-2, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
        return {
            name: [at[x + dx, y + dy] for dx, dy in steps if (x + dx, y + dy) in at]
            for (x, y), name in at.items()
        }

    def names(self, cells: int) -> list[str]:
        """The names of the cells in a bitboard, in the order that moves are written in."""
        return [name for _, name in sorted(map(self._ranked_names.__getitem__, _each_bit(cells)))]

    def write(self, cells: int) -> Move:
        """The move that places a stone on each cell of a bitboard."""
        return Move(",".join(self.names(cells)))

    def of_move(self, move: Move) -> int:
        """The move's cells as a bitboard."""
        return sum(map(self.bit.__getitem__, move.split(",")))

    def read_cell(self, name: str) -> int:
        if name not in self.bit:
            raise BadInput(self._why_unknown(name))
        return self.bit[name]

    def _why_unknown(self, name: str) -> str:
        if not name:
            return "a comma has no cell beside it"
        if re.fullmatch(r"([a-z][0-9]{1,2}-?){2,3}", name):
            joined = ",".join(re.findall(r"[a-z][0-9]+", name))
            return f"{quoted(name)} is not a cell; did you mean {joined}?"
        if not (parts := re.fullmatch(r"([a-z])([0-9]{1,3})|([0-9]{1,3})([a-z])", name)):
            return f"{quoted(name)} is not a cell; cells are named like {self.rows[1][1]}"
        letter, place = parts[1] or parts[4], int(parts[2] or parts[3])
        row = self.rows[max(len(self.rows) - 1 - ascii_lowercase.index(letter), 0)]
        nearest = row[min(max(place, 1), len(row)) - 1]
        cause = f"{name} is not a cell of the size {self.size} board; the nearest is {nearest}"
        for size in range(self.size + 1, SIZES.stop):
            if any(name in row for row in _rows_of_names(size)):
                return f"{cause} (for a larger board, give the game as catchup:size={size})"
        return cause


def _each_bit(cells: int) -> Iterator[int]:
    while cells:
        yield cells & -cells
        cells &= cells - 1


cells_of_size = cache(Cells)
