"""What a search, rather than games, makes of a variant's openings. It is kept in search.json."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import msgspec

from solver.core.game import Game, Side, Winner
from solver.games.openings import expected_result, search_opening
from solver.games.registry import GAMES
from solver.io.run_folder import RunKind
from solver.parallel.pool import Job, Pool
from solver.tournament.openings import opening_position

from .plan import Match

_FILE = RunKind("search", "search of the openings", 1)
_START = ""
_MOST_GAMES = 1000  # A longer report searches no deeper.
_USUAL_OPENINGS = 16  # More than these share the same work.


class Value(msgspec.Struct, frozen=True):
    score: float
    """White's expected result."""
    winner: Winner | None = None
    """It is set only if it is proven."""


class OpeningValues(msgspec.Struct):
    nodes: int
    """The budget of each search."""
    start: Value
    """The value of the game, or the mean value of the openings that were listed for it."""
    openings: dict[str, Value]


@dataclass
class _SearchLine(Job[str, dict[str, Value]]):
    game: Game
    nodes: int

    def __call__(self, line: str, /) -> dict[str, Value]:
        """The value of a line. At a simultaneous start, also that of each move of White's."""
        position = opening_position(self.game, line)
        has_moves = line == _START and len(position.movers) > 1
        found = search_opening(position, self.nodes, None if has_moves else 0)
        moves = found.candidates.get(Side.WHITE, ()) if has_moves else ()
        values = {each.move: Value(expected_result(each)) for each in moves}
        return values | {line: Value(expected_result(found), found.winner)}


def read_opening_values(self_play: Match, report_folder: Path) -> OpeningValues | None:
    if not _FILE.is_in(folder := report_folder / self_play.folder):
        return None
    with _FILE.reading(folder, OpeningValues) as stored:
        return stored


def needs_search(self_play: Match, report_folder: Path) -> bool:
    stored = read_opening_values(self_play, report_folder)
    if stored is None or stored.nodes != _node_budget(self_play):
        return True
    return any(line not in stored.openings for line in _lines(self_play))


def search_openings(self_play: Match, report_folder: Path, pool: Pool) -> None:
    game, nodes, lines = self_play.settings.variants[0], _node_budget(self_play), _lines(self_play)
    with closing(pool.map(_SearchLine(game, nodes), lines)) as results:
        values = dict(sorted(pair for found in results for pair in found.items()))
    searched = {line: values[line] for line in lines}
    start = _value_of_start(searched, are_listed=bool(self_play.settings.openings.lines))
    _FILE.write_state(report_folder / self_play.folder, OpeningValues(nodes, start, values))


def _lines(self_play: Match) -> list[str]:
    """The listed openings that get played, or else White's first moves, or else the start."""
    game, listed = self_play.settings.variants[0], self_play.settings.openings.lines
    if listed:
        return list(dict.fromkeys(listed[: self_play.total // 2]))
    is_simultaneous = len(game.start().movers) > 1
    return [_START] if is_simultaneous else list(GAMES[game.name].traits.first_moves(game))


def _node_budget(self_play: Match) -> int:
    """The budget of one search. It grows with the games, and stays a small part of the work."""
    traits = GAMES[self_play.settings.variants[0].name].traits
    nodes = traits.search_nodes * min(self_play.total, _MOST_GAMES)
    return max(nodes * _USUAL_OPENINGS // max(len(_lines(self_play)), _USUAL_OPENINGS), 1)


def _value_of_start(values: Mapping[str, Value], are_listed: bool) -> Value:
    winners = {value.winner for value in values.values()}
    proven = next(iter(winners)) if len(winners) == 1 else None
    if are_listed:
        return Value(fmean(value.score for value in values.values()), proven)
    best = max(value.score for value in values.values())  # White chooses among its first moves.
    return Value(best, Winner.WHITE if Winner.WHITE in winners else proven)
