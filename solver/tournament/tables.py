"""The tables that derive from a tournament's games."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, pairwise, repeat
from typing import Any

from solver.core.game import Game
from solver.records.games_csv import read_figure
from solver.stats.match import Estimate, MatchFigures, match_figures
from solver.stats.sprt import SprtProgress

from .games_csv import GameRow
from .settings import Settings
from .tally import Tally

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Row]
    """Each has exactly the columns, in order."""


def _table(columns: Sequence[str], rows: Iterable[Row]) -> Table:
    """A table whose rows get None for the columns that they lack."""
    blank = dict.fromkeys(columns)
    return Table(columns, (blank | row for row in rows))


def _bounded(name: str) -> list[str]:
    """The columns of a figure: its name, and that with `_low` and `_high`."""
    return [name, f"{name}_low", f"{name}_high"]


def _interval_cells(name: str, estimate: Estimate, digits: int) -> Row:
    values = (estimate.value, estimate.low, estimate.high)
    return dict(zip(_bounded(name), (round(value, digits) + 0.0 for value in values), strict=True))


def games_table(records: Iterable[GameRow], columns: Sequence[str]) -> Table:
    return Table(columns, (record.as_row(columns) for record in records))


def standings_table(tallies: Sequence[Tally]) -> Table:
    columns = ["rank", "engine", "games", "wins", "draws", "losses", "score", *_bounded("elo")]
    columns += ["forfeits", "game", "distinct_games"]
    return _table(columns, chain.from_iterable(map(standings, tallies)))


def standings(tally: Tally) -> list[Row]:
    """A row for each engine, the best first."""
    elo = tally.ratings.elo if tally.ratings else {}
    rows = [
        {
            "engine": name,
            "games": results.games,
            **{name: getattr(results, name) for name in ("wins", "draws", "losses", "forfeits")},
            "score": round(results.score or 0.0, 6),
            **_interval_cells("elo", elo.get(name, Estimate(0.0, 0.0, 0.0)), 2),
            "game": tally.game.spec,
            "distinct_games": results.distinct_games,
        }
        for name, results in sorted(tally.engines.items())
    ]
    rows.sort(key=lambda row: (row["elo"], row["score"]), reverse=True)
    return [{"rank": rank, **row} for rank, row in enumerate(rows, start=1)]


def pairing_figures(tally: Tally, first: str, second: str) -> MatchFigures:
    """The figures of two engines' match: from pairs of games, or single ones until a pair ends."""
    pairs, results = tally.pairings[first, second], tally.meetings[first, second]
    counts = pairs if any(pairs) else [results.losses, results.draws, results.wins]
    return match_figures([count * results.weight for count in counts])


_PAIR_COLUMNS = ("pairs_0", "pairs_0_5", "pairs_1", "pairs_1_5", "pairs_2")


def pairings_table(tallies: Sequence[Tally]) -> Table:
    def rows(tally: Tally) -> Iterator[Row]:
        for (first, second), pairs in tally.pairings.items():
            results, figures = tally.meetings[first, second], pairing_figures(tally, first, second)
            yield {
                "engine": first,
                "opponent": second,
                "games": results.games,
                **{name: getattr(results, name) for name in ("wins", "draws", "losses")},
                "score": round(results.score or 0.0, 6),
                **_interval_cells("elo", figures.elo, 2),
                **_interval_cells("normalized_elo", figures.normalized_elo, 2),
                "los": round(figures.los, 4),
                **dict(zip(_PAIR_COLUMNS, pairs, strict=True)),
                "game": tally.game.spec,
                "distinct_games": results.distinct_games,
            }

    columns = ["engine", "opponent", "games", "wins", "draws", "losses", "score", *_bounded("elo")]
    columns += [*_bounded("normalized_elo"), "los", *_PAIR_COLUMNS, "game", "distinct_games"]
    return _table(columns, chain.from_iterable(rows(tally) for tally in tallies if tally.ratings))


def summary_table(tallies: Sequence[Tally]) -> Table:
    causes = sorted({cause for tally in tallies for cause in tally.draw_causes})
    cause_columns = {cause: "draws_" + "_".join(cause.lower().split()) for cause in causes}

    def row(tally: Tally) -> Row:
        return {
            "game": tally.game.spec,
            "games": tally.games,
            "white_wins": tally.white.wins,
            "draws": tally.white.draws,
            "black_wins": tally.white.losses,
            **_interval_cells("white_score", tally.white_score(), 6),
            **_interval_cells("decisive", tally.decisive_share(), 6),
            **_interval_cells("turns", tally.length(), 3),
            **(_interval_cells("white_elo", tally.ratings.advantage, 2) if tally.ratings else {}),
            "forfeits": tally.forfeits.total(),
            "repeats": tally.repeats,
            "distinct_games": tally.distinct_games,
            **{column: tally.draw_causes[cause] for cause, column in cause_columns.items()},
        }

    columns = ["game", "games", "white_wins", "draws", "black_wins"]
    for name in ("white_score", "decisive", "turns", "white_elo"):
        columns += _bounded(name)
    columns += ["forfeits", "repeats", *cause_columns.values(), "distinct_games"]
    return _table(columns, map(row, tallies))


def sprt_table(test: SprtProgress, settings: Settings) -> Table:
    sprt, (first, second) = test.sprt, settings.entrants
    row = {
        "engine": first.name,
        "opponent": second.name,
        **asdict(sprt),
        "llr": round(test.llr, 4) + 0.0,
        "llr_lower": round(sprt.lower, 4),
        "llr_upper": round(sprt.upper, 4),
        "decision": test.accepted or "undecided",
        "games": 2 * test.pairs,
        "distinct_games": test.distinct_games,
        "pairs": test.pairs,
        **dict(zip(_PAIR_COLUMNS, test.counts, strict=True)),
        "game": settings.variants[0].spec,
    }
    return Table(list(row), [row])


def turns_table(records: Iterable[GameRow], games: Iterable[Game]) -> Table:
    """A row for each move, with the counts of the position after its turn."""
    counts = {key: None for game in games for key in game.start().counts()}
    columns = ["game_id", "game", "turn", "player", "engine", "move", "opening"]
    columns += ["score", "nodes", "seconds", "winner", *counts]
    return _table(columns, chain.from_iterable(map(move_rows, records)))


def move_rows(record: GameRow) -> Iterator[Row]:
    scores, nodes, seconds = (
        chain(map(read_figure, text.replace("/", " ").split()), repeat(None))
        for text in (record.move_scores, record.move_nodes, record.move_seconds)
    )
    for number, (before, after) in enumerate(pairwise(record.positions()), start=1):
        counts = after.counts()
        for side, move in zip(before.movers, after.history[-1].split("/"), strict=True):
            searched = next(nodes)
            yield {
                "game_id": record.game_id,
                "game": record.game,
                "turn": number,
                "player": side.value,
                "engine": record.player(side),
                "move": move,
                "opening": number <= record.opening_turns,
                "score": next(scores),
                "nodes": None if searched is None else int(searched),
                "seconds": next(seconds),
                "winner": record.winner.value,
                **counts,
            }
