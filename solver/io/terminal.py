"""Text for a terminal: tables, emphasis, and users' text made harmless."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from unicodedata import category

_JOINERS = "\u200c\u200d"  # Persian spelling and emoji need these.


class Style(Enum):
    """The values are ANSI's codes."""

    BOLD = "1"
    DIM = "2"
    WHITE_PIECE = "1;33"
    BLACK_PIECE = "1;34"
    GOOD = "1;32"
    BAD = "1;31"


def paint(text: str, style: Style, colour: bool) -> str:
    return f"\x1b[{style.value}m{text}\x1b[0m" if colour and text else text


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out, so that they do nothing."""
    return "".join(
        character if _is_harmless(character) else ascii(character)[1:-1] for character in text
    )


def _is_harmless(character: str) -> bool:
    return character.isprintable() or character in _JOINERS or category(character) == "Zs"


def counted(number: int, noun: str) -> str:
    """The number with its noun, in the plural if need be: "1 game", "2,000 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def signed(number: float) -> str:
    """The number with its sign and one decimal, and never as -0.0."""
    return f"{round(number, 1) + 0.0:+.1f}"


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "") -> list[str]:
    """The lines of a table. `align` has `<` or `>` for each column."""
    from tabulate import tabulate

    sides = ["left" if side == "<" else "right" for side in align]
    text = tabulate(
        rows, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True
    )
    return [(indent + line).rstrip() for line in text.split("\n")]
