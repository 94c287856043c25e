"""The `auto` engine: the tree search, joined by the exact search when a proof is in reach."""

from __future__ import annotations

import math

from ..engine import PLAY, Analysis, Control, Focus, Limit
from ..game import Position, Side
from .exact import ExactSearch, next_effort, typical_proof_nodes
from .inquiry import Inquiry
from .mcts import TreeEngine
from .rules import Catchup

_NODES_PER_SIMULATION = 6  # What the exact search gets through in the time of one simulation.
_FIRST_SIMULATIONS = 256
_LEAST_SHARE = 0.02
_HOPELESS_FROM = 48  # Empty cells.


class AutoEngine(TreeEngine):
    def __init__(self, game: Catchup, threads: int, memory: int) -> None:
        super().__init__(game, threads, memory * 2 // 3)
        self._exact = ExactSearch(game, threads, memory // 3, counted=False)
        self._first_exact_node = 0

    def new_game(self, seed: int) -> None:
        super().new_game(seed)
        self._exact.endgame.clear()

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        self._first_exact_node = self._exact.endgame.nodes
        return super().search(position, side, limit, control, focus)

    @property
    def _exact_nodes(self) -> int:
        return self._exact.endgame.nodes - self._first_exact_node

    def _advance(self, inquiry: Inquiry) -> None:
        effort = next_effort(self._exact_nodes)
        if self._exact_nodes + effort <= self._exact_allowance(inquiry):
            best = self._forest.likely_turn(inquiry.root)
            progress = self._exact.prove_root(inquiry, effort, best)
            visits, wins, _ = self._forest.tally(inquiry.root)
            inquiry.show(best, wins / visits if visits else None, None, progress)
        else:
            super()._advance(inquiry)

    def _exact_allowance(self, inquiry: Inquiry) -> float:
        """As much time as the tree has had once a typical proof is near, and less before that."""
        if inquiry.nodes < _FIRST_SIMULATIONS or inquiry.empties >= _HOPELESS_FROM:
            return 0
        equal_time = inquiry.nodes * _NODES_PER_SIMULATION
        nearness = 10 * equal_time / typical_proof_nodes(inquiry.empties)
        return equal_time * min(max(nearness, _LEAST_SHARE), 1)

    def _follow_up(self, inquiry: Inquiry) -> None:
        self._exact.prove_turns(inquiry, inquiry.unproven_of_interest(), math.inf)
        if inquiry.wants_report and inquiry.going:
            listed = inquiry.ranked(self._read(inquiry)[0])
            self._exact.prove_turns(inquiry, listed, max(self._exact_nodes, 200_000))

    def _conclude(self, inquiry: Inquiry) -> Analysis:
        def likely_turn(state: tuple[int, int, int]) -> int:
            guess = self._forest.likely_turn(state)
            return self._exact.winning_turn_or(guess, state) if inquiry.proof else guess

        findings, heat = self._read(inquiry)
        return inquiry.conclude(findings, likely_turn, heat)
