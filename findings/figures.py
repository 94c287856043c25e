"""A study's figures, and the CSV that holds them."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from solver.stats.samples import SampleEstimate

COLUMNS = ("measure", "subject", "at", "value", "low", "high", "n", "unit", "status", "engine")


class Figures:
    """Each is found by what was measured, of what, and at which point if it is in a series."""

    def __init__(self, engine: str = "") -> None:
        self.engine = engine
        """The spec that stands for strong play, if the study has one."""
        self._rows: dict[tuple[str, str, str], SampleEstimate] = {}

    def add(self, measure: str, subject: str, estimate: SampleEstimate, at: object = "") -> None:
        self._rows[measure, subject, str(at)] = estimate

    def get(self, measure: str, subject: str, at: object = "") -> SampleEstimate:
        return self._rows[measure, subject, str(at)]

    def measures(self) -> list[str]:
        return list(dict.fromkeys(measure for measure, _, _ in self._rows))

    def subjects(self, measure: str) -> list[str]:
        return list(dict.fromkeys(subject for each, subject, _ in self._rows if each == measure))

    def series(self, measure: str, subject: str) -> dict[str, SampleEstimate]:
        return {
            at: estimate
            for (*name, at), estimate in self._rows.items()
            if at and name == [measure, subject]
        }

    def write(self, path: Path) -> None:
        rows = []
        for key, each in self._rows.items():
            numbers = (f"{number:.6g}" for number in (each.value, each.low, each.high))
            unit, status = ("case", "proven") if each.proven else ("games", "estimated")
            unit = "search" if not each.n and each.low == each.high else unit
            rows.append((*key, *numbers, each.n, unit, status, self.engine))
        write_csv(path, COLUMNS, rows)

    @staticmethod
    def read(path: Path) -> Figures:
        figures = Figures()
        for row in read_csv(path):
            value, low, high = (float(row[column]) for column in ("value", "low", "high"))
            proven = row["status"] == "proven"
            estimate = SampleEstimate(value, low, high, int(row["n"]), proven)
            figures.add(row["measure"], row["subject"], estimate, row["at"])
            figures.engine = row["engine"]
        return figures


def from_row(row: Mapping[str, Any], field: str) -> SampleEstimate:
    """A figure of a tournament's or a report's table, with the interval that the table gives."""
    unknown = {field: math.nan, f"{field}_low": -math.inf, f"{field}_high": math.inf}
    value, low, high = (blank if row[key] is None else row[key] for key, blank in unknown.items())
    return SampleEstimate(value, low, high, row["distinct_games"])


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *rows])
    write_whole(path, text.getvalue())


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
