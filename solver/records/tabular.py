"""A tournament's games, as rows of its games.csv or of their export."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from solver.core.errors import BadInput
from solver.core.game import Side, Winner
from solver.core.movelist import Ending
from solver.games.positions import shown_by_moves
from solver.games.registry import GameSpec
from solver.io.csv_tables import read_csv

from .record import Entry

_SNIFFED = 20_000
_CELL = re.compile(r"[a-z@][0-9]", re.IGNORECASE)
_CAUSES = {"time": "timeout", "illegal": "forfeit", "crash": "forfeit"}
_read_spec = lru_cache(maxsize=256)(GameSpec.read)


def find_header(text: str) -> str | None:
    """The column that, with `moves`, shows `text` to be a table of games."""
    for line in text[:_SNIFFED].lower().split("\n"):
        names = {re.sub(r"[ -]", "_", cell.strip(' "')) for cell in re.split("[,;\t|]", line)}
        if "moves" in names and (keys := sorted(names & {"game", "game_id", "winner"})):
            return keys[0]
    return None


def read_table(text: str, key: str) -> list[Entry]:
    entries = (read_row(row) for _, row in read_csv(io.StringIO(text), (key, "moves")))
    # A row with neither an id nor a cell's name, such as a total, is no game.
    return numbered([each for each in entries if each.number or _CELL.search(" ".join(each.turns))])


def numbered(entries: Sequence[Entry]) -> list[Entry]:
    """The games by their own ids if each has one, and else counted from 1."""
    ids = {entry.number for entry in entries}
    if len(ids) == len(entries) and 0 not in ids:
        return sorted(entries, key=lambda entry: entry.number)
    return [replace(entry, number=number) for number, entry in enumerate(entries, start=1)]


def read_row(row: Mapping[str, object]) -> Entry:
    def cell(column: str) -> str:
        return "" if row.get(column) is None else str(row[column]).strip()

    def count(column: str) -> int:
        whole = re.fullmatch(r"([0-9]{1,15})(?:[.,]0{1,2})?", cell(column))
        return int(whole[1]) if whole else 0

    winners = {winner.value: winner for winner in Winner}
    entry = Entry(
        number=count("game_id"),
        turns=re.sub(" ?, ?", ",", " ".join(cell("moves").split())).split(),
        names={side: cell(side.value) for side in Side},
        ending=Ending(_CAUSES.get(cell("reason").lower()), winners.get(cell("winner").lower())),
        opening_turns=count("opening_turns"),
    )
    if row["moves"] is None or len(entry.turns) < count("turns"):
        return replace(entry, fault="its row is cut short")
    try:
        return replace(entry, game=_read_spec(cell("game")))
    except BadInput as error:
        notes = (f"its game column is left out: {error}",) if cell("game") else ()
        return replace(entry, game=shown_by_moves(cell("moves")), notes=notes)
