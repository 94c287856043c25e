"""The search with the learned value: its estimate of the whole game, and a mix for each side."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from solver.core.threads import run_workers
from solver.core.tuning import parameter

from ..model import Model
from ..native import native_module
from ..native.constants import MAX_DEPTH
from ..notation import Lists, Slot
from ..rules import Complexity
from .strategies import SearchContext, Strategy

if TYPE_CHECKING:
    from ..native._native import ValueSolver

SPREAD = parameter("spread", 0.012, 0.001, 1, "What a side pays for being predictable")
OPTIMISM = parameter("optimism", 1.2, 0, 10, "Standard errors that a guess may be too low by")


@dataclass(frozen=True)
class ValueTask:
    """One search. Pairs are White's, then Black's."""

    lists: Lists
    spread: float = SPREAD.default
    optimism: float = OPTIMISM.default
    draw: float = 0.5
    """White's payoff for a draw in this turn."""
    lean: Sequence[float] = (0.0, 0.0)
    """The weight that a side gives to a move's rough score against a random one."""
    forced: Sequence[Strategy] = ({}, {})
    """Odds that a side is taken to play, whatever they score. It chooses the rest freely."""
    listed: Sequence[Sequence[Slot]] = ((), ())
    """Moves to search as deeply as those that are played."""


def depth_for(context: SearchContext, horizon: int | None) -> int:
    """The value itself looks a turn ahead. Depth 3 takes minutes, so a horizon alone buys 2."""
    if horizon is None:
        return MAX_DEPTH
    return min(max(horizon - 1, 1), MAX_DEPTH if context.is_limited else 2)


class ValueSearch:
    """`start`, and then as many of the `steps` as there is time for. It can be read after each."""

    def __init__(self, game: Complexity, model: Model, memory: int, threads: int) -> None:
        self.network = model.network(game)
        self._solver: ValueSolver = native_module().ValueSolver(self.network, memory, threads)

    def start(self, task: ValueTask, context: SearchContext) -> None:
        """Solves the next turn. If a limit is reached, guesses stand in for what is left."""
        self._solver.start(task, context.control, context.seconds_left, context.nodes_left)
        self.depth = 1

    def widen(self, context: SearchContext) -> None:
        """Evaluates the poor moves in full too. That seldom changes the strategies."""
        if not context.spent:
            self._solver.set_limits(context.control, context.seconds_left, context.nodes_left)
            self._solver.widen()

    def steps(self, context: SearchContext, depth: int = MAX_DEPTH) -> Iterator[None]:
        """Looks up to `depth` turns ahead where it matters most, until a limit is reached."""
        solver = self._solver
        solver.set_limits(context.control, context.seconds_left, context.nodes_left)
        while not context.spent and (threads := solver.plan(depth)):
            run_workers(threads, solver.work, context.control.stop)
            solver.update()
            self.depth = max(self.depth, solver.depth())
            yield

    @property
    def estimate(self) -> float:
        return _within_bounds(self._solver.value())

    def strategy(self, side: int) -> dict[Slot, float]:
        odds = self._solver.strategy(side)
        total = sum(odds.values())
        return {slot: each / total for slot, each in odds.items()}

    def move_estimates(self, side: int) -> Mapping[Slot, float]:
        """White's, for each move of `side` against the opponent's strategy."""
        return {slot: _within_bounds(each) for slot, each in self._solver.scores(side).items()}


def _within_bounds(score: float) -> float:
    return min(max(score, 0.0), 1.0)
