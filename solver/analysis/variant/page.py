"""A report as one HTML page that needs no network and no scripts."""

from __future__ import annotations

from importlib.resources import files
from typing import NamedTuple

from solver.io.svg import FONT
from solver.io.terminal import printable

from . import plots, text
from .report import Report, Unit

_FEWEST_GAMES = 5  # A point of a curve with fewer would only show noise.
_BY_TURN: tuple[str, Unit] = ("Turn", "count")
_BY_PROGRESS: tuple[str, Unit] = ("Share of the game played", "share")
_CURVES: dict[str, tuple[str, tuple[str, Unit], Unit]] = {
    "length": ("Games that reach each turn", _BY_TURN, "share"),
    "branching": ("Moves to choose from", _BY_TURN, "count"),
    "comebacks": ("The side that trails goes on to win", _BY_PROGRESS, "share"),
    "decided": ("Won games that are already decided", _BY_PROGRESS, "share"),
}


class Plot(NamedTuple):
    title: str
    svg: str
    caption: str = ""


def as_html(report: Report) -> str:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    labels = [report.label(each.game) for each in report.variants]
    measures, openings, ladders = [], [], []
    for key, title, unit, meaning in report.measures:
        rows = [(labels[i], i, each.estimates[key]) for i, each in enumerate(report.variants)]
        measures.append(Plot(title, plots.dots(title, rows, unit), f"{meaning}."))
    for style, (label, figures) in enumerate(zip(labels, report.variants, strict=True)):
        if rows := [(each.moves, style, each.white_score) for each in figures.openings]:
            openings.append(Plot(label, plots.dots(f"Openings of {label}", rows, "share")))
        if rows := [(printable(r.engine), style, r.elo) for r in reversed(figures.ladder)]:
            ladders.append(Plot(label, plots.dots(f"Ladder of {label}", rows, "elo")))
    return environment.from_string(source).render(
        report=report,
        text=text,
        labels=labels,
        measures=measures,
        curves=_curves(report),
        openings=openings,
        ladders=ladders,
        styles=plots.STYLES,
        font=FONT,
    )


def _curves(report: Report) -> list[Plot]:
    found = []
    for key, (title, across, unit) in _CURVES.items():
        lines = [
            {at: point for at, point in each.curves[key].items() if point.n >= _FEWEST_GAMES}
            for each in report.variants
        ]
        if any(lines):
            found.append(Plot(title, plots.curves(title, lines, across, unit)))
    return found
