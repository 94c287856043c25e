"""The board's opening explorer: the book, beside the games in the studies or in an open file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from threading import Lock

from solver.book.explorer import explorer_rows
from solver.book.played import PlayedGame
from solver.core.errors import BadInput
from solver.core.game import Game, Position
from solver.games.catchup.book import Book
from solver.games.catchup.book_file import shipped_book
from solver.games.catchup.engines import named_book
from solver.io.studies_file import decode_study
from solver.records.selection import player_named
from solver.records.studies import record_of

from .chooser import GameChooser
from .engines import EnginePool
from .store import Store
from .views import Json


class Explorer:
    """Finds the turns played in a position. It keeps the games, since replaying is slow."""

    def __init__(self, store: Store, engines: EnginePool) -> None:
        self._store, self._engines, self._lock = store, engines, Lock()
        self._book = cache(self._read_book)
        self._studies: dict[tuple[str, float], PlayedGame | None] = {}
        self._file: tuple[GameChooser, list[PlayedGame]] | None = None

    def explore(self, position: Position, file: GameChooser | None, player: str) -> Json:
        """The book's and the games' turns. Without `file`, the studies count. `player` is as
        much of one player's name as tells it from the others."""
        with self._lock:
            games = self._games_in_file(file) if file else self._games_in_studies()
        name, problem = None, ""
        if player.strip() and games:
            try:
                name = player_named(player, (each for g in games for each in g.players.values()))
            except BadInput as error:
                games, problem = [], str(error)
        book = self._book(position.game)
        analysis = book.analysis(position) if book else None
        rows = explorer_rows(position, analysis, games, name)
        return {"rows": rows, "has_book": book is not None, "player": name, "problem": problem}

    def _read_book(self, game: Game) -> Book | None:
        """The one that the analysing engine names, or else the package's."""
        own = named_book(self._engines.analyst(game))
        return own if own and own.game == game else shipped_book(game)

    def _games_in_studies(self) -> Sequence[PlayedGame]:
        known = self._studies
        self._studies = {
            (id, saved): known[id, saved] if (id, saved) in known else _played_game(data)
            for id, saved, _, data in self._store.newest_first()
        }
        return list(filter(None, self._studies.values()))

    def _games_in_file(self, file: GameChooser) -> Sequence[PlayedGame]:
        if self._file is None or self._file[0] is not file:
            games = []
            for parsed in file.games:
                with suppress(BadInput):  # The chooser names the broken ones.
                    games.append(PlayedGame.of(parsed.replay(file.given)))
            self._file = file, games
        return self._file[1]


def _played_game(data: bytes) -> PlayedGame | None:
    """The game in a study's JSON. None if it is damaged, or has neither players nor a result."""
    with suppress(BadInput):
        record = record_of(decode_study(data))
        if record.winner or any(name != side.label for side, name in record.players.items()):
            return PlayedGame.of(record)
    return None
