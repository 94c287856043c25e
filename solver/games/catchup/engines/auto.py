"""The `auto` engine: the learned tree search, and the exact search when a proof is in reach."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import chain
from random import Random

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.game import Position, Side

from ..model import shipped_model
from ..rules import Catchup
from .context import LOSS, Finding, SearchContext
from .exact import ExactSearch, next_effort, typical_proof_nodes
from .mcts import TreeEngine

_NODES_PER_SIMULATION = 30  # What the exact search gets through in the time of one simulation.
_FIRST_SIMULATIONS = 128
_SIMULATIONS_TO_RESIST = 4000
_TURNS_WORTH_TRYING = 200
_AFTERTHOUGHT = 200_000  # Positions for what is only nice to know, once the root is proven.
_LEAST_SHARE = 0.02
_HOPELESS_FROM = 48  # Empty cells.


class AutoEngine(TreeEngine):
    def __init__(
        self, game: Catchup, threads: int, memory: int, params: dict[str, float] | None = None
    ) -> None:
        super().__init__(game, threads, memory * 2 // 3, model=shipped_model(), params=params)
        self._exact = ExactSearch(game, threads, memory // 3, counted=False)
        self._forest.prove_with(self._exact.endgame)
        self._random = Random(0)
        self._root_nodes = 0  # What this search has spent on proving the root.
        self._hardest_turn = 0

    def new_game(self, seed: int) -> None:
        super().new_game(seed)
        self._exact.endgame.clear()
        self._random.seed(seed)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        self._root_nodes = self._hardest_turn = 0
        return super().search(position, side, limit, control, focus)

    def _advance(self, context: SearchContext) -> None:
        effort = next_effort(self._root_nodes)
        if self._root_nodes + effort <= self._exact_allowance(context):
            best = self._forest.likely_turn(context.root)
            context.report(self._exact.prove_root(context, effort, best))
            self._root_nodes += effort
        else:
            self._exact.make_room(context, 0)
            super()._advance(context)

    def _exact_allowance(self, context: SearchContext) -> float:
        """As much time as the tree has had once a typical proof is near, and less before that."""
        if context.nodes < _FIRST_SIMULATIONS or context.empties >= _HOPELESS_FROM:
            return 0
        equal_time = context.nodes * _NODES_PER_SIMULATION
        nearness = 10 * equal_time / typical_proof_nodes(context.empties)
        return equal_time * min(max(nearness, _LEAST_SHARE), 1)

    def _follow_up(self, context: SearchContext) -> None:
        if context.proof == LOSS:
            self._resist(context)
            return
        self._exact.prove_turns(context, context.unproven_of_interest(), math.inf)
        if context.wants_report and context.going:
            listed = context.ranked(self._read(context)[0])
            self._exact.prove_turns(context, listed, max(self._root_nodes, _AFTERTHOUGHT))

    def _resist(self, context: SearchContext) -> None:
        """Proofs make all lost turns alike, so a tree without them finds those that look best to a
        fallible opponent. Of those, the one with the least share of winning replies is played."""
        if context.decided(context.root) or not context.has_room_for(_FIRST_SIMULATIONS):
            return
        self._forest.reset(self._random.getrandbits(64))
        self._forest.prove_with(None)
        step = context.step(_SIMULATIONS_TO_RESIST, share=0.5)
        self._forest.search(0, 1, context.root, step)
        self._forest.prove_with(self._exact.endgame)
        tried, _ = self._forest.turns(context.root, _TURNS_WORTH_TRYING)
        turns = chain(tried, (turn for turn in context.legal_turns() if turn not in tried))
        nodes = max(self._root_nodes, 5 * _AFTERTHOUGHT)
        self._hardest_turn = self._exact.hardest_to_answer(context, turns, nodes)

    def _conclude(self, context: SearchContext) -> Analysis:
        def likely_turn(state: tuple[int, int, int]) -> int:
            guess = self._forest.likely_turn(state)
            return self._exact.line_turn(context, state, guess)

        findings, heat = self._read(context)
        if turn := self._hardest_turn:
            findings[turn] = replace(findings.get(turn, Finding()), merit=math.inf)
        return context.conclude(findings, likely_turn, heat)
