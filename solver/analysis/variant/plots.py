"""The page's plots, as SVG. Its style sheet gives the classes their colours."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from solver.io.svg import element, text
from solver.stats.samples import SampleEstimate

from .report import Unit

STYLES = 6
"""How many the style sheet has. Each differs in its dashes as well as in its colour."""
_WIDTH, _HEIGHT, _RIGHT = 380, 230, 18
_ROW, _FONT, _LETTER = 20, 11, 6.2
_MAX_LABEL = 26


@dataclass(frozen=True)
class _Axis:
    ticks: Sequence[float]
    start: float
    end: float
    """The places of the first tick and the last."""
    unit: Unit

    @staticmethod
    def around(values: Iterable[float], start: float, end: float, unit: Unit) -> _Axis:
        """An axis that spans the values, with about five ticks at round numbers."""
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        rough = (high - low) / 4 or (0.25 if unit == "share" else 1)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough)
        first = math.floor(low / step + 1e-9)
        last = max(math.ceil(high / step - 1e-9), first + 1)
        return _Axis([index * step for index in range(first, last + 1)], start, end, unit)

    def place(self, value: float) -> float:
        """The coordinate of a value. One beyond the ticks, even an infinite one, is at the edge."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + min(max(share, 0.0), 1.0) * (self.end - self.start)

    def label(self, tick: float) -> str:
        return f"{100 * tick:g}%" if self.unit == "share" else f"{tick:,g}"


def _svg_root(title: str, height: float, parts: Iterable[str]) -> str:
    box = f"0 0 {_WIDTH} {height}"
    return element("svg", *parts, viewBox=box, role="img", aria_label=title)


def _vertical_gridlines(axis: _Axis, top: float, bottom: float) -> Iterable[str]:
    for tick in axis.ticks:
        x = axis.place(tick)
        yield element("line", x1=x, x2=x, y1=top, y2=bottom, class_="grid")
        yield text(axis.label(tick), x, bottom + 10, _FONT, text_anchor="middle")


def dots(title: str, rows: Sequence[tuple[str, int, SampleEstimate]], unit: Unit) -> str:
    """An SVG plot with a row for each label and style: a dot on the bar of its interval."""
    rows = [row for row in rows if row[2].n]
    labels = [t if len(t) <= _MAX_LABEL else f"{t[: _MAX_LABEL - 1]}…" for t, _, _ in rows]
    left, bottom = 20 + _LETTER * max(map(len, labels), default=0), _ROW * len(rows) + 4
    ends = (end for _, _, each in rows for end in (each.low, each.value, each.high))
    axis = _Axis.around(ends, left, _WIDTH - _RIGHT, unit)
    parts = list(_vertical_gridlines(axis, 0, bottom))
    for index, (label, (_, style, each)) in enumerate(zip(labels, rows, strict=True)):
        y = _ROW * (index + 0.5) + 2
        bar = element("line", x1=axis.place(each.low), x2=axis.place(each.high), y1=y, y2=y)
        dot = element("circle", cx=axis.place(each.value), cy=y, r=3.5)
        parts.append(text(label, left - 12, y, _FONT, text_anchor="end"))
        parts.append(element("g", bar, dot, class_=f"bar s{style % STYLES}"))
    return _svg_root(title, bottom + 22, parts)


def curves(
    title: str,
    lines: Sequence[Mapping[float, SampleEstimate]],
    across: tuple[str, Unit],
    unit: Unit,
) -> str:
    """An SVG plot with a line for each variant, in the band of its intervals."""
    places = [at for line in lines for at in line]
    ends = [end for line in lines for each in line.values() for end in (each.value, each.high)]
    left, bottom = 50, _HEIGHT - 38
    x = _Axis.around([0, *places], left, _WIDTH - _RIGHT, across[1])
    y = _Axis.around([0, *ends], bottom, 8, unit)
    parts = list(_vertical_gridlines(x, 8, bottom))
    parts.append(text(across[0], (x.start + x.end) / 2, _HEIGHT - 10, _FONT, text_anchor="middle"))
    for tick in y.ticks:
        level = y.place(tick)
        parts.append(element("line", x1=x.start, x2=x.end, y1=level, y2=level, class_="grid"))
        parts.append(text(y.label(tick), left - 6, level, _FONT, text_anchor="end"))

    def points(pairs: Iterable[tuple[float, float]]) -> str:
        return " ".join(f"{x.place(at):.1f},{y.place(value):.1f}" for at, value in pairs)

    for style, line in enumerate(lines):
        lows = [(at, each.low) for at, each in line.items()]
        highs = [(at, each.high) for at, each in line.items()]
        band = element("polygon", points=points([*lows, *reversed(highs)]))
        curve = element("polyline", points=points((at, each.value) for at, each in line.items()))
        parts.append(element("g", band, curve, class_=f"curve s{style % STYLES}"))
    return _svg_root(title, _HEIGHT, parts)
