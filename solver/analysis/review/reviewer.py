"""Reviews a game, or judges one move."""

from __future__ import annotations

from dataclasses import replace

from solver.analysis.running import RunningAnalysis
from solver.core.engine import Focus
from solver.core.game import Move, Position, Side
from solver.core.levels import TOP_LEVEL
from solver.io.terminal import counted
from solver.records.record import Node, Record

from . import alternating, simultaneous, story
from .chances import Chances
from .searcher import GLANCE, Progress, Searcher, outlook_of, scored
from .skill import LevelSampler, common_level, given_away, skills_of
from .verdicts import INACCURACY, GameReview, Judgement, gain

DEFAULT_SECONDS = 0.25
"""For each turn."""

_RESERVE_A_TURN, _LEAST_RESERVE, _MAX_RESERVE = 1.6, 6, 40  # For second looks, in limits of a turn.
_ONE_MOVE_RESERVE = 2
_SEARCHES_SHARE = 0.85  # Of the work. The rest explains the faults.


class Reviewer:
    def __init__(self, running: RunningAnalysis, on_progress: Progress = lambda _: None) -> None:
        self._limit, self._on_progress = running.limit, on_progress
        self._searcher = Searcher(running, lambda share: on_progress(_SEARCHES_SHARE * share))
        self._sampler = LevelSampler(running.game)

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
        start, losses = record.positions[0], given_away(record)
        skills = skills_of(start.game, losses)
        chances = Chances(start.game, level or common_level(skills.values()))
        reserve = min(max(_RESERVE_A_TURN * len(record.turns), _LEAST_RESERVE), _MAX_RESERVE)
        judge = simultaneous.judge_turns if _is_simultaneous(start) else alternating.judge_turns
        turns, outlooks = judge(self._searcher, chances, record, reserve)
        for done, turn in enumerate(turns, start=1):
            turn[:] = [self._explained(each, chances) for each in turn]
            self._on_progress(1 - (1 - _SEARCHES_SHARE) * (1 - done / len(turns)))
        values = list(map(chances.of, outlooks, record.positions))
        method = self._described(method)
        review = GameReview(record, turns, outlooks, values, chances.level, method, losses, skills)
        review.loser = story.loser_of(review)
        review.turning_point = story.turning_point(review)
        review.lessons = story.lessons_of(review, learner)
        if review.loser and _is_simultaneous(start):
            simultaneous.weigh_guesses(self._searcher, review, review.loser)
        return review

    def judge(
        self, position: Position, side: Side, move: Move, level: float, rival: Move | None = None
    ) -> Judgement:
        """One move that somebody tries, beside a good `rival` if one is known. A secret move is
        judged without its reply."""
        searcher, chances = self._searcher, Chances(position.game, level)
        if _is_simultaneous(position):
            (judgement,) = simultaneous.judge_moves(searcher, chances, position, {side: move})
        else:
            record = Record(Node.leading_to(position.after({side: move}), position))
            turns, _ = alternating.judge_turns(searcher, chances, record, _ONE_MOVE_RESERVE, rival)
            judgement = turns[0][0]
        return self._explained(judgement, chances)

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
        focus = Focus(1, ({side: move}, {side: fault.move}))
        glance = self._searcher.search(position, GLANCE, focus)
        value = chances.of(outlook_of(glance), position)
        found = {each.move: chances.of(each, position) for each in scored(glance, side)}
        own = found.get(move, value)
        over_fault = gain(side, own, found.get(fault.move, own))
        return max(gain(side, value, own), fault.loss - over_fault)

    def _described(self, engine: str) -> str:
        limits = [f"{self._limit.time:g} s"] if self._limit.time else []
        limits += [counted(self._limit.nodes, "node")] if self._limit.nodes else []
        return ", ".join(filter(None, [engine, f"{' or '.join(limits)} a turn"]))


def _is_simultaneous(position: Position) -> bool:
    return len(position.movers) > 1
