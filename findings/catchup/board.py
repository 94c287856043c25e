"""The board's geometry, worked out from the cells' names, and values drawn on it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache
from string import ascii_lowercase

from matplotlib.axes import Axes
from matplotlib.patches import RegularPolygon
from matplotlib.typing import ColorType

import solver


@cache
def cells(size: int) -> tuple[str, ...]:
    return tuple(solver.Game(f"catchup:size={size}").start().legal_moves())


def empty_cells(position: solver.Position) -> list[str]:
    rows = reversed(str(position).split()[0].split("/"))
    return [
        f"{letter}{number}"
        for letter, row in zip(ascii_lowercase, rows, strict=False)
        for number, content in enumerate(row, start=1)
        if content == "."
    ]


def _axial(cell: str, size: int) -> tuple[int, int]:
    """From the centre: steps to the right, and steps up and to the right."""
    up = ord(cell[0]) - ord("a") - (size - 1)
    return int(cell[1:]) - size - min(up, 0), up


def alike(size: int) -> dict[str, list[str]]:
    """The cells that the board's symmetries map to each other, by one of them, centre first."""
    classes: dict[tuple[int, ...], list[str]] = {}
    for cell in sorted(cells(size)):
        right, up = _axial(cell, size)
        distances = sorted(map(abs, (right, up, right + up)), reverse=True)
        classes.setdefault(tuple(distances), []).append(cell)
    return {members[0]: members for _, members in sorted(classes.items())}


def draw(panel: Axes, size: int, faces: Mapping[str, tuple[ColorType, str]], title: str) -> None:
    """`faces` has each cell's colour and text."""
    for cell, (colour, text) in faces.items():
        right, up = _axial(cell, size)
        x, y = right + up / 2, up * math.sqrt(3) / 2
        panel.add_patch(
            RegularPolygon((x, y), 6, radius=1 / math.sqrt(3), facecolor=colour, edgecolor="grey")
        )
        panel.text(x, y, text, ha="center", va="center", fontsize=8)
    panel.set(xlim=(0.4 - size, size - 0.4), ylim=(-0.87 * size, 0.87 * size), aspect="equal")
    panel.set_title(title, fontsize=11)
    panel.set_axis_off()
