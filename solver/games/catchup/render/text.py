"""The board as text."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from solver.core.game import Move
from solver.io.terminal import Style, paint

from ..rules import CatchupPosition

_MIN_OWNERSHIP_SHOWN = 10  # Percent.


def draw_board(
    position: CatchupPosition, colour: bool, marked: Move | None = None, played: Move | None = None
) -> list[str]:
    """Stones are W and B, and each empty cell shows its name; those of `marked` in brackets,
    those of `played` in parentheses, and those of both in angle brackets."""
    cells = position.game.cells
    marked_cells = cells.of_move(marked) if marked else 0
    width = 6 if cells.size > 5 else 4

    def draw_cell(name: str) -> str:
        bit = cells.bit[name]
        if bit & position.layout.white:
            text, style = "W", Style.WHITE_PIECE
        elif bit & position.layout.black:
            text, style = "B", Style.BLACK_PIECE
        elif bit & marked_cells:
            text, style = name, Style.GOOD
        else:
            text, style = name, Style.DIM
        if played and bit & cells.of_move(played):
            text = f"<{text}>" if bit & marked_cells else f"({text})"
        elif bit & marked_cells:
            text = f"[{text}]"
        return text.center(width).replace(text, paint(text, style, colour))

    return _draw_rows(position, draw_cell, width)


def draw_ownership(
    position: CatchupPosition, ownership: Mapping[str, float], colour: bool
) -> list[str]:
    def draw_cell(name: str) -> str:
        percent = min(max(round(100 * ownership[name]), -99), 99)
        if abs(percent) < _MIN_OWNERSHIP_SHOWN:
            return paint("  . ", Style.DIM, colour)
        style = Style.WHITE_PIECE if percent > 0 else Style.BLACK_PIECE
        return paint(f"{percent:+3} ", style, colour)

    return _draw_rows(position, draw_cell, 4)


def _draw_rows(position: CatchupPosition, draw_cell: Callable[[str], str], width: int) -> list[str]:
    rows = position.game.cells.rows
    lines = []
    for row in rows:
        indent = " " * ((len(rows) - len(row)) * width // 2)
        lines.append(f"{row[0][0]}  {indent}{''.join(map(draw_cell, row))}".rstrip())
    return lines


def describe_margin(margin: float) -> str:
    if abs(margin) < 0.05:
        return "the largest groups are level"
    return f"{'White' if margin > 0 else 'Black'}'s largest group leads by {abs(margin):.1f}"
