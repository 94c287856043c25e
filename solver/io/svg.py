"""SVG elements as text, with everything escaped."""

from __future__ import annotations

from html import escape

INK, FAINT_INK, PAPER = "#1d1b18", "#5f584c", "#fbf8f1"
WHITE_PIECE, BLACK_PIECE = "#ffffff", "#22201d"
BOARD, BOARD_LINE = "#e6cf9f", "#a88d58"
BETTER, PLAYED = "#0b5fc2", "#c8321c"
MAX_ROWS = 12
FONT = "system-ui, 'Segoe UI', 'DejaVu Sans', sans-serif"


def element(name: str, *children: str, **attributes: str | float) -> str:
    """An SVG element around markup. In attribute names `_` stands for `-`, `class_` for class."""
    pairs = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{pairs}>{''.join(children)}</{name}>" if children else f"<{name}{pairs}/>"


def _value(value: str | float) -> str:
    """An attribute's value as text: a string escaped, or a number to two decimals."""
    return escape(value) if isinstance(value, str) else f"{round(value, 2):g}"


def text(content: str, x: float, y: float, size: float, **attributes: str | float) -> str:
    """Text whose middle is at the height `y`."""
    return element("text", escape(content), x=x, y=y + size * 0.35, font_size=size, **attributes)


def moved(markup: str, x: float, y: float, scale: float = 1) -> str:
    return element("g", markup, transform=f"translate({_value(x)} {_value(y)}) scale({scale:g})")


def document(title: str, width: float, height: float, *children: str) -> str:
    """A picture on its own paper, so that it reads on light and dark pages."""
    return (
        element(
            "svg",
            element("title", escape(title)),
            element("rect", width=width, height=height, rx=12, fill=PAPER),
            *children,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {_value(width)} {_value(height)}",
            width=width,
            height=height,
            role="img",
            font_family=FONT,
            fill=INK,
        )
        + "\n"
    )


def bar_row(name: str, share: float, label: str, is_bold: bool = False) -> str:
    """A row of a bar chart, about 320 wide, whose middle is at height 0."""
    weight = "bold" if is_bold else "normal"
    return (
        text(name, 0, 0, 15, font_weight=weight)
        + element("rect", x=120, y=-7, width=100, height=14, rx=3, fill=BOARD)
        + element("rect", x=120, y=-7, width=100 * share, height=14, rx=3, fill=BETTER)
        + text(label, 230, 0, 14, font_weight=weight)
    )
