"""`auto:model=none`: the horizon search with a count of tanks in place of the learned value.

It is level 6 of play, and the levels are a fixed scale, so its moves must not change.
"""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.game import Position, Side, Winner

from ..notation import Slot, write_slot
from ..rules import Complexity, ComplexityPosition, complexity_position
from .greedy import against_random
from .horizon import Equilibrium, Task, horizons_up_to
from .payoffs import MATERIAL, Payoffs
from .regret import RegretEngine
from .strategies import SIDES, SearchContext, likeliest, named, only_for

_TANK = 0.07  # A tank ahead is worth little: the next insertion may undo it.
_AGAINST_RANDOM = 0.01  # The weight of a move's score against a random opponent.
_VARIETY = 0.0005  # The most that chance adds to a move, so that games differ.
_LEAST_GROWTH = 20  # The next horizon hardly ever takes less than this many times as long.
_FEWEST_REPLIES, _MAX_REPLIES = 2, 24
_STEPS_PER_SECOND = 1e6  # Last turns times list length, that scoring the replies may count on.


class TankCountEngine(RegretEngine):
    def __init__(
        self, game: Complexity, memory: int, threads: int, punish: int, contempt: int
    ) -> None:
        super().__init__(game, memory, threads, horizon=None)
        self._punishing = punish / (100 - punish)
        self._payoffs = Payoffs(draw=0.5 - contempt / 100, tank=_TANK)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        if focus != PLAY:
            return super().search(position, side, limit, control, focus)
        context = SearchContext.of(position, side, limit, control)
        return self._play(complexity_position(position), side, context, limit.depth)

    def _first_moves(
        self, position: ComplexityPosition, side: Side, focus: Focus
    ) -> Sequence[Slot]:
        return [likeliest(scores) for scores in against_random(position, MATERIAL)]

    def _play(
        self,
        position: ComplexityPosition,
        side: Side,
        context: SearchContext,
        deepest: int | None,
    ) -> Analysis:
        means = against_random(position, self._payoffs, side)
        first = [likeliest(scores) for scores in means]
        leaning = {
            slot: _AGAINST_RANDOM * mean + _VARIETY * self._random[side].random()
            for slot, mean in means[SIDES.index(side)].items()
        }
        replies = self._one_turn_replies(position, side, context)
        bonus: dict[Slot, float] | None = leaning
        chosen = None
        for horizon in horizons_up_to(deepest, position.turns_left):
            # Scoring every move against all the replies costs more than solving, so it lags.
            if replies and horizon != 3:
                lagging = self._task(position, side, horizon - (horizon > 3))
                bonus = self._punished(leaning, lagging, side, replies, context)
            if bonus is None:
                break
            task = replace(self._task(position, side, horizon), first=first)
            if (deeper := self._solve_leaning(task, side, bonus, context)) is None:
                break
            solved, first = deeper, deeper.likeliest_moves
            context.control.report(partial(_so_far, position, side, solved, context), True)
            # Once every move loses, the last horizon's choice is the one that holds out longest.
            if chosen is None or solved.forced_win is not Winner.of(side.other):
                chosen = solved
            too_slow = horizon > 1 and context.elapsed * _LEAST_GROWTH > context.seconds
            if solved.forced_win or (too_slow and not (context.nodes or deepest)):
                break
        assert chosen
        move = self._sample(chosen.strategies[SIDES.index(side)], side)
        return replace(
            _so_far(position, side, solved, context), best=move, strategies=named(chosen.strategies)
        )

    def _task(self, position: ComplexityPosition, side: Side, horizon: int) -> Task:
        return Task(position.lists, horizon, self._payoffs.table(position, horizon, side))

    def _one_turn_replies(
        self, position: ComplexityPosition, side: Side, context: SearchContext
    ) -> list[Slot]:
        """An even sample of a one-turn opponent's moves, as large as the limits can score."""
        if not self._punishing:
            return []
        subgames = min(
            context.seconds * _STEPS_PER_SECOND / (position.turn + 1),
            (context.nodes or math.inf) / 2,
        )
        count = int(min(max(subgames / (7 * position.turn + 8), _FEWEST_REPLIES), _MAX_REPLIES))
        odds = position.game.native.one_turn_strategy(
            position.lists, MATERIAL.table(position, 1), SIDES.index(side.other)
        )
        slots, totals = list(odds), list(accumulate(odds.values()))
        offset = self._random[side].random()
        return [slots[bisect(totals[:-1], (index + offset) / count)] for index in range(count)]

    def _punished(
        self,
        leaning: dict[Slot, float],
        task: Task,
        side: Side,
        replies: list[Slot],
        context: SearchContext,
    ) -> dict[Slot, float] | None:
        """`leaning`, plus what each move earns against the replies. None if that takes too long."""
        task = replace(task, fixed=only_for(side.other, replies, []), explained=True)
        if (scored := self._horizons.solve(task, context)) is None:
            return None
        intervals = scored.move_intervals[SIDES.index(side)]
        return {
            slot: lean + self._punishing * side.share(intervals[slot][0])
            for slot, lean in leaning.items()
        }

    def _solve_leaning(
        self, task: Task, side: Side, bonus: dict[Slot, float], context: SearchContext
    ) -> Equilibrium | None:
        solved = self._horizons.solve(replace(task, bonus=only_for(side, bonus, {})), context)
        if solved and not solved.forced_win and 1 in map(side.share, (solved.lower, solved.upper)):
            # There may be a forced win, and the bonus must not cost it.
            plain = self._horizons.solve(task, context)
            return plain if plain and plain.forced_win else solved
        return solved


def _so_far(
    position: ComplexityPosition, side: Side, solved: Equilibrium, context: SearchContext
) -> Analysis:
    move, nodes = write_slot(solved.likeliest_moves[SIDES.index(side)]), context.nodes_used
    winner, seconds = solved.forced_win, context.elapsed
    return Analysis(position, move, solved.score, winner, nodes, seconds, depth=solved.horizon)
