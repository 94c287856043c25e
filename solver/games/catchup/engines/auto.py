"""The `auto` engine: the learned tree search, and the exact search when a proof is in reach."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.game import Position, Side

from ..model import Model
from ..rules import Catchup
from .context import LOSS, Finding, SearchContext
from .exact import ExactSearch, next_effort, typical_proof_nodes
from .net import WINS_COMPARED, NetEngine

if TYPE_CHECKING:
    from ..native._native import State

_NODES_PER_SIMULATION = 30  # What the exact search gets through in the time of one simulation.
_FIRST_SIMULATIONS = 128
_TURNS_WORTH_TRYING = 200
_AFTERTHOUGHT = 200_000  # Positions for what is only nice to know, once the root is proven.
_AFTERTHOUGHT_IN_PLAY = 20_000
_LEAST_SHARE = 0.02
_HOPELESS_FROM = 48  # Empty cells.


class AutoEngine(NetEngine):
    def __init__(
        self,
        game: Catchup,
        threads: int,
        memory: int,
        model: Model,
        params: dict[str, float] | None = None,
    ) -> None:
        super().__init__(game, threads, memory * 2 // 3, model, params)
        self._exact = ExactSearch(game, threads, memory // 3, counted=False)
        self._forest.prove_with(self._exact.endgame)
        self._root_nodes = 0  # What this search has spent on proving the root.
        self._hardest_turn = 0

    def new_game(self, seed: int) -> None:
        super().new_game(seed)
        self._exact.endgame.clear()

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
        afterthought = _AFTERTHOUGHT if context.wants_report else _AFTERTHOUGHT_IN_PLAY
        if turns := self._search_margins(context, WINS_COMPARED):
            self._exact.prove_turns(context, turns, afterthought)
        if context.wants_report and context.going:
            listed = context.ranked(self._read(context)[0])
            self._exact.prove_turns(context, listed, max(self._root_nodes, afterthought))

    def _resist(self, context: SearchContext) -> None:
        """The tree that ignores proofs finds the turns that look best to a fallible opponent. Of
        those, the first with the least share of winning replies is played."""
        tried = self._search_margins(context, _TURNS_WORTH_TRYING)
        if tried and not context.decided(context.root):
            turns = chain(tried, (turn for turn in context.legal_turns() if turn not in tried))
            nodes = max(self._root_nodes, 5 * _AFTERTHOUGHT)
            self._hardest_turn = self._exact.hardest_to_answer(context, turns, nodes)

    def _likely_turn(self, context: SearchContext, state: State) -> int:
        return self._exact.line_turn(context, state, super()._likely_turn(context, state))

    def _read(self, context: SearchContext) -> tuple[dict[int, Finding], list[float]]:
        findings, heat = super()._read(context)
        if turn := self._hardest_turn:
            findings[turn] = replace(findings.get(turn, Finding()), merit=math.inf)
        return findings, heat
