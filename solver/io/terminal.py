"""Text for a terminal: tables, emphasis, and users' text made harmless."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

_JOINERS = "\u200c\u200d"  # Persian spelling and emoji need these.


class Style(Enum):
    BOLD = "bold"
    DIM = "dim"
    WHITE_PIECE = "bold yellow"
    BLACK_PIECE = "bold blue"
    GOOD = "bold green"
    BAD = "bold red"


def paint(text: str, style: Style, colour: bool) -> str:
    if not colour:
        return text
    import rich.style

    return rich.style.Style.parse(style.value).render(text)


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out, so that they do nothing."""
    return "".join(
        character if character.isprintable() or character in _JOINERS else ascii(character)[1:-1]
        for character in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def signed(number: float) -> str:
    """To one decimal, and never as -0.0."""
    return f"{round(number, 1) + 0.0:+.1f}"


def table(rows: Sequence[Sequence[str]], align: str, indent: str = "") -> list[str]:
    """The lines of a table. `align` has `<` or `>` for each column."""
    from tabulate import tabulate

    sides = ["left" if side == "<" else "right" for side in align]
    text = tabulate(
        rows, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True
    )
    return [(indent + line).rstrip() for line in text.split("\n")]
