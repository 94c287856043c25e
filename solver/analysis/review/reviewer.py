"""Reviews a game, or judges one move."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from solver.analysis.running import RunningAnalysis
from solver.core.engine import Focus
from solver.core.game import Move, Position, Side
from solver.core.levels import TOP_LEVEL
from solver.io.terminal import counted
from solver.records.record import Record

from . import simultaneous, story
from .alternating import Line
from .chances import Chances
from .sampling import LevelSampler
from .searcher import GLANCE, Searcher, Stopped, outlook_of, scored
from .skill import common_level, estimate_skill, given_away, samples_of
from .verdicts import INACCURACY, GameReview, Judgement, gain

__all__ = ["DEFAULT_SECONDS", "Reviewer", "Stopped"]

DEFAULT_SECONDS = 0.25
"""For each turn."""

_RESERVE_A_TURN, _LEAST_RESERVE, _MAX_RESERVE = 1.6, 6, 40  # For second looks, in limits of a turn.
_RESERVE_FOR_ONE_MOVE = 2
_SEARCHES_SHARE = 0.85  # Of the work. The rest explains the faults.


class Reviewer:
    def __init__(
        self, running: RunningAnalysis, on_progress: Callable[[float], object] = lambda share: None
    ) -> None:
        """`on_progress` hears what share of a review is done."""
        self._limit, self._on_progress = running.limit, on_progress
        self._searcher, self._sampler = Searcher(running), LevelSampler(running.game)

    def stop(self) -> None:
        """From any thread. The call under way, and any later one, raises `Stopped`."""
        self._searcher.stop()

    def review(
        self,
        record: Record,
        method: str = "",
        level: float | None = None,
        learner: Side | None = None,
    ) -> GameReview:
        """`method` names the engine. Without `level`, the game's moves suggest one. With a
        `learner`, the lessons are that side's alone."""
        searcher, positions, opening = self._searcher, record.positions, record.opening_turns
        losses = given_away(record)
        skills = {side: estimate_skill([each]) for side, each in samples_of(record, losses).items()}
        chances = Chances(positions[0].game, level or common_level(skills.values()))

        def on_progress(share: float) -> None:
            self._on_progress(_SEARCHES_SHARE * share)

        reserve = min(max(_RESERVE_A_TURN * len(record.turns), _LEAST_RESERVE), _MAX_RESERVE)
        turns, outlooks = (
            simultaneous.judge_turns(searcher, chances, positions, opening, reserve, on_progress)
            if _is_simultaneous(positions[0])
            else Line(searcher, chances, positions, opening).judge(reserve, on_progress)
        )
        for done, turn in enumerate(turns, start=1):
            turn[:] = [self._explained(each, chances) for each in turn]
            self._on_progress(1 - (1 - _SEARCHES_SHARE) * (1 - done / len(turns)))
        values = list(map(chances.of, outlooks, positions))
        method = self._described(method)
        review = GameReview(record, turns, outlooks, values, chances.level, method, losses, skills)
        review = self._with_turning_point(replace(review, loser=story.loser_of(review)))
        own = [each for each in review.judgements if learner in (None, each.side)]
        return replace(review, lessons=story.lessons_of(review, own))

    def judge(
        self, position: Position, side: Side, move: Move, level: float, rival: Move | None = None
    ) -> Judgement:
        """One move that somebody tries, beside a good `rival` if one is known. A secret move is
        judged without its reply."""
        searcher, chances = self._searcher, Chances(position.game, level)
        if _is_simultaneous(position):
            (judgement,) = simultaneous.judge_moves(searcher, chances, position, {side: move})
        else:
            line = Line(searcher, chances, [position, position.after({side: move})])
            ((judgement,),), _ = line.judge(_RESERVE_FOR_ONE_MOVE, lambda share: None, rival)
        return self._explained(judgement, chances)

    def _with_turning_point(self, review: GameReview) -> GameReview:
        """A sound move that lost the game, there or in the last turn, gets the odds of that."""
        if (loser := review.loser) is None:
            return review
        point, end = story.turning_point(review, loser), review.record.positions[-1]
        telling = [point, *(review.chosen_by(loser)[-1:] if end.winner else [])]

        def weighed(move: Judgement) -> Judgement:
            is_guess = _is_simultaneous(move.position) and not (move.is_fault or move.was_lost)
            if not (is_guess and any(move is each for each in telling)):
                return move
            met = review.record.moves(move.number - 1)[move.side.other]
            odds = simultaneous.guess_odds(self._searcher, move, met, review.outlooks[move.number])
            return replace(move, guess_odds=odds)

        review = replace(review, turns=[list(map(weighed, turn)) for turn in review.turns])
        return replace(review, turning_point=story.turning_point(review, loser))

    def _explained(self, judgement: Judgement, chances: Chances) -> Judgement:
        """Gives a fault the level that avoids it, and the searches that its reasons read."""
        self._searcher.check()
        fault = judgement if judgement.is_fault else judgement.by_best_play
        if not fault.is_fault:
            return judgement
        position, side, comparison = fault.position, fault.side, judgement.comparison
        if fault.advice not in comparison.after and not _is_simultaneous(position):
            glance = self._searcher.search(position.after({side: fault.advice}), GLANCE)
            comparison = replace(comparison, after={**comparison.after, fault.advice: glance})
        scale = chances if fault is judgement else Chances(position.game, TOP_LEVEL)
        # A glance is too rough to tell a small loss from none, so a much smaller loss will do.
        tolerance = max(min(INACCURACY, fault.loss / 2), fault.loss / 3)

        def avoids_it(move: Move) -> bool:
            if move in (fault.move, fault.advice):
                return move == fault.advice
            return self._loss_at_a_glance(fault, move, scale) < tolerance

        # The level above the quick ones searches much as a review does.
        beyond = self._sampler.highest + 1 if fault.sure else None
        found_at = self._sampler.lowest_level(position, side, avoids_it) or beyond
        return replace(judgement, comparison=comparison, found_at=found_at)

    def _loss_at_a_glance(self, fault: Judgement, move: Move, chances: Chances) -> float:
        position, side = fault.position, fault.side
        if not _is_simultaneous(position):
            after = position.after({side: move})
            outlook = outlook_of(self._searcher.search(after, GLANCE))
            return gain(side, fault.before, chances.of(outlook, after))
        if move in fault.comparison.analysis.strategies.get(side, {}):
            return 0
        # A glance may miss what the full search saw, so the move must also beat the fault in it.
        glance = self._searcher.search(
            position, GLANCE, Focus(1, ({side: move}, {side: fault.move}))
        )
        value = chances.of(outlook_of(glance), position)
        losses = {
            each.move: gain(side, value, chances.of(each, position))
            for each in scored(glance, side)
        }
        own = losses.get(move, 0)
        return max(own, fault.loss + own - losses.get(fault.move, own))

    def _described(self, engine: str) -> str:
        limits = [f"{self._limit.time:g} s"] if self._limit.time else []
        limits += [counted(self._limit.nodes, "node")] if self._limit.nodes else []
        return ", ".join(filter(None, [engine, f"{' or '.join(limits)} a turn"]))


def _is_simultaneous(position: Position) -> bool:
    return len(position.movers) > 1
