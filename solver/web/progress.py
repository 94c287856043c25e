"""A summary by period, as a picture or a page: what a move gives away, results, and faults."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from typing import Any, TextIO

from solver.io import svg
from solver.records.record import shown_name

Row = Mapping[str, Any]

_WIDTH, _LEFT, _RIGHT = 400, 96, 16
_PLOT_TOP, _PLOT_HEIGHT, _BAR_HEIGHT, _ROW_HEIGHT = 62, 130, 48, 24
_MAX_PERIODS, _MAX_LABELS, _MAX_FAULT_KINDS = 36, 4, 5
_RESULTS = {"wins": svg.BETTER, "draws": svg.BOARD_LINE, "losses": svg.PLAYED}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Progress</title>
<style>
body {{ font-family: system-ui, sans-serif; margin: 1rem; }}
svg {{ width: min(100%, 36rem); height: auto; vertical-align: top; }}
pre {{ overflow-x: auto; }}
</style>
<h1>Progress</h1>
{pictures}
<pre>{table}</pre>
</html>
"""


def write_progress_page(summary: Iterable[Row], table: str, stream: TextIO) -> None:
    stream.write(_PAGE.format(pictures="".join(progress_pictures(summary)), table=escape(table)))


def progress_pictures(summary: Iterable[Row]) -> list[str]:
    """An SVG document for each player and game of a summary by period. It has the last periods."""
    players = groupby(summary, key=lambda row: (row["player"], row["game"]))
    return [_draw_player(list(rows)[-_MAX_PERIODS:]) for _, rows in players]


def _draw_player(rows: Sequence[Row]) -> str:
    step = (_WIDTH - _LEFT - _RIGHT) / len(rows)
    columns = [(_LEFT + step * (index + 0.5), row) for index, row in enumerate(rows)]
    title = f"{shown_name(rows[0]['player'])}, {rows[0]['game'].capitalize()}"
    parts = [svg.text(title, 16, 20, 16, font_weight="bold"), *_draw_loss_plot(columns)]
    top = _PLOT_TOP + _PLOT_HEIGHT + 16
    for x, row in columns[:: -math.ceil(len(rows) / _MAX_LABELS)]:
        parts.append(svg.text(row["period"], min(x, _WIDTH - 32), top, 13, text_anchor="middle"))
    parts += _draw_results(columns, top + 20, min(0.7 * step, 28))
    top += _BAR_HEIGHT + 42
    faults = sum((Counter(row["faults_by_kind"]) for row in rows), Counter[str]())
    kinds = [kind for kind, _ in faults.most_common(_MAX_FAULT_KINDS)]
    parts += _draw_fault_dots(columns, kinds, top, min(step / 2, 10))
    return svg.document(title, _WIDTH, top + _ROW_HEIGHT * (len(kinds) + 1), *parts)


def _draw_loss_plot(columns: Sequence[tuple[float, Row]]) -> Iterator[str]:
    """Plots the stones lost a move in each period or, in a game without a margin, the level."""
    has_margin = any(row["margin_loss"] is not None for _, row in columns)
    key = "margin_loss" if has_margin else "level"
    label = "Stones lost a move (lower is better)" if has_margin else "Level"
    yield svg.text(f"{label}, with 95% intervals", 16, 44, 13, fill=svg.FAINT_INK)
    known = [(x, row) for x, row in columns if row[key] is not None]
    most = math.ceil(1.3 * max(0.1, *(row[key] for _, row in known))) if has_margin else 8

    def height(value: float) -> float:
        return _PLOT_TOP + _PLOT_HEIGHT * (1 - min(max(value / most, 0), 1))

    for value in (0, most / 2, most):
        y = height(value)
        yield svg.element("line", x1=_LEFT, x2=_WIDTH - _RIGHT, y1=y, y2=y, stroke=svg.BOARD)
        yield svg.text(f"{value:g}", _LEFT - 8, y, 13, text_anchor="end")
    points = " ".join(f"{x:.1f},{height(row[key]):.1f}" for x, row in known)
    yield svg.element("polyline", points=points, fill="none", stroke=svg.BETTER)
    for x, row in known:
        low, high = row[f"{key}_low"], row[f"{key}_high"]
        ends = {"y1": height(low or 0), "y2": height(most if high is None else high)}
        yield svg.element(
            "line", x1=x, x2=x, stroke=svg.BETTER, stroke_width=3, opacity=0.4, **ends
        )
        yield svg.element("circle", cx=x, cy=height(row[key]), r=3.5, fill=svg.BETTER)


def _draw_results(columns: Sequence[tuple[float, Row]], top: float, width: float) -> Iterator[str]:
    for index, (name, colour) in enumerate(reversed(_RESULTS.items())):
        total = sum(row[name] for _, row in columns)
        yield svg.text(f"{name.capitalize()} {total}", 16, top + 8 + 16 * index, 13, fill=colour)
    unit = _BAR_HEIGHT / max(row["games"] for _, row in columns)
    for x, row in columns:
        y = top + _BAR_HEIGHT
        for name, colour in _RESULTS.items():
            y -= (tall := unit * row[name])
            yield svg.element("rect", x=x - width / 2, y=y, width=width, height=tall, fill=colour)


def _draw_fault_dots(
    columns: Sequence[tuple[float, Row]], kinds: Sequence[str], top: float, radius: float
) -> Iterator[str]:
    """Draws a row of dots for each kind of fault. A dot's area is how often it came in a game."""
    rates = {
        (kind, x): row["faults_by_kind"].get(kind, 0) / row["games"]
        for kind in kinds
        for x, row in columns
    }
    most = max(rates.values(), default=0)
    label = f"Faults that recur; the largest dot is {most:.1f} a game" if kinds else "No faults"
    yield svg.text(label, 16, top, 13, fill=svg.FAINT_INK)
    for index, kind in enumerate(kinds, start=1):
        y = top + _ROW_HEIGHT * index
        yield svg.text(kind, 16, y, 12)
        for x, _ in columns:
            size = radius * math.sqrt(rates[kind, x] / most)
            yield svg.element("circle", cx=x, cy=y, r=size, fill=svg.PLAYED)
