"""CSV that pandas and spreadsheets both read as meant."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Mapping
from typing import TextIO


class CsvWriter:
    """Writes rows that all have the same keys, with a header before the first."""

    def __init__(self, stream: TextIO) -> None:
        self._writer = csv.writer(stream, lineterminator="\n")
        self._started = False

    def write(self, rows: Iterable[Mapping[str, object]]) -> None:
        for row in rows:
            if not self._started:
                self._writer.writerow(row)
                self._started = True
            self._writer.writerow(map(_cell, row.values()))


def _cell(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value
