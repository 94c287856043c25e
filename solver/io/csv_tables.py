"""CSV that pandas and spreadsheets both read as meant, and reading it back once they saved it."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Protocol

from solver.core.errors import BadInput

# A spreadsheet would run these. The start position `-/-` is no formula, and stays as it is.
_FORMULA = re.compile(r"'*(?!-/-\Z)[=+\-@\t\r]")
_SEPARATORS = ",;\t|"
_MAX_LINES_ABOVE_HEADER = 100


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


class CsvWriter:
    """Writes rows that all have the same keys, with a header before the first."""

    def __init__(self, stream: Writable, has_header: bool = False) -> None:
        self._writer = csv.writer(stream, lineterminator="\n")
        self._has_header = has_header
        self._columns: tuple[str, ...] = ()

    def write_header(self, columns: Iterable[str]) -> None:
        """Writes the header now, which only a table that may have no rows needs."""
        self._columns, self._has_header = tuple(columns), True
        self._writer.writerow(self._columns)

    def write(self, rows: Iterable[Mapping[str, object]]) -> None:
        for row in rows:
            if not self._has_header:
                self.write_header(row)
            self._writer.writerow(_encode_cell(row[column]) for column in self._columns or row)


def _encode_cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return str(value).lower() if isinstance(value, bool) else value


def _decode_cell(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def read_csv(
    lines: Iterable[str], required: Collection[str]
) -> Iterator[tuple[int, dict[str, str | None]]]:
    """Each row with its line number, under the first header that has the `required` columns.

    Keys are in lower case, with `_` for spaces. A row that ends early has None for the rest.
    """
    lines = iter(lines)
    above, separator, header = _find_header(lines, required)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            number = above + reader.line_num
            texts = list(map(_decode_cell, cells))
            if not any(texts):
                continue
            if any(texts[len(header) :]):
                advice = f"put a cell that holds {separator!r} in quotes"
                raise BadInput(f"line {number} has more cells than the header; {advice}")
            row: dict[str, str | None] = dict.fromkeys(header)
            row.update(zip(header, texts, strict=False))
            if not all(_as_key(row[name] or "") == name for name in required):  # A header again.
                yield number, row
    except csv.Error as error:
        raise BadInput(f"line {above + reader.line_num}: {error}") from None


def _find_header(lines: Iterator[str], required: Collection[str]) -> tuple[int, str, list[str]]:
    missing = list(required)
    for number, line in enumerate(islice(lines, _MAX_LINES_ABOVE_HEADER), start=1):
        for separator in _SEPARATORS:
            header = [_as_key(cell.strip().strip('"')) for cell in line.split(separator)]
            absent = [name for name in required if name not in header]
            if not absent:
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise BadInput(f"line {number}: there are two columns named {twice[0]}")
                return number, separator, header
            missing = min(missing, absent, key=len)
    raise BadInput(f"no header names the column{'s' * (len(missing) > 1)} {', '.join(missing)}")


def _as_key(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())
