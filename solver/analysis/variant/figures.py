"""Every figure of a report, from the games in its folder."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from solver.core.errors import BadInput
from solver.core.game import Game, Winner
from solver.core.traits import Guesswork
from solver.games.registry import GAMES
from solver.io.terminal import counted
from solver.records.games_csv import Reason
from solver.stats import samples
from solver.stats.match import match_figures
from solver.stats.samples import NO_DATA, SampleEstimate
from solver.tournament.games_csv import GameRow
from solver.tournament.schedule import Schedule
from solver.tournament.tables import pairing_figures
from solver.tournament.tally import Tallies, opening_line

from .game_stats import GameStats
from .luck import read_guesswork
from .opening_values import OpeningValues, Value, read_opening_values
from .plan import LADDER, OPENINGS, SECOND_BUDGET, Match, Plan, Variant

PROGRESS = tuple(tenths / 10 for tenths in range(1, 10))


class Opening(NamedTuple):
    moves: str
    same_as: Sequence[str]
    games: int
    white_score: SampleEstimate


class Budget(NamedTuple):
    """White's score in the self-play at one budget, with the interval of those games alone."""

    engine: str
    lines: int | None
    """How many opening lines it rests on, in a game in which those are the unit of evidence."""
    white_score: SampleEstimate


class Rung(NamedTuple):
    """An engine of the ladder, and its match against the one below."""

    engine: str
    opponent: str
    games: int
    score: SampleEstimate
    gain: SampleEstimate
    """In Elo, from the games that had a winner."""
    elo: SampleEstimate
    """Above the lowest rung."""


@dataclass(frozen=True)
class Figures:
    """Everything measured of one variant. The `n` of an estimate counts distinct games."""

    game: Game
    engine: str
    games: int
    distinct_games: int
    forfeits: int
    """Games of any part that an outside engine lost by a fault. Only the ladder counts them."""
    estimates: Mapping[str, SampleEstimate]
    draws: Mapping[str, SampleEstimate]
    """The share of all games, by cause."""
    curves: Mapping[str, Mapping[float, SampleEstimate]]
    openings: Sequence[Opening]
    ladder: Sequence[Rung]
    budgets: Sequence[Budget]
    """The engine's own budget comes first."""
    search: OpeningValues | None
    start: str
    """Where the games began, in words, if they were given openings that no player would choose."""

    def value_of(self, opening: str) -> Value | None:
        """What the search made of one of `openings`."""
        return (
            self.search.openings.get("" if opening == "start" else opening) if self.search else None
        )


def read_figures(plan: Plan, variant: Variant, folder: Path) -> Figures:
    self_play, *others = plan.matches(variant)
    rows = {match.folder: _read_all_games(match, folder) for match in others}
    played = _read_all_games(self_play, folder)
    forfeits = sum(
        row.reason is not Reason.RULES for part in (played, *rows.values()) for row in part
    )
    played = _without_forfeits(played)
    all_stats = list(map(GameStats.of, played))
    budgets = [_white_score_at_budget(self_play, played)]
    ladder: list[Rung] = []
    openings: list[Opening] = []
    if plan.openings.lines and OPENINGS not in plan.skip:
        openings = _score_listed_openings(self_play, played)
    for match in others:
        if match.part == LADDER:
            ladder.append(_rate_rung(match, rows[match.folder], ladder[-1] if ladder else None))
        elif match.part == SECOND_BUDGET:
            budgets.append(_white_score_at_budget(match, _without_forfeits(rows[match.folder])))
        else:
            openings = _score_first_moves(variant.game, _without_forfeits(rows[match.folder]))
    return Figures(
        variant.game,
        variant.engine,
        len(all_stats),
        _count_distinct(all_stats),
        forfeits,
        {"white_score": _score_across_budgets(budgets)}
        | _estimates_by_measure(all_stats)
        | _luck_and_good_moves(variant.game, played, read_guesswork(self_play, folder))
        | {"skill": ladder[-1].elo if ladder else NO_DATA},
        {
            cause: _estimate_over(all_stats, samples.share, partial(_is_drawn_by, cause))
            for cause in GAMES[variant.game.name].traits.draw_causes
        },
        _curves_over_the_game(all_stats),
        openings,
        ladder,
        budgets,
        read_opening_values(self_play, folder),
        _describe_start(self_play),
    )


def _describe_start(match: Match) -> str:
    openings, (game,) = match.settings.openings, match.settings.variants
    if openings.lines:
        return "the listed openings"
    if openings.random_turns:
        return counted(openings.random_turns, "random turn")
    return "balanced openings" if Schedule(match.settings).is_balanced(game) else ""


def _white_score_at_budget(match: Match, rows: Sequence[GameRow]) -> Budget:
    engine = match.settings.entrants[0].spec
    for tally in Tallies(rows).in_order():
        score = SampleEstimate.of(tally.white_score(), tally.distinct_games)
        return Budget(engine, tally.lines or None, score)
    return Budget(engine, None, NO_DATA)


def _score_across_budgets(budgets: Sequence[Budget]) -> SampleEstimate:
    """The first budget's score. Its interval also holds with the mean of both as its centre."""
    own = budgets[0].white_score
    scores = [each.white_score.value for each in budgets if each.white_score.n]
    shift = fmean(scores) - own.value if own.n else 0.0
    return replace(own, low=own.low + min(shift, 0), high=own.high + max(shift, 0)).as_share()


def _read_all_games(match: Match, folder: Path) -> list[GameRow]:
    rows = sorted(match.stored_games(folder), key=lambda row: row.game_id)
    if len(rows) < match.total:
        raise BadInput(f"the report in {folder} is unfinished; go on with `resume`")
    return rows


def _without_forfeits(rows: Iterable[GameRow]) -> list[GameRow]:
    return [row for row in rows if row.reason is Reason.RULES]


def _count_distinct(all_stats: Iterable[GameStats]) -> int:
    return len({stats.key for stats in all_stats})


def _is_drawn_by(cause: str, stats: GameStats) -> bool:
    return stats.winner is Winner.DRAW and stats.ending == cause


def _estimate_over(
    all_stats: Sequence[GameStats],
    estimate: Callable[[list[float], int], SampleEstimate],
    measure: Callable[[GameStats], float | None],
) -> SampleEstimate:
    """An estimate over the games that have the measure."""
    known = [(stats, value) for stats in all_stats if (value := measure(stats)) is not None]
    return estimate([value for _, value in known], _count_distinct(stats for stats, _ in known))


def _mean_count(values: list[float], distinct: int) -> SampleEstimate:
    return _with_count_interval(samples.mean(values, distinct))


def _with_count_interval(found: SampleEstimate) -> SampleEstimate:
    """The estimate with an interval that suits a count: never below 0, and never one point."""
    if math.isclose(found.low, found.high):  # By the rule of three, some games may yet differ.
        found = replace(found, low=found.value - 3 / found.n, high=found.value + 3 / found.n)
    return replace(found, low=max(found.low, 0.0))


def _estimates_by_measure(all_stats: Sequence[GameStats]) -> dict[str, SampleEstimate]:
    distinct = _count_distinct(all_stats)
    branching = samples.mean_per_turn((stats.choices for stats in all_stats), distinct)
    return {
        "draw_share": _estimate_over(all_stats, samples.share, lambda c: c.winner is Winner.DRAW),
        "turns": _estimate_over(all_stats, _mean_count, lambda c: c.turns),
        "branching": _with_count_interval(branching),
        "lead_changes": _estimate_over(all_stats, _mean_count, lambda c: c.lead_changes),
        "comebacks": _estimate_over(all_stats, samples.share, lambda c: c.trailer_won(0.5)),
        "decided_at": _estimate_over(all_stats, samples.share, lambda c: c.decided_at),
        "chaos": samples.share_of_turns((stats.chaos for stats in all_stats), distinct),
    }


def _luck_and_good_moves(
    game: Game, rows: Sequence[GameRow], judged: Mapping[int, Guesswork]
) -> dict[str, SampleEstimate]:
    if not GAMES[game.name].traits.judge:
        return {"luck": SampleEstimate(0.0, 0.0, 0.0, len(rows)), "good_moves": NO_DATA}
    rows = [row for row in rows if row.game_id in judged]
    distinct = len({row.fingerprint for row in rows})
    found = [judged[row.game_id] for row in rows]
    results = [row.winner.score for row in rows]
    # A game's count stands for all its turns, as in `branching`.
    counts = (
        [each.good_moves] * row.turns
        for row, each in zip(rows, found, strict=True)
        if each.good_moves
    )
    return {
        "luck": samples.share_of_variance([each.luck for each in found], results, distinct),
        "good_moves": _with_count_interval(samples.mean_per_turn(counts, distinct)),
    }


def _curves_over_the_game(all_stats: Sequence[GameStats]) -> dict[str, dict[float, SampleEstimate]]:
    def curve(
        places: Iterable[float],
        estimate: Callable[[list[float], int], SampleEstimate],
        measure: Callable[[float, GameStats], float | None],
    ) -> dict[float, SampleEstimate]:
        points = {at: _estimate_over(all_stats, estimate, partial(measure, at)) for at in places}
        return {at: point for at, point in points.items() if point.n}

    turns = range(1, max((stats.turns for stats in all_stats), default=0) + 1)
    return {
        "length": curve(turns, samples.share, lambda turn, c: c.turns >= turn),
        "branching": curve(
            turns,
            samples.mean,
            lambda turn, c: c.choices[int(turn) - 1] if turn <= c.turns else None,
        ),
        "comebacks": curve(PROGRESS, samples.share, lambda at, c: c.trailer_won(at)),
        "decided": curve(
            PROGRESS,
            samples.share,
            lambda at, c: None if (decided := c.decided_at) is None else decided <= at,
        ),
    }


def _score_opening(moves: str, same_as: Sequence[str], rows: Sequence[GameRow]) -> Opening:
    distinct = len({row.fingerprint for row in rows})
    by_reply = defaultdict(list)
    for row in rows:
        by_reply[opening_line(row, chosen_turns=1)].append(row.winner.score)
    score = samples.share_of_groups(
        ((sum(each), len(each)) for each in by_reply.values()), distinct
    )
    return Opening(moves, same_as, len(rows), score)


def _score_first_moves(game: Game, rows: Iterable[GameRow]) -> list[Opening]:
    by_move = defaultdict(list)
    for row in rows:
        by_move[row.moves.split()[0].partition("/")[0]].append(row)
    first_moves = GAMES[game.name].traits.first_moves(game)
    return [_score_opening(move, images, by_move[move]) for move, images in first_moves.items()]


def _score_listed_openings(match: Match, rows: Iterable[GameRow]) -> list[Opening]:
    schedule, lines = Schedule(match.settings), match.settings.openings.lines
    by_line = defaultdict(list)
    for row in rows:
        by_line[lines[schedule.fixture(row.game_id).round_index % len(lines)]].append(row)
    return [_score_opening(line or "start", (), games) for line, games in by_line.items()]


def _rate_rung(match: Match, rows: Sequence[GameRow], below: Rung | None) -> Rung:
    upper, lower = (entrant.name for entrant in match.settings.entrants)
    (tally,) = Tallies(rows).in_order()
    gain = SampleEstimate.of(pairing_figures(tally, upper, lower).elo, tally.distinct_games)
    results = tally.meetings[upper, lower]
    score = samples.score_estimate(gain, results.score or 0.0)
    if results.draws:  # They pull a score towards a half, so skill would rise whenever they fall.
        decisive = [count * results.weight for count in (results.losses, 0, results.wins)]
        gain = SampleEstimate.of(match_figures(decisive).elo, tally.distinct_games)
    return Rung(upper, lower, tally.games, score, gain, below.elo + gain if below else gain)
