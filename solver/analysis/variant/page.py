"""A report as one HTML page that needs no network and no scripts."""

from __future__ import annotations

from html import escape
from importlib.resources import files
from typing import NamedTuple

from solver.io.svg import FONT
from solver.io.terminal import printable

from . import plots, text
from .report import Report, Unit

_MIN_GAMES = 5  # A point of a curve with fewer would only show noise.
_BY_TURN: tuple[str, Unit] = ("Turn", "count")
_BY_PROGRESS: tuple[str, Unit] = ("Share of the game played", "share")
_CURVES: dict[str, tuple[str, tuple[str, Unit], Unit]] = {
    "length": ("Games that reach each turn", _BY_TURN, "share"),
    "branching": ("Moves to choose from", _BY_TURN, "count"),
    "comebacks": ("The side that trails goes on to win", _BY_PROGRESS, "share"),
    "decided": ("Won games that are already decided", _BY_PROGRESS, "share"),
}
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>:root {{ --font: {font}; }}
{style}</style>
</head>
<body><main>
{body}
</main></body>
</html>
"""


class Plot(NamedTuple):
    title: str
    svg: str
    caption: str = ""


def as_html(report: Report) -> str:
    labels = [report.label(each.game) for each in report.variants]
    measures, openings, ladders = [], [], []
    for key, title, unit, meaning in report.shown_measures:
        rows = [(labels[i], i, each.estimates[key]) for i, each in enumerate(report.variants)]
        measures.append(Plot(title, plots.dots(title, rows, unit), f"{meaning}."))
    for style, (label, figures) in enumerate(zip(labels, report.variants, strict=True)):
        if rows := [(each.moves, style, each.white_score) for each in figures.openings]:
            openings.append(Plot(label, plots.dots(f"Openings of {label}", rows, "share")))
        if rows := [(printable(r.engine), style, r.elo) for r in reversed(figures.ladder)]:
            ladders.append(Plot(label, plots.dots(f"Ladder of {label}", rows, "elo")))
    summary = text.summary_table(report)
    body = [
        _tag("h1", "What kind of game is it?"),
        _tag("p", "; ".join(each.game.title for each in report.variants) + "."),
        _tag("p", f"{text.introduction(report)} So do the bars and bands of the plots.", "faint"),
    ]
    for sentence, changes in text.verdicts(report):
        body.append(f"<p>{_tag('strong', sentence)}</p>")
        if changes:
            body += ["<ul>", *(_tag("li", change) for change in changes), "</ul>"]
    body += [_tag("h2", summary.title), _table(summary)]
    body += [*(_tag("p", note, "faint") for note in text.footnotes(report)), _grid(measures)]
    if curves := _curve_plots(report):
        body += [_tag("h2", "The course of a game"), _legend(labels), _grid(curves)]
    for drawn, table in (
        (openings, text.openings_table(report)),
        (ladders, text.ladder_table(report)),
    ):
        if drawn:
            body += [_tag("h2", table.title), _grid(drawn), _table(table)]
    return _PAGE.format(
        title=escape(" and ".join(each.game.spec for each in report.variants)),
        font=FONT,
        style=files(__package__).joinpath("page.css").read_text(encoding="utf-8"),
        body="\n".join(body),
    )


def _tag(name: str, content: str, css_class: str = "") -> str:
    """An element whose content is plain text."""
    attribute = f' class="{css_class}"' if css_class else ""
    return f"<{name}{attribute}>{escape(content)}</{name}>"


def _table(table: text.Table) -> str:
    header, *rows = table.rows
    lines = ["".join(f'<th scope="col">{escape(cell)}</th>' for cell in header)]
    for name, *cells in rows:
        figures = "".join(_tag("td", cell) for cell in cells)
        lines.append(f'<th scope="row">{escape(name)}</th>{figures}')
    return (
        f'<div class="wide" tabindex="0" role="region" aria-label="{escape(table.title)}">'
        f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table></div>"
    )


def _grid(drawn: list[Plot]) -> str:
    figures = (
        f"<figure>{_tag('h3', title)}{svg}{caption and _tag('figcaption', caption)}</figure>"
        for title, svg, caption in drawn
    )
    return f'<div class="plots">{"".join(figures)}</div>'


def _legend(labels: list[str]) -> str:
    items = (
        f'<li><svg class="curve s{index % plots.STYLES}" width="36" height="10" aria-hidden="true">'
        f'<polyline points="0,5 36,5"/></svg> {escape(label)}</li>'
        for index, label in enumerate(labels)
    )
    return f'<ul class="legend">{"".join(items)}</ul>'


def _curve_plots(report: Report) -> list[Plot]:
    found = []
    for key, (title, across, unit) in _CURVES.items():
        lines = [
            {at: point for at, point in each.curves[key].items() if point.n >= _MIN_GAMES}
            for each in report.variants
        ]
        if any(lines):
            found.append(Plot(title, plots.curves(title, lines, across, unit)))
    return found
