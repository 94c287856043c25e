"""The luck in a variant's self-play games, kept in luck.json since judging them takes a search."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from solver.core.game import Game
from solver.core.traits import Guesswork, Judge
from solver.games.registry import GAMES, read_engine
from solver.io.run_folder import RunKind
from solver.parallel.pool import Job, Pool
from solver.tournament.games_csv import GameRow

from .plan import Match

_FILE = RunKind("luck", "judgement of luck", 1)


class _Stored(msgspec.Struct):
    games: dict[int, Guesswork]


@dataclass
class _JudgeGames(Job[GameRow, tuple[int, Guesswork]]):
    game: Game
    engine: str
    _judge: Judge | None = field(default=None, repr=False)

    def __call__(self, row: GameRow, /) -> tuple[int, Guesswork]:
        if self._judge is None:
            make = GAMES[self.game.name].traits.judge
            assert make
            self._judge = make(self.game, read_engine(self.engine, self.game).values)
        return row.game_id, self._judge(row.positions()[row.opening_turns :], row.game_id)


def read_guesswork(self_play: Match, report_folder: Path) -> dict[int, Guesswork]:
    """The games that have been judged, by id."""
    if not _FILE.is_in(folder := report_folder / self_play.folder):
        return {}
    with _FILE.reading(folder, _Stored) as stored:
        return stored.games


def unjudged_games(self_play: Match, report_folder: Path) -> Sequence[GameRow]:
    if not GAMES[self_play.settings.variants[0].name].traits.judge:
        return ()
    known = read_guesswork(self_play, report_folder)
    return [row for row in self_play.stored_games(report_folder) if row.game_id not in known]


def judge_games(self_play: Match, report_folder: Path, pool: Pool) -> None:
    """Measures and stores the luck of each game that lacks it. A Ctrl-C loses none of that."""
    if not (rows := unjudged_games(self_play, report_folder)):
        return
    known, settings = read_guesswork(self_play, report_folder), self_play.settings
    job = _JudgeGames(settings.variants[0], settings.entrants[0].spec)
    try:
        with closing(pool.map(job, rows)) as results:
            known.update(results)
    finally:
        _FILE.write_state(report_folder / self_play.folder, _Stored(dict(sorted(known.items()))))
