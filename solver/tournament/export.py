"""A tournament's tables as CSV or JSON, and its games as PGN."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from solver.core.errors import BadInput
from solver.core.game import Game, Winner
from solver.io.csv_tables import CsvWriter
from solver.records.games_csv import GameRow, Reason, game_of_spec
from solver.stats.sprt import SprtProgress

from . import store, tables
from .schedule import Schedule
from .tables import Table
from .tally import Tallies, Tally

_FROM_TALLIES = {
    "standings": tables.standings_table,
    "pairings": tables.pairings_table,
    "summary": tables.summary_table,
}
TABLES = ("games", "standings", "pairings", "turns", "summary")
_PGN_RESULTS = {Winner.WHITE: "1-0", Winner.BLACK: "0-1", Winner.DRAW: "1/2-1/2"}
_PGN_TERMINATIONS = {
    Reason.RULES: "normal",
    Reason.TIME: "time forfeit",
    Reason.ILLEGAL: "rules infraction",
    Reason.CRASH: "abandoned",
}


class Archive:
    """The games that a folder, or a games.csv on its own, held when this was made."""

    def __init__(self, path: Path, warn: store.Warn, only: Game | None = None) -> None:
        """Reads them all once, so bad input shows before anything is written."""
        if not path.exists():
            raise BadInput(f"there is no {path}")
        self.path = path / store.GAMES_FILE if path.is_dir() else path
        self._schedule, self._sprt, self.started = None, None, None
        if self.path.name == store.GAMES_FILE and self.path.with_name(store.SETTINGS_FILE).exists():
            manifest = store.read_manifest(self.path.parent)
            self._schedule, self.started = Schedule(manifest.settings), manifest.started
            self._sprt = manifest.settings.sprt
        elif not self.path.exists():
            raise store.no_tournament(path, store.GAMES_FILE)
        self._ids: set[int] = set()
        specs = set()
        for record in store.stored_games(self.path, self._schedule, warn):
            specs.add(record.game)
            if only is None or record.game == only.spec:
                self._ids.add(record.game_id)
        if only and not self._ids:
            raise BadInput(f"no game is {only.spec}; there is {' and '.join(sorted(specs))}")
        self.variants = [only] if only else [game_of_spec(spec) for spec in sorted(specs)]

    def _unordered(self) -> Iterator[GameRow]:
        records = store.stored_games(self.path, self._schedule, lambda _: None)
        return (record for record in records if record.game_id in self._ids)

    def games(self) -> Iterator[GameRow]:
        """By id. Only those that the file has too early are held in memory."""
        due = sorted(self._ids, reverse=True)
        early = {}
        for record in self._unordered():
            early[record.game_id] = record
            while due and due[-1] in early:
                yield early.pop(due.pop())

    def table(self, name: str) -> Table:
        if name == "games":
            return tables.games_table(self.games())
        if name == "turns":
            return tables.turns_table(self.games(), self.variants)
        return _FROM_TALLIES[name](self.tallies())

    def tallies(self) -> list[Tally]:
        return Tallies(self._unordered()).in_order()

    def test(self) -> SprtProgress | None:
        """Where its SPRT stands, if it has one."""
        if self._sprt is None:
            return None
        test = SprtProgress(self._sprt)
        for record in self._unordered():
            test.add(record.game_id, record.winner.score)
        return test


def write_csv(table: Table, stream: TextIO) -> None:
    writer = CsvWriter(stream)
    writer.write_header(table.columns)
    writer.write(table.rows)


def write_json(table: Table, stream: TextIO) -> None:
    """A list, with one row's object on each line."""
    stream.write("[")
    for index, row in enumerate(table.rows):
        stream.write(",\n" * bool(index) + json.dumps(row))
    stream.write("]\n")


def write_pgn(records: Iterable[GameRow], started: str | None, stream: TextIO) -> None:
    for record in records:
        result = _PGN_RESULTS[record.winner]
        tags = {
            "Event": "solver tournament",
            "Site": "?",
            "Date": started[:10].replace("-", ".") if started else "????.??.??",
            "Round": f"{record.pair_id}.{2 - record.game_id % 2}",
            "White": record.white,
            "Black": record.black,
            "Result": result,
            "Variant": record.game,
            "GameId": str(record.game_id),
            "Termination": _PGN_TERMINATIONS[record.reason],
        }
        lines = [f'[{name} "{_pgn_string(value)}"]' for name, value in tags.items()]
        text = f"{_numbered(record)} {result}".strip()
        movetext = textwrap.fill(text, 79, break_long_words=False, break_on_hyphens=False)
        stream.write("\n".join([*lines, "", movetext, "", ""]))


def _pgn_string(text: str) -> str:
    return " ".join(text.replace("\\", "\\\\").replace('"', '\\"').splitlines())


def _numbered(record: GameRow) -> str:
    """A number goes before each round: two turns, or one in which both sides move."""
    turns = record.moves.split()
    width = 2 // len(game_of_spec(record.game).start().movers)
    return " ".join(
        f"{start // width + 1}. {' '.join(turns[start : start + width])}"
        for start in range(0, len(turns), width)
    )
