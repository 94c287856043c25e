"""The endless analysis of the position on a page's board."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver.analysis.running import DEFAULT_TOP, RunningAnalysis
from solver.core.board_data import Draft
from solver.core.engine import Analysis, Candidate, Focus, Limit
from solver.core.game import Move, Position, Winner

from .jobs import Job
from .views import analysis_json, board_data

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.2, 1.0
"""Seconds between two messages. Drawing each one takes time from the engine."""
_ROUNDS = ((0.03, 0.4), (0.3, 2.0), (2.0, math.inf))
"""Seconds for finding ideas to finish a turn with, and then for comparing them."""


def watch(
    job: Job,
    running: RunningAnalysis,
    limit: Limit,
    position: Position,
    draft: Draft,
    next_turn: str | None,
) -> None:
    """Sends the page each new analysis. `next_turn` is searched and listed like the best turn."""
    if remainder := board_data(position.game).remainder(position, draft):
        values = _compare_finishes(job, running, limit, position, draft, remainder)
    elif len(position.movers) > 1:
        values = _search(job, running, position, limit, Focus(top=None))
    else:
        turns = (position.read_turn(next_turn),) if next_turn else ()
        values = _search(job, running, position, limit, Focus(DEFAULT_TOP, turns))
    for analysis in values:
        job.tell(analysis_json(analysis))
        if job.cancelled.wait(min(max(analysis.seconds, _SHORTEST_PAUSE), _LONGEST_PAUSE)):
            return


def _search(
    job: Job, running: RunningAnalysis, position: Position, limit: Limit, focus: Focus
) -> Iterator[Analysis]:
    running.start(position, limit=limit, focus=focus)
    job.stops_with(running.stop)
    return iter(running)


def _compare_finishes(
    job: Job,
    running: RunningAnalysis,
    limit: Limit,
    position: Position,
    draft: Draft,
    remainder: Position,
) -> Iterator[Analysis]:
    """Compares ways to finish a turn. `remainder` suggests them, and `position` scores them."""
    (side,) = position.movers
    for finding, comparing in _ROUNDS:
        *_, found = _search(job, running, remainder, _cap_time(limit, finding), Focus(DEFAULT_TOP))
        ideas = [each.move for each in found.candidates.get(side, ())]
        finishes = board_data(position.game).finishes(position, draft, ideas)
        focus = Focus(1, tuple({side: move} for move in finishes))
        for analysis in _search(job, running, position, _cap_time(limit, comparing), focus):
            # Only the search of the remainder has the stones that are placed on its board.
            yield replace(_among(analysis, finishes), heat=found.heat, ownership=found.ownership)


def _cap_time(limit: Limit, seconds: float) -> Limit:
    return replace(limit, time=min(limit.time or math.inf, seconds))


def _among(analysis: Analysis, moves: Sequence[Move]) -> Analysis:
    """The analysis as if the mover had only these moves."""
    (side,) = analysis.position.movers

    def worth(candidate: Candidate) -> float:
        return -1 if candidate.score is None else side.share(candidate.score)

    listed = {each.move: each for each in analysis.candidates.get(side, ())}
    ranked = sorted((listed.get(move, Candidate(move)) for move in moves), key=worth, reverse=True)
    best = ranked[0]
    # That these finishes all lose proves nothing of the others.
    is_proven = best.winner is Winner.of(side) or analysis.winner is Winner.of(side.other)
    return replace(
        analysis,
        best=best.move,
        score=best.score,
        winner=best.winner if is_proven else None,
        margin=best.margin,
        candidates={side: tuple(ranked[:DEFAULT_TOP])},
    )
