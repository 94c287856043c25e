"""Text for a terminal: tables, emphasis, and users' text made harmless."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum

_STYLE_CODE = re.compile(r"\x1b\[[0-9;]*m")
_JOINERS = "\u200c\u200d"  # Persian spelling and emoji need these.


class Style(Enum):
    BOLD = "1"
    DIM = "2"
    WHITE_PIECE = "1;33"
    BLACK_PIECE = "1;34"
    GOOD = "1;32"
    BAD = "1;31"


def paint(text: str, style: Style, colour: bool) -> str:
    return f"\x1b[{style.value}m{text}\x1b[0m" if colour else text


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out, so that they do nothing."""
    return "".join(
        character if character.isprintable() or character in _JOINERS else ascii(character)[1:-1]
        for character in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "") -> list[str]:
    """The lines of a table. `align` has `<` or `>` for each column."""
    widths = [max(_width(row[column]) for row in rows) for column in range(len(align))]

    def padded(cell: str, width: int, side: str) -> str:
        padding = " " * (width - _width(cell))
        return cell + padding if side == "<" else padding + cell

    return [(indent + "  ".join(map(padded, row, widths, align))).rstrip() for row in rows]


def _width(text: str) -> int:
    if text.isascii() and "\x1b" not in text:
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in _STYLE_CODE.sub("", text)
        if not unicodedata.combining(character) and character not in _JOINERS
    )
