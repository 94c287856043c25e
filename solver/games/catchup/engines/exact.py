"""The exact search, run in pieces so that it can take turns with another search."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from solver.core.threads import run_workers

from ..native import native_module
from ..rules import Catchup
from ..states import UNKNOWN, State, count_turns
from .budget import Budget
from .root import Proofs, Root

if TYPE_CHECKING:
    from ..native._native import Endgame, Net

POSITIONS_PER_SIMULATION = 16  # What the exact search gets through in the time of one.
# These are in its own positions.
_FIRST_EFFORT, _LONG_EFFORT = 1000, 4_000_000
_WORTH_THREADS = 20_000
_POSITIONS_PER_STORED_PROOF = 10
_GROWTH_BETWEEN_CHECKS = 20_000
_EFFORT_FOR_A_LINE = 300
# Each thread has caches of its own, so the memory caps their number.
_BYTES_PER_THREAD, _THREADS_IN_ANY_MEMORY = 5 << 20, 4


class Solution(NamedTuple):
    proof: int = UNKNOWN
    winning_turn: int = 0
    turns_refuted: int = 0
    zone: int = 0


class ExactSearch:
    """Its efforts are in the budget's nodes, each of which is `per_node` of its positions."""

    def __init__(
        self, game: Catchup, threads: int, memory: int, per_node: int = 1, guide: Net | None = None
    ) -> None:
        self._game, self.per_node, self._growing = game, per_node, Lock()
        threads = min(threads, max(memory // (2 * _BYTES_PER_THREAD), _THREADS_IN_ANY_MEMORY))
        self.endgame: Endgame = native_module(game.size).Endgame(
            game.board, threads, memory, guide, per_node
        )

    def next_effort(self, spent: int) -> int:
        """For the next piece of a proof. A piece first finds its way back to where the last one
        stopped, so they must keep growing; but they stay short enough to report between them."""
        longest = max(_LONG_EFFORT // self.per_node, spent // 32)
        return max(_FIRST_EFFORT // self.per_node, min(spent // 2, longest))

    def solve(self, budget: Budget, state: State, effort: int, hint: int = 0) -> Solution:
        if not state[2]:
            return Solution(self._game.board.decided(state))
        positions = effort * self.per_node
        self.make_room(budget, positions)
        threads = self.endgame.threads if positions >= _WORTH_THREADS else 1
        step, solutions = budget.step(), [Solution()] * threads

        def work(thread: int) -> None:
            found = self.endgame.solve(thread, state, hint, step, positions // threads, threads > 1)
            solutions[thread] = Solution(*found)

        run_workers(threads, work, budget.control.stop)
        return max(solutions, key=lambda found: (found.proof != UNKNOWN, found.turns_refuted))

    def solve_on(
        self, thread: int, budget: Budget, state: State, effort: int, hint: int = 0
    ) -> Solution:
        """The other threads may be solving other positions, with the same table."""
        self.make_room(budget, positions := effort * self.per_node)
        return Solution(*self.endgame.solve(thread, state, hint, budget.step(), positions, False))

    def prove(self, budget: Budget, state: State, effort: int) -> int:
        return self.solve(budget, state, effort).proof

    def make_room(self, budget: Budget, positions: int = 0) -> None:
        expected = positions // _POSITIONS_PER_STORED_PROOF
        with self._growing:
            while budget.going and self.endgame.grow(expected, _GROWTH_BETWEEN_CHECKS):
                pass

    def hardest_to_answer(
        self, budget: Budget, root: Root, turns: Iterable[int], nodes: int
    ) -> int:
        """Of the lost `turns` that `nodes` suffice for, the first with the least share of winning
        replies. No stones if they suffice for none."""
        last_position = self.endgame.nodes + nodes * self.per_node
        hardest, least_share = 0, Fraction(1)
        for turn in turns:
            if not budget.going or (left := last_position - self.endgame.nodes) <= 0:
                break
            self.make_room(budget)
            state = root.after(turn)
            replies = count_turns(self._game, state)
            too_many = math.ceil(least_share * replies)
            wins = self.endgame.count_winning_turns(state, too_many, budget.step(), left)
            if wins is None:
                break
            if wins < too_many:
                hardest, least_share = turn, Fraction(wins, replies)
        return hardest

    def winning_turn_or(self, budget: Budget, state: State, guess: int) -> int:
        """For a proven position's line: a winning turn if a glance finds one, or else `guess`."""
        effort = _EFFORT_FOR_A_LINE // self.per_node
        return (budget.going and self.solve(budget, state, effort, guess).winning_turn) or guess


def prove_turns(
    prove: Callable[[Budget, State, int], int],
    budget: Budget,
    root: Root,
    proofs: Proofs,
    turns: Sequence[int],
    first_effort: int,
    report: Callable[[str], object],
    nodes: float = math.inf,
) -> None:
    """Proves the turns, the cheapest first, until about so many `nodes` are spent."""
    last_node, effort = budget.nodes + nodes, first_effort
    while turns := [turn for turn in turns if not proofs.of(turn)]:
        for turn in turns:
            if not budget.going or budget.nodes >= last_node:
                return
            report(f"proving: {len(turns):,} turns to go")
            if not proofs.of(turn):
                allowed = int(min(effort, last_node - budget.nodes + 1))
                proofs.add_turn(turn, -prove(budget, root.after(turn), allowed))
        effort *= 2
