"""Reviews a game, or judges one move: by best play first, and then between players of a level."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

from solver.analysis.running import RunningAnalysis
from solver.core.game import Move, Position, Side
from solver.io.terminal import counted
from solver.records.record import Record

from . import simultaneous
from .alternating import Line
from .lessons import deciding_turn, lessons_of, loser_of
from .level_model import DEFAULT_LEVEL, LevelModel
from .practical import at_level
from .searcher import Searcher, Stopped
from .verdicts import GameReview, Judgement, Outlook

__all__ = ["DEFAULT_SECONDS", "Reviewer", "Stopped"]

DEFAULT_SECONDS = 0.25
"""For each turn."""

_RESERVE_A_TURN, _LEAST_RESERVE, _MAX_RESERVE = 2, 6, 50  # For second looks, in limits of a turn.
_RESERVE_FOR_ONE_MOVE = 2
_BEST_PLAYS_SHARE = 0.8  # Of the work.


class Reviewer:
    def __init__(
        self, running: RunningAnalysis, on_progress: Callable[[float], object] = lambda share: None
    ) -> None:
        """`on_progress` hears what share of a review is done."""
        self._limit, self._on_progress = running.limit, on_progress
        self._searcher = Searcher(running)
        self.model = LevelModel(running.game)

    def stop(self) -> None:
        """From any thread. The call under way, and any later one, raises `Stopped`."""
        self._searcher.stop()

    def review(
        self,
        record: Record,
        method: str = "",
        level: int | None = None,
        learner: Side | None = None,
    ) -> GameReview:
        """`method` names the engine. Without `level`, the game's moves suggest one. With a
        `learner`, the lessons are that side's alone."""
        turns, outlooks = self._by_best_play(record)
        levels = {side: self._level_of(side, turns) for side in Side}
        if level is None:
            level = int(fmean([each for each in levels.values() if each] or [DEFAULT_LEVEL]) + 0.5)
        for index, turn in enumerate(turns):
            self._searcher.check()
            turn[:] = [at_level(self._searcher, self.model, each, level) for each in turn]
            self._on_progress(1 - (1 - _BEST_PLAYS_SHARE) * (1 - (index + 1) / len(turns)))
        if level in self.model.levels:
            outlooks = [
                replace(outlook, at_level=self.model.chance(position, level))
                for outlook, position in zip(outlooks, record.positions, strict=True)
            ]
        loser, decided_at, guess = loser_of(record), None, None
        if loser:
            decided_at = deciding_turn(turns, outlooks, loser)
            if _is_simultaneous(record.positions[0]):
                guess = simultaneous.deciding_guess(self._searcher, turns, outlooks, loser)
        own = [each for turn in turns for each in turn if learner in (None, each.side)]
        lessons, method = lessons_of(own, loser, decided_at), self._described(method)
        return GameReview(
            record, turns, outlooks, method, level, levels, lessons, decided_at, guess
        )

    def judge(self, position: Position, side: Side, move: Move, level: int) -> Judgement:
        """One move that somebody tries. A secret move is judged without its reply."""
        if _is_simultaneous(position):
            (judgement,) = simultaneous.judge_moves(self._searcher, position, {side: move})
        else:
            line = Line(self._searcher, [position, position.after({side: move})])
            ((judgement,),), _ = line.judge(_RESERVE_FOR_ONE_MOVE, lambda share: None)
        return at_level(self._searcher, self.model, judgement, level)

    def _by_best_play(self, record: Record) -> tuple[list[list[Judgement]], list[Outlook]]:
        def on_progress(share: float) -> None:
            self._on_progress(_BEST_PLAYS_SHARE * share)

        reserve = min(max(_RESERVE_A_TURN * len(record.turns), _LEAST_RESERVE), _MAX_RESERVE)
        positions, opening = record.positions, record.opening_turns
        if _is_simultaneous(positions[0]):
            return simultaneous.judge_turns(
                self._searcher, positions, opening, reserve, on_progress
            )
        return Line(self._searcher, positions, opening).judge(reserve, on_progress)

    def _level_of(self, side: Side, turns: Sequence[Sequence[Judgement]]) -> float | None:
        self._searcher.check()
        own = [each for turn in turns for each in turn if each.side is side and not each.is_opening]
        return self.model.level_of(side, ((each.position, each.move) for each in own))

    def _described(self, engine: str) -> str:
        limits = [f"{self._limit.time:g} s"] if self._limit.time else []
        limits += [counted(self._limit.nodes, "node")] if self._limit.nodes else []
        return ", ".join(filter(None, [engine, f"{' or '.join(limits)} a turn"]))


def _is_simultaneous(position: Position) -> bool:
    return len(position.movers) > 1
