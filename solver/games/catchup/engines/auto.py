"""The `auto` engine: the learned tree search, and the exact search when a proof is in reach."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.game import Position, Side

from ..model import Model, shipped_guide
from ..rules import Catchup
from .context import LOSS, Finding, SearchContext
from .exact import ExactSearch, next_effort, typical_proof_nodes
from .net import WINS_COMPARED, NetEngine
from .proof_cost import NODES_PER_SIMULATION, Path, ProofCost, ProofSampler

if TYPE_CHECKING:
    from ..native._native import State

_FIRST_SIMULATIONS = 128
_TURNS_WORTH_TRYING = 200
_MOST_SIMULATIONS_WHEN_LOST = 50_000
_NODES_AFTER_PROOF = 60_000  # Positions for what is only nice to know, once the root is proven.
_NODES_AFTER_PROOF_IN_PLAY = 6000
_MIN_PROOF_SHARE, _MAX_PROOF_SHARE = 0.02, 15  # The exact search's time, in that of the tree.
_DOUBT_WEIGHT = 30
_FORECAST_FROM = 10_000_000  # Nodes of a proof.
_FORECAST_SHARE = 0.04
_HOPELESS_FROM = 40  # Empty cells, unless the game is as good as decided.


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
        guide = shipped_guide().net(game)
        self._exact = ExactSearch(game, threads, memory // 3, counted=False, guide=guide)
        self._forest.prove_with(self._exact.endgame)
        self._root_nodes = 0  # What this search has spent on proving the root.
        self._hardest_turn = 0
        self._paths: list[Path] = []

    def new_game(self, seed: int) -> None:
        super().new_game(seed)
        self._exact.endgame.clear()

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        self._root_nodes = self._hardest_turn = 0
        self._paths = []
        return super().search(position, side, limit, control, focus)

    def _advance(self, context: SearchContext) -> None:
        effort = next_effort(self._root_nodes)
        if self._root_nodes + effort <= self._exact_allowance(context):
            best = self._forest.likely_turn(context.root)
            progress = self._exact.prove_root(context, effort, best)
            self._root_nodes += effort
            context.report(progress + self._forecast(context))
        else:
            self._exact.make_room(context, 0)
            super()._advance(context)

    def _exact_allowance(self, context: SearchContext) -> float:
        """The nearer a typical proof is, and the surer the tree, the less there is for it to do.
        While it is in doubt, a proof that may not finish costs games."""
        equal_time, chance = context.nodes * NODES_PER_SIMULATION, self.mean(context.root)
        doubt = _DOUBT_WEIGHT * chance * (1 - chance)
        if context.nodes < _FIRST_SIMULATIONS or (context.empties >= _HOPELESS_FROM and doubt > 1):
            return 0
        nearness = 30 * equal_time / typical_proof_nodes(context.empties)
        least, most = _MIN_PROOF_SHARE / (1 + doubt), _MAX_PROOF_SHARE / (1 + doubt)
        return equal_time * min(max(nearness / (1 + 10 * doubt), least), most)

    @cached_property
    def _sampler(self) -> ProofSampler:
        return ProofSampler(self._game, self._model)

    def _forecast(self, context: SearchContext) -> str:
        """Of a long proof, to show as its progress."""
        if self._root_nodes < _FORECAST_FROM or context.proof or not context.wants_report:
            return ""
        if not self._paths:
            self._sampler.nodes = 0
        allowed = _FORECAST_SHARE * self._root_nodes / self._exact.endgame.threads
        while self._sampler.nodes < allowed and (
            path := self._sampler.path(context.root, len(self._paths), lambda: context.going)
        ):
            self._paths.append(path)
        return (
            f", {ProofCost.of(self._paths).progress(self._root_nodes)}" if self._paths[4:] else ""
        )

    def _follow_up(self, context: SearchContext) -> None:
        if context.proof == LOSS:
            self._resist(context)
            return
        self._exact.prove_turns(context, context.unproven_of_interest(), math.inf)
        extra_nodes = _NODES_AFTER_PROOF if context.wants_report else _NODES_AFTER_PROOF_IN_PLAY
        if turns := self._search_margins(context, WINS_COMPARED):
            self._exact.prove_turns(context, turns, extra_nodes)
        if context.wants_report and context.going:
            listed = context.ranked(self._read(context)[0])
            self._exact.prove_turns(context, listed, max(self._root_nodes, extra_nodes))

    def _resist(self, context: SearchContext) -> None:
        """The tree that ignores proofs finds the turns that look best to a fallible opponent. Of
        those, the first with the least share of winning replies is played."""
        simulations = min(self._root_nodes // NODES_PER_SIMULATION, _MOST_SIMULATIONS_WHEN_LOST)
        tried = self._search_margins(context, _TURNS_WORTH_TRYING, simulations)
        if tried and not context.decided(context.root):
            turns = chain(tried, (turn for turn in context.legal_turns() if turn not in tried))
            self._hardest_turn = self._exact.hardest_to_answer(context, turns, _NODES_AFTER_PROOF)

    def _likely_turn(self, context: SearchContext, state: State) -> int:
        return self._exact.line_turn(context, state, super()._likely_turn(context, state))

    def _read(self, context: SearchContext) -> tuple[dict[int, Finding], list[float]]:
        findings, heat = super()._read(context)
        if turn := self._hardest_turn:
            findings[turn] = replace(findings.get(turn, Finding()), merit=math.inf)
        return findings, heat
