"""A report as JSON and as tables of rows."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from solver.stats.samples import SampleEstimate

from .figures import Figures
from .report import MEASURES, Report

Row = dict[str, Any]


def _bounded(*names: str) -> tuple[str, ...]:
    return tuple(name + ending for name in names for ending in ("", "_low", "_high"))


COLUMNS = {
    "summary": (
        *("game", "engine", "seed", "games", "distinct_games"),
        *_bounded(*(measure.key for measure in MEASURES)),
        *("edge", "forfeits"),
    ),
    "draws": ("game", "cause", *_bounded("share")),
    "openings": ("game", "opening", "same_as", "games", "distinct_games", *_bounded("white_score")),
    "ladder": (
        *("game", "engine", "opponent", "games", "distinct_games"),
        *_bounded("score", "gain", "elo"),
    ),
    "differences": ("game", "versus", "measure", *_bounded("change"), "measurable"),
    "curves": ("game", "curve", "at", "distinct_games", *_bounded("value")),
}
TABLES = tuple(COLUMNS)


def as_json(report: Report) -> list[Row]:
    """For each variant its summary, with its rows of the other tables under their names."""
    objects = []
    for figures in report.variants:
        (summary,) = _rows(report, figures, "summary")
        nested = {name: _rows(report, figures, name) for name in TABLES[1:]}
        notes = list(report.notes(figures))
        objects.append({"game": figures.game.spec, **summary, **nested, "notes": notes})
    return objects


def as_table(report: Report, name: str) -> list[Row]:
    return [
        {"game": figures.game.spec}
        | {key: " ".join(cell) if isinstance(cell, list) else cell for key, cell in row.items()}
        for figures in report.variants
        for row in _rows(report, figures, name)
    ]


def _rows(report: Report, figures: Figures, name: str) -> list[Row]:
    return [
        dict(zip(COLUMNS[name][1:], _flattened(cells), strict=True))
        for cells in _cells(report, figures, name)
    ]


def _cells(report: Report, figures: Figures, name: str) -> Iterable[Iterable[object]]:
    if name == "summary":
        counts = (report.plan.seed, figures.games, figures.distinct_games)
        estimates = (figures.estimates[measure.key] for measure in MEASURES)
        return [(figures.engine, *counts, *estimates, report.edge(figures), figures.forfeits)]
    if name == "draws":
        return figures.draws.items()
    if name == "openings":
        return [
            (o.moves, [*o.same_as], o.games, o.white_score.n, o.white_score)
            for o in figures.openings
        ]
    if name == "ladder":
        return [
            (r.engine, r.opponent, r.games, r.gain.n, r.score, r.gain, r.elo)
            for r in figures.ladder
        ]
    if name == "differences":
        first = report.variants[0].game.spec
        return [(first, d.measure.key, d.change, d.measurable) for d in report.differences(figures)]
    return [
        (curve, at, point.n, point)
        for curve, points in figures.curves.items()
        for at, point in points.items()
    ]


def _flattened(cells: Iterable[object]) -> Iterable[object]:
    """An estimate fills three columns. JSON has no infinity, so what is unknown is None."""
    for cell in cells:
        if isinstance(cell, SampleEstimate):
            for number in (cell.value, cell.low, cell.high):
                yield round(number, 6) if cell.n and math.isfinite(number) else None
        else:
            yield cell
