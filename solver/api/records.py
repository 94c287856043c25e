"""Reading game records in the public API."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Literal

from solver.core.arguments import checked, text
from solver.core.errors import BadInput, located
from solver.core.game import Game, Position, Winner
from solver.games.registry import GameSpec
from solver.records import reading, record
from solver.records.parsed import ParsedGame
from solver.records.pgn import write_pgn
from solver.records.selection import Selection, played_by

from .games import game_spec

__all__ = ["Record", "read_games"]


class Record:
    """One recorded game. `str` gives it as PGN, with its comments and variations."""

    def __init__(self, game: record.Record) -> None:
        self._record = game

    @property
    def players(self) -> dict[str, str]:
        """Each side's name."""
        return {side.value: name for side, name in self._record.players.items()}

    @property
    def winner(self) -> Winner | None:
        """The recorded result, also where it came by resignation or on time."""
        return self._record.winner

    @property
    def headers(self) -> dict[str, str]:
        """The other headers, such as `Event`, by their names in PGN."""
        return dict(self._record.headers)

    @property
    def positions(self) -> tuple[Position, ...]:
        """The start, and the position after each turn."""
        return self._record.positions

    def as_row(self) -> dict[str, Any]:
        """The game as one row of a table."""
        game, end = self._record, self.positions[-1]
        return {
            "number": game.number,
            "date": game.date or None,
            **self.players,
            "turns": len(game.turns),
            "winner": game.winner and game.winner.value,
            "result": game.result,
            "game": end.game.spec,
            "start_position": end.origin,
            "moves": " ".join(game.turns),
        }

    def __str__(self) -> str:
        return write_pgn(self._record)

    def __repr__(self) -> str:
        names = " against ".join(self.players.values())
        return f"<Record {self._record.number}: {names}, {self._record.result}>"


def read_games(
    source: str | os.PathLike[str],
    *,
    game: Game | str | None = None,
    select: int | str | None = None,
    player: str | None = None,
) -> list[Record]:
    """The games in a text, or in a file given as a `Path`. A broken one gets a warning."""
    given, records, faults = game_spec(game), [], []
    name = None if player is None else text("player", player)
    for parsed in _parsed_games(source, given, checked("select", select, Selection), name):
        try:
            records.append(parsed.replay(given))
        except BadInput as error:
            faults.append(f"game {parsed.number}: {error}")
    if not records:
        raise BadInput(faults[0])
    notes = [f"game {each.number}: {note}" for each in records for note in each.notes]
    for message in [*(f"{fault}; that game is left out" for fault in faults), *notes]:
        warnings.warn(message, stacklevel=2)
    return list(map(Record, records))


def one_record(
    source: str | os.PathLike[str] | Position | Record,
    given: GameSpec,
    select: int | Literal["last"] | None,
) -> record.Record:
    """The game that a caller means, for the functions that take one."""
    selection = checked("select", select, Selection)
    if isinstance(source, Position | Record):
        found = source._record if isinstance(source, Record) else record.Record.leading_to(source)
        given.merged(game_spec(found.root.position.game))  # Bad input if they differ.
        return found
    games = _parsed_games(source, given, selection, None)
    with located(os.fspath(source)) if isinstance(source, os.PathLike) else nullcontext():
        if len(games) > 1:
            raise BadInput(f"there are {reading.count_games(len(games))}; choose one with `select`")
        found = games[0].replay(given)
    for note in found.notes:
        warnings.warn(note, stacklevel=3)
    return found


def _parsed_games(
    source: str | os.PathLike[str], given: GameSpec, select: Selection | None, player: str | None
) -> Sequence[ParsedGame]:
    if isinstance(source, str) and os.path.isfile(source):
        raise BadInput(f"a str is a record's text; give the file as Path({source!r})")
    with located(os.fspath(source)) if isinstance(source, os.PathLike) else nullcontext():
        if isinstance(source, os.PathLike):
            file = reading.read_file(os.fspath(source), given)
        else:
            file = reading.read_games(text("record", source).encode(errors="replace"), given)
        for note in file.notes:
            warnings.warn(note, stacklevel=3)
        games = file.games if player is None else played_by(file.games, player)
        return select.of(games) if select else games
