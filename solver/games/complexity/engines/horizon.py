"""The game cut at a horizon, solved by the C search."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from solver.core.errors import Failure
from solver.core.game import Side, Winner
from solver.core.threads import run_workers

from ..native import native_module
from ..notation import Lists, Slot
from ..rules import Complexity, ComplexityPosition
from .strategies import SIDES, SearchContext, Strategy, likeliest

if TYPE_CHECKING:
    from ..native._native import HorizonSolver

_RECORDS_PER_SECOND = 4e6  # More than any search fills.
_RECORDS_PER_TURN = 64  # How the subgames of a search multiply with each turn of its horizon.


@dataclass(frozen=True)
class Task:
    """One search. Pairs are White's, then Black's."""

    lists: Lists
    horizon: int = 1
    payoffs: bytes = b""
    first: Sequence[Slot] = ()
    """The moves to try first. They are kept unless something is better."""
    explained: bool = False
    """Whether to find the chance of an open game, and score the `top` and `listed` moves."""
    top: int = 0
    listed: Sequence[Sequence[Slot]] = ((), ())
    given: Sequence[Strategy] = ({}, {})
    """If both sides have a strategy here, nothing is solved: the answer is about these."""
    table_records: int = 0


@dataclass(frozen=True)
class Equilibrium:
    horizon: int
    strategies: Sequence[Strategy]
    lower: float
    """What White's strategy guarantees."""
    upper: float
    """What Black's strategy holds White to."""
    move_intervals: Sequence[Mapping[Slot, tuple[float, float]]]
    """For an explained task, bounds on White's score with a move against the other's strategy."""
    open_at_horizon: float

    @property
    def score(self) -> float:
        return (self.lower + self.upper) / 2

    @property
    def forced_win(self) -> Winner | None:
        """Bounds are rounded outwards, so only a win on every line reaches 0 or 1."""
        return Winner.WHITE if self.lower == 1 else Winner.BLACK if self.upper == 0 else None

    @property
    def likeliest_moves(self) -> list[Slot]:
        return [likeliest(strategy) for strategy in self.strategies]

    def move_scores(self, position: ComplexityPosition, side: Side) -> dict[Slot, float]:
        """Moves that cannot be told from the value get the value, so that rounding ranks none."""
        intervals = self.move_intervals[SIDES.index(side)]
        scores = {}
        for slot in position.slots(side):
            if slot in intervals:
                lower, upper = intervals[slot]
                as_good = lower <= self.upper and upper >= self.lower
                scores[slot] = self.score if as_good else (lower + upper) / 2
        return scores


def horizons_up_to(deepest: int | None, turns_left: int) -> range:
    return range(1, min(deepest or turns_left, turns_left) + 1)


class Horizons:
    def __init__(self, game: Complexity, memory: int, threads: int) -> None:
        try:
            self._solver: HorizonSolver = native_module().HorizonSolver(
                game.native, memory, threads
            )
        except MemoryError:
            raise Failure(f"cannot reserve {memory >> 20:,} MiB; lower memory=") from None

    def solve(self, task: Task, context: SearchContext) -> Equilibrium | None:
        """The task's equilibrium, or None if a limit came first. Horizon 1 is always solved."""
        if task.horizon > 1 and context.spent:
            return None
        solver = self._solver
        useful = 8 * (len(task.lists[0]) + 4) * _RECORDS_PER_TURN ** (task.horizon - 1)
        records = min(useful, context.seconds * _RECORDS_PER_SECOND, 2**40)
        task = replace(task, table_records=int(records))
        threads = solver.prepare(task, context.control, context.seconds_left, context.nodes_left)
        run_workers(threads, solver.work, context.control.stop)
        if not solver.finished:
            return None
        return Equilibrium(
            task.horizon,
            [solver.strategy(side) for side in (0, 1)],
            *solver.interval(),
            [solver.move_intervals(side) if task.explained else {} for side in (0, 1)],
            solver.open_at_horizon(),
        )
