"""The `net` engine: the tree search guided by a model, which also tells margins and ownership."""

from __future__ import annotations

import math
from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.game import Position, Side

from ..model import Model
from ..rules import Catchup
from .context import UNKNOWN, WIN, Finding, SearchContext
from .mcts import TreeEngine

if TYPE_CHECKING:
    from ..native._native import Forest, State, Tally

_MARGIN_BYTES = 2 << 20
_MARGIN_WEIGHT = 0.02
_MARGIN_SIMULATIONS, _MARGIN_SIMULATIONS_IN_PLAY = 3000, 300
WINS_COMPARED = 4
_SIMULATIONS_FOR_A_WIN = 500
_MARGIN_DOUBT = 6  # Points by which the best-looking of many unsearched margins may flatter.
_FEW_TURNS = 200
_BELOW_ANY_SEARCHED = -1e9


class NetEngine(TreeEngine):
    def __init__(
        self,
        game: Catchup,
        threads: int,
        memory: int,
        model: Model,
        params: dict[str, float] | None = None,
    ) -> None:
        self._game, self._model, self._net = game, model, model.net(game)
        super().__init__(game, threads, max(memory - _MARGIN_BYTES, 0), True, params, self._net)
        self._has_margin_tree = False

    @cached_property
    def _margin_tree(self) -> Forest:
        """Proofs make all wins alike, and all losses. This tree ignores them."""
        params = self._params | {"margin_weight": _MARGIN_WEIGHT}
        board = self._game.board
        tree: Forest = self._native.Forest(board, 1, _MARGIN_BYTES, True, self._net, params)
        tree.ignore_proofs()
        return tree

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        self._has_margin_tree = False
        return super().search(position, side, limit, control, focus)

    def _follow_up(self, context: SearchContext) -> None:
        super()._follow_up(context)
        for turn in self._search_margins(context, WINS_COMPARED):
            if context.going and not context.proof_of(turn):
                self._search_turn(context, turn, _SIMULATIONS_FOR_A_WIN)

    def _search_margins(self, context: SearchContext, turns: int, least: int = 0) -> list[int]:
        """In a proven position: that many turns, in the order of a search that ignores proofs.
        That gets at `least` so many simulations."""
        if not (context.proof and context.going):
            return []
        wanted = _MARGIN_SIMULATIONS if context.wants_report else _MARGIN_SIMULATIONS_IN_PLAY
        self._margin_tree.reset(0)
        self._margin_tree.anchor(context.root)
        self._margin_tree.search(0, 1, context.root, context.step(max(wanted, least), share=0.5))
        self._has_margin_tree = True
        return list(self._margin_tree.turns(context.root, turns)[0])

    def _completed(self, context: SearchContext, tallies: dict[int, Tally]) -> dict[int, Tally]:
        tallies = super()._completed(context, tallies)
        if self._has_margin_tree:
            for turn, tally in self._margin_tree.turns(context.root, context.breadth)[0].items():
                visits, _, _, proof = tallies.get(turn, (0, 0, 0, UNKNOWN))
                if proof or tally[0] > visits:
                    tallies[turn] = (*tally[:3], proof)
        return _with_images_merged(context, tallies)

    def _read(self, context: SearchContext) -> tuple[dict[int, Finding], list[float]]:
        findings, heat = super()._read(context)
        if context.wants_report and len(findings) < context.breadth:
            findings |= self._unsearched(context, findings)
        if not self._model.knows_margins:
            return {turn: replace(each, margin=None) for turn, each in findings.items()}, heat
        for turn in context.turn_proofs:
            findings.setdefault(turn, Finding())
        for turn, finding in findings.items():
            if proof := finding.proof or context.proof_of(turn):  # All are equally sure.
                margin = self._margin_after(context, turn, proof, finding.margin)
                is_exact = not context.after(turn)[2]
                doubt = 0 if is_exact else _MARGIN_DOUBT / math.sqrt(1 + finding.visits)
                findings[turn] = replace(finding, margin=margin, merit=margin - doubt)
        return findings, heat

    def _unsearched(self, context: SearchContext, known: Container[int]) -> dict[int, Finding]:
        """Where turns are few, the model orders those that only fill the list."""
        if context.turn_count > _FEW_TURNS:
            return {}
        states = {turn: context.after(turn) for turn in context.legal_turns() if turn not in known}
        return {
            turn: Finding(merit=_BELOW_ANY_SEARCHED - self._net.evaluate(state)[0])
            for turn, state in states.items()
            if state[2]
        }

    def _margin_after(
        self, context: SearchContext, turn: int, proof: int, searched: float | None = None
    ) -> float:
        state = context.after(turn)
        if not state[2]:
            theirs, mine = (
                max(self._game.board.group_sizes(side), default=1) for side in state[:2]
            )
            return mine - theirs
        margin = -self._net.evaluate(state)[3] if searched is None else searched
        return margin if not proof else max(margin, 0) if proof == WIN else min(margin, 0)

    def _likely_turn(self, context: SearchContext, state: State) -> int:
        guess = super()._likely_turn(context, state)
        return guess or (self._margin_tree.likely_turn(state) if self._has_margin_tree else 0)

    def _conclude(self, context: SearchContext) -> Analysis:
        analysis = super()._conclude(context)
        if not (self._model.knows_margins and context.wants_report and analysis.best):
            return analysis
        cells, sign = self._game.cells, 1 if context.side is Side.WHITE else -1
        candidates = tuple(
            replace(each, margin=sign * self._margin_after(context, turn, context.proof_of(turn)))
            if each.margin is None and (turn := cells.of_move(each.move))
            else each
            for each in analysis.candidates[context.side]
        )
        tree = self._margin_tree if self._has_margin_tree else self._forest
        theirs = tree.ownership(context.after(cells.of_move(analysis.best)))
        return replace(
            analysis,
            candidates={context.side: candidates},
            margin=candidates[0].margin,
            ownership={
                name: round(-sign * theirs[bit.bit_length() - 1], 4) + 0.0
                for name, bit in cells.bit.items()
            },
        )

    def _chance(self, mean: float, simulations: int) -> float:
        return self._model.chance(mean, simulations)


def _with_images_merged(context: SearchContext, tallies: dict[int, Tally]) -> dict[int, Tally]:
    """The orders of a turn's stones can lead to different images of it."""
    if context.lists_all or not context.mirrors.symmetries:
        return tallies
    merged: dict[int, tuple[int, Tally]] = {}
    for turn, tally in tallies.items():
        first, sums = merged.get(key := context.mirrors.key(turn), (turn, (0, 0, 0, UNKNOWN)))
        visits, wins, margins = (a + b for a, b in zip(sums[:3], tally[:3], strict=True))
        merged[key] = first, (visits, wins, margins, sums[3] or tally[3])
    return dict(merged.values())
