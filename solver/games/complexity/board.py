"""Cells and tanks, and the options that set up the board."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple, TypeAlias

from solver.core.errors import BadInput, quoted

from .notation import WAYS

FILES, RANKS = "abcd", "1234"
CELLS = tuple(file + rank for rank in RANKS for file in FILES)
TANK_NAMES = ("White 1", "White 2", "Black 1", "Black 2")
_STEPS = {"U": (0, 1), "D": (0, -1), "L": (-1, 0), "R": (1, 0)}


class Tank(NamedTuple):
    cell: str
    way: str

    def __str__(self) -> str:
        return self.cell + self.way

    @staticmethod
    def of_code(code: int) -> Tank:
        cell, way = divmod(code, len(WAYS))
        return Tank(CELLS[cell], WAYS[way])

    @property
    def code(self) -> int:
        return len(WAYS) * CELLS.index(self.cell) + WAYS.index(self.way)

    @property
    def front(self) -> str:
        """The cell in front of the cannon, which may lie off the board."""
        files, ranks = _STEPS[self.way]
        return chr(ord(self.cell[0]) + files) + chr(ord(self.cell[1]) + ranks)


Tanks: TypeAlias = tuple[Tank | None, ...]
"""In the order of `TANK_NAMES`, with None for a destroyed one."""


def _split_at_plus(text: str) -> list[str]:
    return "".join(text.lower().split()).split("+")


def read_tanks(text: str) -> tuple[Tank, ...]:
    words = _split_at_plus(text)
    if len(words) != len(TANK_NAMES):
        raise BadInput(f"{quoted(text)} is not four tanks joined by +, like a1U+d1U+d4D+a4D")
    tanks = tuple(Tank(word[:-1], word[-1:].upper()) for word in words)
    for word, tank in zip(words, tanks, strict=True):
        if tank.cell not in CELLS or tank.way not in _STEPS:
            raise BadInput(f"{quoted(word)} is not a cell from a1 to d4 followed by U, D, L or R")
    for (name, tank), (other_name, other) in product(zip(TANK_NAMES, tanks, strict=True), repeat=2):
        if name != other_name and tank.cell == other.cell:
            raise BadInput(f"{name} and {other_name} both stand on {tank.cell}")
        if name[0] != other_name[0] and tank.cell == other.front:
            raise BadInput(f"{name} on {tank.cell} stands in front of {other_name}'s cannon")
    return tanks


def read_walls(text: str) -> tuple[str, ...]:
    cells = _split_at_plus(text)
    if cells == ["none"]:
        return ()
    for index, cell in enumerate(cells):
        if cell not in CELLS:
            raise BadInput(f"{quoted(cell)} is not a cell from a1 to d4; write walls like b2+c3")
        if cell in cells[:index]:
            raise BadInput(f"{cell} is given twice")
    return tuple(sorted(cells))


class StartType:
    def read(self, text: str) -> str:
        return "+".join(map(str, read_tanks(text)))

    def __str__(self) -> str:
        return "tanks"


class WallsType:
    def read(self, text: str) -> str:
        return "+".join(read_walls(text)) or "none"

    def __str__(self) -> str:
        return "cells|none"
