"""What the folders of both games' training runs have in common."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from solver.core.errors import BadInput
from solver.io.csv_tables import CsvWriter
from solver.io.writing import replacing

STATE_FILE, PROGRESS_FILE, BEST_FILE = "training.json", "progress.csv", "best.net"


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.buffer.write(data)


def write_progress(
    folder: Path, columns: Sequence[str], rows: Sequence[Mapping[str, object]]
) -> None:
    with replacing(folder / PROGRESS_FILE) as stream:
        writer = CsvWriter(stream)
        writer.write_header(columns)
        writer.write(rows)


def check_numbering(generations: Iterable[int]) -> None:
    if any(number != place for place, number in enumerate(generations, start=1)):
        raise BadInput("its generations are not numbered from 1")


def refuse_if_taken(folder: Path, *own_patterns: str) -> None:
    if (folder / STATE_FILE).exists():
        raise BadInput(f"{folder} already holds a run; use `resume`, or another folder")
    for pattern in (BEST_FILE, PROGRESS_FILE, "model-*.net", *own_patterns):
        for file in folder.glob(pattern):
            raise BadInput(f"{file} would be overwritten; use another folder")
