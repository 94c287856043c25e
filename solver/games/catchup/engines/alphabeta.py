"""The `alphabeta` engine: iterative deepening, taking turns with the exact search."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from solver.core.engine import PLAY, Analysis, Control, Engine, Focus, Limit
from solver.core.game import Position, Side
from solver.core.threads import run_workers

from ..native import native_module
from ..rules import Catchup
from ..states import LOSS, UNKNOWN, WIN, State
from .budget import Budget, proof_share
from .exact import ExactSearch, prove_turns
from .params import search_params
from .readout import LINES_FOR, Finding, analysis_of, line_from, listed
from .root import Proofs, Root

if TYPE_CHECKING:
    from ..native._native import AlphaBeta

Values = dict[int, tuple[int, int]]
"""Each turn's value and nodes."""

_SHORTEST_STEP = 20_000
# The depth-limited search is so much weaker than a proof that it is only a fallback.
_PROOF_SHARE = {"proof_eagerness": 1000, "min_proof_share": 0, "max_proof_share": 30}


class AlphaBetaEngine(Engine):
    def __init__(self, game: Catchup, threads: int, memory: int, depth: int | None) -> None:
        self._game, self._depth = game, depth
        self._deepening = native_module(game.size).AlphaBeta(game.board, threads, memory // 16)
        self._exact = ExactSearch(game, threads, memory - memory // 16)

    def new_game(self, seed: int) -> None:
        self._deepening.clear()
        self._exact.endgame.clear()

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        budget = Budget(self._game, control, limit.seconds(position, side), limit.nodes)
        search = _Search(self._deepening, self._exact, Root(position, side, focus), budget)
        search.run(min(filter(None, (self._depth, limit.depth)), default=None))
        analysis = search.read_out()
        if self._depth and (depth := analysis.depth or 0) < self._depth and not analysis.winner:
            note = f"The search ended after depth {depth}, short of depth {self._depth}."
            return replace(analysis, notes=(note,))
        return analysis


class _Search:
    def __init__(self, search: AlphaBeta, exact: ExactSearch, root: Root, budget: Budget) -> None:
        self._search, self._exact, self._root, self._budget = search, exact, root, budget
        self._native, self._proofs = native_module(root.game.size), Proofs(root)
        self._values: Values = {}
        self._depth = 0
        self._checked_lines: dict[int, list[int]] = {}

    def run(self, last_depth: int | None) -> None:
        """With a `last_depth`, the exact search is left out."""
        root, budget, proofs, exact = self._root, self._budget, self._proofs, self._exact
        proof_nodes, params = 0, search_params() | _PROOF_SHARE
        while budget.going and self._depth != last_depth:
            if proofs.of_root and not (last_depth and proofs.still_wanted()):
                break
            guessed = budget.nodes - proof_nodes
            ahead = guessed + _SHORTEST_STEP
            due = ahead * proof_share(params, root.empties, ahead, chance=1)
            effort = exact.next_effort(proof_nodes)
            if last_depth is None and self._depth and proof_nodes + effort <= due:
                proof, winning_turn, refuted, _ = exact.solve(budget, root.state, effort)
                proofs.add_root(proof, winning_turn)
                proof_nodes = budget.nodes - guessed
                self._report(f"proving: {refuted:,} refutations found")
            else:
                is_limited = self._depth and not last_depth
                self._deepen(max(guessed, _SHORTEST_STEP) if is_limited else budget.nodes_left)
        if last_depth is None and proofs.of_root:
            turns, effort = proofs.still_wanted(), exact.next_effort(0)
            prove_turns(exact.prove, budget, root, proofs, turns, effort, self._report)
        if proofs.of_root and root.wants_report:
            for each in self._listed()[:LINES_FOR]:
                self._checked_lines[each.turn] = line_from(root, each.turn, self._checked_turn)

    def _deepen(self, nodes: int) -> None:
        values, is_complete = self._values_at(self._depth + 1, nodes)
        if is_complete or not self._depth:
            self._values = values
            for turn, (value, _) in values.items():
                self._proofs.add_turn(turn, self._proof(value))
        if is_complete:
            self._depth += 1
            self._proofs.add_root(self._proof(max(values.values())[0]))
            self._report(milestone=True)

    def _values_at(self, depth: int, nodes: int) -> tuple[Values, bool]:
        """The best turns and those asked about, and whether the depth was finished."""
        root, search, step = self._root, self._search, self._budget.step(nodes)
        values: Values = {}
        favourites = sorted(self._values, key=self._values.__getitem__, reverse=True)
        favourites = [] if root.lists_all else favourites[: root.breadth]
        for turn in dict.fromkeys(root.asked + favourites):
            if (value := search.value(root.state, turn, depth, step)) is None:
                return values, False
            values[turn] = value
        known = sorted((value for value, _ in values.values()), reverse=True)
        floor = known[root.breadth - 1] if len(known) >= root.breadth else -self._native.WON - 1
        parts: list[tuple[Values, bool]] = [({}, False)] * search.threads

        def work(thread: int) -> None:
            parts[thread] = search.best_turns(thread, root.state, depth, floor, root.breadth, step)

        run_workers(search.threads, work, self._budget.control.stop)
        for found, _ in parts:
            values = found | values
        return values, all(complete for _, complete in parts)

    def _proof(self, value: int) -> int:
        return WIN if value == self._native.WON else LOSS if value == -self._native.WON else UNKNOWN

    def _checked_turn(self, state: State) -> int:
        return self._exact.winning_turn_or(self._budget, state, self._search.reply(state))

    def _report(self, activity: str = "", milestone: bool = False) -> None:
        self._budget.control.report(lambda: replace(self.read_out(), activity=activity), milestone)

    def _listed(self) -> list[Finding]:
        findings = []
        for turn, (value, _) in self._values.items():
            chance = 1 / (1 + math.exp(-value / self._native.ESTIMATE_PER_LOGIT))
            images = self._root.mirrors.images(turn)
            nodes = {image: self._values[image][1] for image in images if image in self._values}
            findings.append(Finding(turn, (value,), chance, visits=nodes))
        return listed(self._root, self._proofs, findings)

    def read_out(self) -> Analysis:
        """The analysis so far. It changes nothing."""
        unchecked = partial(line_from, self._root, likely_turn=self._search.reply)
        analysis = analysis_of(
            self._root,
            self._proofs,
            self._budget,
            self._listed,
            lambda turn: self._checked_lines.get(turn) or unchecked(turn),
        )
        return replace(analysis, depth=self._depth or None)
