"""The text of a position: rows from the top, the side to move, and the stones it may place."""

from __future__ import annotations

import re
from typing import NamedTuple

from solver.core.errors import BadInput, quoted
from solver.core.game import Side
from solver.io.terminal import counted

from .cells import SIZES, Cells, row_lengths

_SIDES = {"w": Side.WHITE, "white": Side.WHITE, "b": Side.BLACK, "black": Side.BLACK}


class Layout(NamedTuple):
    white: int
    black: int
    side: Side
    stones: int


def size_shown(text: str) -> int | None:
    """The board size that `text` has rows for, or None if it does not look like a position."""
    if "/" not in text or not re.match(r"[wb.][^/@,]*/", text, re.IGNORECASE) or "@" in text:
        return None
    rows = text.count("/") + 1
    if rows % 2 == 0 or (rows + 1) // 2 not in SIZES:
        raise BadInput(f"the position has {rows} rows; a board has 3, 5, 7, 9, 11 or 13")
    return (rows + 1) // 2


def read_layout(text: str, cells: Cells) -> Layout:
    board, *fields = re.sub(r" ?/ ?", "/", " ".join(text.split())).split(" ")
    white, black = _read_rows(board.replace("…", "...").upper().split("/"), cells)
    if len(fields) != 2:
        raise BadInput(
            "after its rows, a position has just the side to move and its stones, as in 'w 2'"
        )
    side, stones = _SIDES.get(fields[0].lower()), fields[1]
    if side is None:
        raise BadInput(f"the side to move is w or b, not {quoted(fields[0])}")
    if stones not in ("0", "1", "2", "3"):
        raise BadInput(f"the stones to place are 1 to 3, not {quoted(stones)}")
    empty = (cells.full ^ white ^ black).bit_count()
    if not min(empty, 1) <= int(stones) <= empty:
        state = f"has {counted(empty, 'empty cell')}" if empty else "is full"
        raise BadInput(f"the stone count is {stones}, but the board {state}")
    return Layout(white, black, side, int(stones))


def _read_rows(rows: list[str], cells: Cells) -> tuple[int, int]:
    if len(rows) != len(cells.rows):
        raise BadInput(
            f"the position has {len(rows)} rows, but size {cells.size} has {len(cells.rows)}"
        )
    stones = {"W": 0, "B": 0, ".": 0}
    for row, names, length in zip(rows, cells.rows, row_lengths(cells.size), strict=True):
        if len(row) != length:
            raise BadInput(
                f"row {names[0][0]} ({quoted(row)}) has {len(row)} cells, but needs {length}"
            )
        for mark, name in zip(row, names, strict=True):
            if mark not in stones:
                raise BadInput(f"{name} holds {quoted(mark)}; a cell is W, B or a dot")
            stones[mark] |= cells.bit[name]
    return stones["W"], stones["B"]


def write_layout(layout: Layout, cells: Cells) -> str:
    def mark(name: str) -> str:
        bit = cells.bit[name]
        return "W" if bit & layout.white else "B" if bit & layout.black else "."

    rows = "/".join("".join(map(mark, row)) for row in cells.rows)
    return f"{rows} {layout.side.value[0]} {layout.stones}"
