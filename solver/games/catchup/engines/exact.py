"""The exact search, run in pieces so that it can take turns with another search."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from solver.core.engine import Control
from solver.core.threads import run_workers

from ..native import native_module
from ..rules import Catchup
from .context import UNKNOWN, SearchContext

if TYPE_CHECKING:
    from ..native._native import Endgame, Net, State

FIRST_EFFORT = 1000
_WORTH_THREADS = 20_000
_LONG_EFFORT = 4_000_000  # A second or so.
_NODES_PER_STORED_PROOF = 10
_GROWTH_BETWEEN_CHECKS = 20_000
_EFFORT_FOR_A_LINE = 300


class Solution(NamedTuple):
    proof: int = UNKNOWN
    winning_turn: int = 0
    turns_refuted: int = 0


def typical_proof_nodes(empties: int) -> float:
    """The rough cost of proving a balanced position."""
    return 8000 * 1.85 ** (empties - 20)


def next_effort(spent: int) -> int:
    """Nodes for the next piece. A piece first finds its way back to where the last one stopped, so
    they must keep growing; but they stay short enough to report progress between them."""
    return max(FIRST_EFFORT, min(spent // 2, max(_LONG_EFFORT, spent // 32)))


class ExactSearch:
    def __init__(
        self, game: Catchup, threads: int, memory: int, counted: bool, guide: Net | None = None
    ) -> None:
        """`counted` says whether its positions are the engine's nodes."""
        self._native = native_module(game.size)
        self._counted = counted
        self.endgame: Endgame = self._native.Endgame(game.board, threads, memory, guide)

    def solve(self, context: SearchContext, state: State, effort: int, hint: int = 0) -> Solution:
        if not state[2]:
            return Solution(context.decided(state))
        self.make_room(context, effort)
        threads = self.endgame.threads if effort >= _WORTH_THREADS else 1
        step, solutions = context.step(), [Solution()] * threads

        def work(thread: int) -> None:
            arguments = (hint, step, effort // threads, self._counted, threads > 1)
            solutions[thread] = Solution(*self.endgame.solve(thread, state, *arguments))

        run_workers(threads, work, context.stop)
        return max(solutions, key=lambda found: (found.proof != UNKNOWN, found.turns_refuted))

    def make_room(self, context: SearchContext, effort: int) -> None:
        expected = effort // _NODES_PER_STORED_PROOF
        while context.going and self.endgame.grow(expected, _GROWTH_BETWEEN_CHECKS):
            pass

    def prove_root(self, context: SearchContext, effort: int, hint: int) -> str:
        """Returns a description of the progress."""
        proof, winning_turn, refuted = self.solve(context, context.root, effort, hint)
        context.prove_root(proof, winning_turn)
        return f"proving: {refuted:,} refutations found"

    def prove_turns(self, context: SearchContext, turns: Sequence[int], nodes: float) -> None:
        """Proves the turns, the cheapest first, until about `nodes` are spent."""
        last_node, spent_on_each = self.endgame.nodes + nodes, 0
        while turns := [turn for turn in turns if not context.proof_of(turn)]:
            effort = next_effort(2 * spent_on_each)
            spent_on_each += effort
            for turn in turns:
                if not context.going or self.endgame.nodes >= last_node:
                    return
                context.report(f"proving: {len(turns):,} turns to go")
                context.prove_turn(turn, -self.solve(context, context.after(turn), effort).proof)

    def hardest_to_answer(self, context: SearchContext, turns: Iterable[int], nodes: int) -> int:
        """Of the lost `turns` that `nodes` suffice for, the first with the least share of winning
        replies. No stones if they suffice for none."""
        last_node = self.endgame.nodes + nodes
        hardest, least_share = 0, Fraction(1)
        for turn in turns:
            if not context.going or self.endgame.nodes >= last_node:
                break
            self.make_room(context, 0)
            state = context.after(turn)
            replies = context.count_turns(state)
            too_many = math.ceil(least_share * replies)
            nodes = last_node - self.endgame.nodes
            wins = self.endgame.count_winning_turns(state, too_many, context.step(), nodes)
            if wins is None:
                break
            if wins < too_many:
                hardest, least_share = turn, Fraction(wins, replies)
        return hardest

    def line_turn(self, context: SearchContext, state: State, guess: int) -> int:
        """For a proven position's line: a winning turn if a glance finds one, else `guess`."""
        if not context.proof or context.is_interim:  # The glance would change the table.
            return guess
        step = self._native.Step(Control(), math.inf, 1)
        _, turn, _ = self.endgame.solve(0, state, guess, step, _EFFORT_FOR_A_LINE, False, False)
        return turn or guess
