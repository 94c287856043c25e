"""A report as JSON and as tables of rows."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from solver.stats.samples import SampleEstimate

from .figures import Figures
from .opening_values import Value
from .report import MEASURES, Report

Row = dict[str, Any]


def _bounded(*names: str) -> tuple[str, ...]:
    """The columns of each figure: its name, and that with `_low` and `_high`."""
    return tuple(name + ending for name in names for ending in ("", "_low", "_high"))


# Scripts may read columns by their place, so these come last.
_LATE_KEYS = ("chaos", "luck", "good_moves")
_EARLY_KEYS = [measure.key for measure in MEASURES if measure.key not in _LATE_KEYS]
COLUMNS = {
    "summary": (
        *("game", "engine", "seed", "games", "distinct_games"),
        *_bounded(*_EARLY_KEYS),
        *("edge", "forfeits"),
        *_bounded(*_LATE_KEYS),
        *("search_score", "proven_winner"),
    ),
    "draws": ("game", "cause", *_bounded("share")),
    "openings": (
        "game",
        "opening",
        "same_as",
        "games",
        "distinct_games",
        *_bounded("white_score"),
        "search_score",
        "proven_winner",
    ),
    "ladder": (
        *("game", "engine", "opponent", "games", "distinct_games"),
        *_bounded("score", "gain", "elo"),
    ),
    "differences": ("game", "versus", "measure", *_bounded("change"), "measurable"),
    "curves": ("game", "curve", "at", "distinct_games", *_bounded("value")),
    "budgets": ("game", "engine", "distinct_games", "lines", *_bounded("white_score")),
}
TABLES = tuple(COLUMNS)


def as_json(report: Report) -> list[Row]:
    """For each variant its summary, with its rows of the other tables under their names."""
    objects = []
    for figures in report.variants:
        (summary,) = _variant_rows(report, figures, "summary")
        nested = {name: _variant_rows(report, figures, name) for name in TABLES[1:]}
        notes = list(report.notes(figures))
        objects.append({"game": figures.game.spec, **summary, **nested, "notes": notes})
    return objects


def as_table(report: Report, name: str) -> list[Row]:
    return [
        {"game": figures.game.spec}
        | {key: " ".join(cell) if isinstance(cell, list) else cell for key, cell in row.items()}
        for figures in report.variants
        for row in _variant_rows(report, figures, name)
    ]


def _variant_rows(report: Report, figures: Figures, name: str) -> list[Row]:
    return [
        dict(zip(COLUMNS[name][1:], _expand_estimates(cells), strict=True))
        for cells in _variant_row_values(report, figures, name)
    ]


def _variant_row_values(report: Report, figures: Figures, name: str) -> Iterable[Iterable[object]]:
    if name == "summary":
        counts = (report.plan.seed, figures.games, figures.distinct_games)
        early, late = (map(figures.estimates.get, keys) for keys in (_EARLY_KEYS, _LATE_KEYS))
        verdict, searched = (report.edge(figures), figures.forfeits), figures.search
        return [
            (
                figures.engine,
                *counts,
                *early,
                *verdict,
                *late,
                *_score_and_winner(searched.start if searched else None),
            )
        ]
    if name == "budgets":
        return [(b.engine, b.white_score.n, b.lines, b.white_score) for b in figures.budgets]
    if name == "draws":
        return figures.draws.items()
    if name == "openings":
        return [
            (
                o.moves,
                [*o.same_as],
                o.games,
                o.white_score.n,
                o.white_score,
                *_score_and_winner(figures.value_of(o.moves)),
            )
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


def _score_and_winner(value: Value | None) -> tuple[float | None, str | None]:
    return (round(value.score, 6), value.winner and value.winner.value) if value else (None, None)


def _expand_estimates(cells: Iterable[object]) -> Iterable[object]:
    """Yields the cells, with three for an estimate. JSON has no infinity, so that becomes None."""
    for cell in cells:
        if isinstance(cell, SampleEstimate):
            for number in (cell.value, cell.low, cell.high):
                yield round(number, 6) if cell.n and math.isfinite(number) else None
        else:
            yield cell
