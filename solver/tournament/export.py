"""A tournament's tables as CSV or JSON, and its games as PGN."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from solver.core.errors import BadInput
from solver.core.game import Game
from solver.io.csv_tables import CsvWriter
from solver.records.games_csv import START_COLUMN
from solver.records.pgn import write_pgn
from solver.stats.sprt import SprtProgress

from . import store, tables
from .games_csv import COLUMNS, GameRow, game_of_spec
from .schedule import Schedule
from .tables import Table
from .tally import Tallies, Tally, repeat_key

_FROM_TALLIES = {
    "standings": tables.standings_table,
    "pairings": tables.pairings_table,
    "summary": tables.summary_table,
}
TABLES = ("games", "standings", "pairings", "turns", "summary", "sprt")


class Archive:
    """The games that a folder, or a games.csv on its own, held when this was made."""

    def __init__(self, path: Path, warn: store.Warn, only: Game | None = None) -> None:
        """Reads them all once, so bad input shows before anything is written."""
        if not path.exists():
            raise BadInput(f"there is no {path}")
        self.path = path / store.GAMES_FILE if path.is_dir() else path
        self._schedule, self._settings, self.started = None, None, None
        if self.path.name == store.GAMES_FILE and self.path.with_name(store.SETTINGS_FILE).exists():
            manifest = store.read_manifest(self.path.parent)
            self._schedule, self.started = Schedule(manifest.settings), manifest.started
            self._settings = manifest.settings
        elif not self.path.exists():
            raise store.no_tournament(path, store.GAMES_FILE)
        self._ids: set[int] = set()
        self._columns = self._schedule.columns if self._schedule else COLUMNS
        specs = set()
        for record in store.stored_games(self.path, self._schedule, warn):
            specs.add(record.game)
            if record.start_position:
                self._columns = (*COLUMNS, START_COLUMN)
            if only is None or record.game == only.spec:
                self._ids.add(record.game_id)
        if only and not self._ids:
            raise BadInput(f"no game is {only.spec}; there is {' and '.join(sorted(specs))}")
        self.variants = [only] if only else [game_of_spec(spec) for spec in sorted(specs)]

    def _games_in_file_order(self) -> Iterator[GameRow]:
        records = store.stored_games(self.path, self._schedule, lambda _: None)
        return (record for record in records if record.game_id in self._ids)

    def games(self) -> Iterator[GameRow]:
        """The games in order of id. Only those that the file has too early are held in memory."""
        due = sorted(self._ids, reverse=True)
        early = {}
        for record in self._games_in_file_order():
            early[record.game_id] = record
            while due and due[-1] in early:
                yield early.pop(due.pop())

    def table(self, name: str) -> Table:
        if name == "games":
            return tables.games_table(self.games(), self._columns)
        if name == "turns":
            return tables.turns_table(self.games(), self.variants)
        if name == "sprt":
            if self._settings is None:
                raise BadInput(f"an SPRT's bounds are in {store.SETTINGS_FILE}; name its folder")
            if (test := self.test()) is None:
                raise BadInput(f"the tournament in {self.path.parent} was played without an SPRT")
            return tables.sprt_table(test, self._settings)
        return _FROM_TALLIES[name](self.tallies())

    def tallies(self) -> list[Tally]:
        return Tallies(self._games_in_file_order()).in_order()

    def test(self) -> SprtProgress | None:
        """Where its SPRT stands, if it has one."""
        if self._settings is None or (test := self._settings.new_test()) is None:
            return None
        for record in self._games_in_file_order():
            test.add(record.game_id, record.winner.score, repeat_key(record))
        return test


def write_csv(table: Table, stream: TextIO) -> None:
    writer = CsvWriter(stream)
    writer.write_header(table.columns)
    writer.write(table.rows)


def write_json(table: Table, stream: TextIO) -> None:
    """Writes the table as a JSON list, with one row's object on each line."""
    stream.write("[")
    for index, row in enumerate(table.rows):
        stream.write(f",\n{json.dumps(row)}" if index else json.dumps(row))
    stream.write("]\n")


def write_games(rows: Iterable[GameRow], started: str | None, stream: TextIO) -> None:
    """The games as PGN. `started` is the tournament's time of starting, if it is known."""
    for row in rows:
        headers = {
            "Event": "solver tournament",
            "Round": f"{row.pair_id}.{2 - row.game_id % 2}",
            "GameId": str(row.game_id),
        }
        stream.write(write_pgn(replace(row.record(), date=(started or "")[:10], headers=headers)))
