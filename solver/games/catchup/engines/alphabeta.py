"""The `alphabeta` engine: iterative deepening, taking turns with the exact search."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from solver.core.engine import PLAY, Analysis, Control, Engine, Focus, Limit
from solver.core.game import Position, Side
from solver.core.threads import run_workers

from ..native import native_module
from ..rules import Catchup
from .context import LOSS, UNKNOWN, WIN, Finding, SearchContext
from .exact import ExactSearch, next_effort, typical_proof_nodes

if TYPE_CHECKING:
    from ..native._native import AlphaBeta, State

Values = dict[int, tuple[int, int]]
"""Each turn's value and nodes."""

_SHORTEST_STEP = 20_000
# Once a proof is near, the depth-limited search is only a fallback, and its gains dwindle.
_PROOF_NODES_PER_GUESS, _IN_A_LONG_SEARCH = 10, 50


class AlphaBetaEngine(Engine):
    def __init__(self, game: Catchup, threads: int, memory: int, depth: int | None) -> None:
        self._native = native_module(game.size)
        self._depth = depth
        self._search: AlphaBeta = self._native.AlphaBeta(game.board, threads, memory // 16)
        self._exact = ExactSearch(game, threads, memory - memory // 16, counted=True)

    def new_game(self, seed: int) -> None:
        self._search.clear()
        self._exact.endgame.clear()

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        def read_out(context: SearchContext) -> Analysis:
            return self._conclude(context, values, depth)

        context = SearchContext(position, side, limit, control, focus, read_out)
        last_depth = min(filter(None, (self._depth, limit.depth)), default=None)
        values: Values = {}
        depth, exact_nodes = 0, 0
        while context.going and depth != last_depth and not self._settled(context, last_depth):
            guessed = context.nodes - exact_nodes
            if last_depth is None and depth and exact_nodes < self._proof_share(context, guessed):
                progress = self._exact.prove_root(context, next_effort(exact_nodes), hint=0)
                exact_nodes = context.nodes - guessed
                context.report(progress)
                continue
            nodes = None if last_depth or not depth else max(guessed, _SHORTEST_STEP)
            deeper, complete = self._deepen(context, depth + 1, values, nodes)
            if complete or not depth:
                values, depth = deeper, depth + complete
            if complete:
                self._record(context, values, depth)
        if last_depth is None:
            self._exact.prove_turns(context, context.unproven_of_interest(), math.inf)
        if context.lists_all:
            context.end_search()
        return read_out(context)

    @staticmethod
    def _settled(context: SearchContext, last_depth: int | None) -> bool:
        return bool(context.proof) and (last_depth is None or not context.unproven_of_interest())

    @staticmethod
    def _proof_share(context: SearchContext, guessed: int) -> float:
        nearness = 1000 * (context.nodes + _SHORTEST_STEP) / typical_proof_nodes(context.empties)
        if nearness < 0.01:
            return 0
        most = min(max(guessed / _SHORTEST_STEP, _PROOF_NODES_PER_GUESS), _IN_A_LONG_SEARCH)
        return (guessed + _SHORTEST_STEP) * min(nearness, most)

    def _deepen(
        self, context: SearchContext, depth: int, shallower: Values, nodes: int | None
    ) -> tuple[Values, bool]:
        """The best turns and those asked about, and whether the depth was finished."""
        step = context.step() if nodes is None else context.step(nodes)
        values: Values = {}
        favourites = sorted(shallower, key=shallower.__getitem__, reverse=True)[: context.breadth]
        for turn in dict.fromkeys(context.asked + favourites * (not context.lists_all)):
            if (value := self._search.value(context.root, turn, depth, step)) is None:
                return values, False
            values[turn] = value
        known = sorted((value for value, _ in values.values()), reverse=True)
        floor = (
            known[context.breadth - 1] if len(known) >= context.breadth else -self._native.WON - 1
        )
        parts: list[tuple[Values, bool]] = [({}, False)] * self._search.threads

        def work(thread: int) -> None:
            parts[thread] = self._search.best_turns(
                thread, context.root, depth, floor, context.breadth, step
            )

        run_workers(self._search.threads, work, context.stop)
        for found, _ in parts:
            values = found | values
        return values, all(complete for _, complete in parts)

    def _record(self, context: SearchContext, values: Values, depth: int) -> None:
        for turn, (value, _) in values.items():
            context.prove_turn(turn, self._proof(value))
        best = max(values, key=values.__getitem__)
        context.prove_root(self._proof(values[best][0]))
        context.depth = depth
        context.report(milestone=True)

    def _proof(self, value: int) -> int:
        return WIN if value == self._native.WON else LOSS if value == -self._native.WON else UNKNOWN

    def _chance(self, value: int) -> float:
        return 1 / (1 + math.exp(-value / self._native.ESTIMATE_PER_LOGIT))

    def _conclude(self, context: SearchContext, values: Values, depth: int) -> Analysis:
        def likely_turn(state: State) -> int:
            return self._exact.line_turn(context, state, self._search.reply(state))

        findings = {
            turn: Finding(self._chance(value), nodes, self._proof(value), value)
            for turn, (value, nodes) in values.items()
        }
        notes: tuple[str, ...] = ()
        if self._depth and depth < self._depth and not (context.proof or context.is_interim):
            notes = (f"The search ended after depth {depth}, short of depth {self._depth}.",)
        return context.conclude(findings, likely_turn, notes=notes)
