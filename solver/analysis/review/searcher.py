"""The searches of a review. Their effort is counted in limits of one turn."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from solver.analysis.running import RunningAnalysis
from solver.core.engine import Analysis, Candidate, Focus, Limit
from solver.core.errors import BadInput, Failure
from solver.core.game import Position, Side

from .verdicts import Outlook, score_of

Progress = Callable[[float], object]
"""Hears what share of the work is done."""
GLANCE = 0.08
"""The effort of a short search."""


class Stopped(Failure):
    """The review was told to stop."""


class Searcher:
    def __init__(self, running: RunningAnalysis, on_progress: Progress = lambda _: None) -> None:
        self._running, self.report_progress = running, on_progress
        self._stopped = False
        self.spent = 0.0
        """A search that ends early, as with a proof, counts only as far as it went."""

    def stop(self) -> None:
        self._stopped = True
        self._running.stop()

    def check(self) -> None:
        if self._stopped:
            raise Stopped("the review was stopped")

    def search(self, position: Position, effort: float = 1, focus: Focus | None = None) -> Analysis:
        whole = self._running.limit
        time, nodes = whole.time, whole.nodes
        limit = Limit(time and time * effort, nodes and math.ceil(nodes * effort), whole.depth)
        focus = replace(focus or Focus(2), broad=True)
        self._running.start(position, limit=limit, focus=focus, live=False)
        if self._stopped:  # It may have come between two searches.
            self._running.stop()
        analysis = self._running.result()
        self.check()
        used = max(
            analysis.seconds / (time or math.inf), (analysis.nodes or 0) / (nodes or math.inf)
        )
        self.spent += min(used, effort)
        return for_the_whole_game(analysis)


def for_the_whole_game(analysis: Analysis) -> Analysis:
    """An engine that certifies only the next turns may also estimate the rest."""
    if analysis.estimate is None or analysis.winner:
        return analysis
    candidates = {
        side: tuple(
            each if each.estimate is None else replace(each, score=each.estimate) for each in listed
        )
        for side, listed in analysis.candidates.items()
    }
    return replace(analysis, score=analysis.estimate, candidates=candidates)


def scored(analysis: Analysis, side: Side) -> list[Candidate]:
    return [each for each in analysis.candidates.get(side, ()) if each.score is not None]


def outlook_of(analysis: Analysis) -> Outlook:
    movers = analysis.position.movers
    listed = analysis.candidates.get(movers[0], ()) if len(movers) == 1 else ()
    if analysis.score is None:
        # Once every move that it tried is proven lost, an engine chooses one that it never scored.
        if lost := next((each for each in listed if each.winner), None):
            return Outlook(score_of(lost), margin=analysis.margin)
        raise no_scores()
    line = listed[0].line if listed else ()
    return Outlook(analysis.score, analysis.winner, line, analysis.margin)


def no_scores() -> BadInput:
    return BadInput(
        "the engine does not score moves within this limit, so it cannot review; "
        "use `engine` auto, or a larger `time` or `nodes`"
    )
