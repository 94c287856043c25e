"""A tournament's folder: games.csv and tournament.json."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from solver.core.errors import BadInput, Failure, located, quoted
from solver.io.csv_tables import CsvWriter
from solver.io.reading import read_lines
from solver.io.run_folder import RESULTS
from solver.io.writing import replacing

from .games_csv import GameRow, read_games
from .manifest import TOURNAMENT, Manifest, stored_manifest
from .schedule import Schedule

GAMES_FILE, SETTINGS_FILE = "games.csv", "tournament.json"
STANDINGS_FILE, FAULTS_FILE = "standings.csv", "faults.log"
_SYNC_SECONDS = 1.0
# Names that a spreadsheet may rewrite: numbers, dates, truth values, formulas, other scripts.
_REWRITABLE_NAME = re.compile(
    r"[\W0-9eE]+|true|false|[a-z]{3}[- ]?[0-9]+|[=+@'-].*|.*[^ -~].*", re.I
)

Warn = Callable[[str], object]


def holds_tournament(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).exists() or (folder / GAMES_FILE).exists()


def newest_folder() -> Path:
    if (folder := _newest_in(RESULTS)) is None:
        raise BadInput(f"there is no tournament in {RESULTS}/; name its folder")
    return folder


def no_tournament(folder: Path, missing: str) -> BadInput:
    inside = _newest_in(folder)
    advice = f"; did you mean {inside}?" if inside else ""
    return BadInput(f"{folder} holds no tournament: it has no {missing}{advice}")


def _newest_in(parent: Path) -> Path | None:
    files = [(file.stat().st_mtime_ns, file.parent) for file in parent.glob(f"*/{GAMES_FILE}")]
    return max(files)[1] if files else None


def read_manifest(folder: Path) -> Manifest:
    if not TOURNAMENT.is_in(folder):
        raise no_tournament(folder, SETTINGS_FILE)
    return stored_manifest(folder)


def stored_games(path: Path, schedule: Schedule | None, warn: Warn) -> Iterator[GameRow]:
    """The games of a games.csv, in its order. With a schedule, each is checked against it."""
    if schedule is not None and not (path.exists() and path.stat().st_size):
        return  # The run was killed before its header was written.

    def on_torn(line: int) -> None:
        warn(f"{path}: line {line} is cut short, so that game does not count")

    with located(str(path)):
        for record in read_games(read_lines(path, lambda text: warn(f"{path}: {text}")), on_torn):
            yield record if schedule is None else _restore_from_schedule(record, schedule)


def _restore_from_schedule(record: GameRow, schedule: Schedule) -> GameRow:
    """The record, with what a spreadsheet may have rounded or rewritten put back."""
    fixture = schedule.fixture(record.game_id)
    if record.game != fixture.game.spec:
        raise BadInput(f"game {record.game_id} is {record.game}, not {fixture.game.spec}")
    white, black = fixture.white.name, fixture.black.name
    for found, name in ((record.white, white), (record.black, black)):
        if found != name and not _REWRITABLE_NAME.fullmatch(name):
            raise BadInput(
                f"game {record.game_id} names {quoted(found)} where this tournament has "
                f"{quoted(name)}"
            )
    return record._replace(
        white=white,
        black=black,
        seed=fixture.seed,
        pair_id=fixture.pair_id,
        start_position=schedule.origin(fixture),
    )


def prepare_for_appending(path: Path, schedule: Schedule, torn: bool, warn: Warn) -> None:
    """Leaves games.csv in our own form. A copy keeps whatever another program had made of it."""
    columns = schedule.columns
    header = (",".join(columns) + "\n").encode()
    if not path.exists() or not path.stat().st_size:
        with replacing(path) as stream:
            CsvWriter(stream).write_header(columns)
        return
    with path.open("rb") as file:
        ours = file.read(len(header)) == header
        file.seek(-1, os.SEEK_END)
        if ours and file.read() == b"\n" and not torn:
            return
    with replacing(path) as stream:
        writer = CsvWriter(stream)
        writer.write_header(columns)
        records = stored_games(path, schedule, lambda _: None)
        writer.write(record.as_row(columns) for record in records)
        if not ours:
            copies = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            copy = next(copy for copy in copies if not copy.exists())
            shutil.copyfile(path, copy)
            warn(f"{path} was saved by another program; that version is kept as {copy.name}")


class GameLog:
    """Appends to games.csv. Each row reaches the system at once, and whole or not at all."""

    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self._path, self._columns = path, columns
        self._handle = os.open(path, os.O_WRONLY | os.O_APPEND)
        self._writer = CsvWriter(self, has_header=True)
        self._synced = time.monotonic()

    def append(self, record: GameRow) -> None:
        self._writer.write([record.as_row(self._columns)])

    def write(self, text: str) -> None:
        data = text.encode(errors="replace")
        status = os.fstat(self._handle)
        if not status.st_nlink:
            raise Failure(f"{self._path} was replaced or deleted while the tournament ran")
        try:
            while data:
                data = data[os.write(self._handle, data) :]
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._handle)
                self._synced = time.monotonic()
        except OSError as error:
            with suppress(OSError):
                os.ftruncate(self._handle, status.st_size)
            raise Failure(f"cannot write {self._path}: {error.strerror}") from None

    def close(self) -> None:
        with suppress(OSError):
            os.fsync(self._handle)
        os.close(self._handle)
