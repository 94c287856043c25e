"""The engines `auto`, `net` and `mcts`: one scheduler that hands out the work of a search.

Until the root is proven, it takes turns between the tree search, the lines that will be shown and,
in `auto`, the exact search. Then it finds the margins and proves the other turns of interest.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from solver.core.engine import PLAY, Analysis, Control, Engine, Focus, Limit
from solver.core.game import Position, Side

from ..model import Model, shipped_guide
from ..rules import Catchup
from ..states import LOSS, State
from .budget import Budget, proof_share
from .exact import POSITIONS_PER_SIMULATION, ExactSearch, prove_turns
from .lines import Lines
from .params import search_params
from .proof_cost import Forecast
from .readout import LINES_FOR, Finding, analysis_of, line_from, listed
from .root import Proofs, Root
from .tree import STEP_PER_THREAD, TreeSearch

_MARGIN_BYTES = 2 << 20
_FIRST_STEP, _LONGEST_STEP = 32, 16_000  # Simulations; the latter for each thread.
_NODES_PER_LINE_READ = 4  # Each step reads all the lines, so it must be longer than that takes.
_WINS_COMPARED, _LOSSES_COMPARED = 4, 200


class TreeEngine(Engine):
    """`mcts` has no `model`, `net` has one, and `auto` also `proves` with the exact search."""

    def __init__(
        self,
        game: Catchup,
        threads: int,
        memory: int,
        model: Model | None = None,
        params: Mapping[str, float] | None = None,
        proves: bool = False,
        informed: bool = True,
    ) -> None:
        self.params, self.exact = params or search_params(), None
        if proves:
            guide, for_proofs = shipped_guide(game).net(game), memory // 3
            self.exact = ExactSearch(game, threads, for_proofs, POSITIONS_PER_SIMULATION, guide)
            memory -= for_proofs
        memory = max(memory - _MARGIN_BYTES, 0) if model else memory
        net = model.net(game) if model else None
        self.tree = TreeSearch(game, threads, memory, self.params, model, net, informed)
        self.tree.forest.prove_with(self.exact.endgame if self.exact else None)

    @cached_property
    def margin_tree(self) -> TreeSearch:
        tree, weight = self.tree, self.params["decided_margin_weight"]
        params = {**self.params, "margin_weight": weight, "decided_margin_weight": 0}
        return TreeSearch(tree.game, 1, _MARGIN_BYTES, params, tree.model, tree.net).ignore_proofs()

    def new_game(self, seed: int) -> None:
        self.tree.forest.reset(seed % 2**64)
        if self.exact:
            self.exact.endgame.clear()

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        budget = Budget(self.tree.game, control, limit.seconds(position, side), limit.nodes)
        search = _Search(self, Root(position, side, focus), budget, focus.broad)
        search.run()
        return search.read_out()


class _Search:
    def __init__(self, engine: TreeEngine, root: Root, budget: Budget, broad: bool) -> None:
        self._engine, self._params, self._exact = engine, engine.params, engine.exact
        self._root, self._budget, self._proofs = root, budget, Proofs(root)
        self._lines = Lines(root, self._proofs, budget, engine.tree, engine.params)
        self._broad = broad or self._lines.are_several
        self._proof_nodes = 0  # Spent on proving the root.
        self._before_margins: list[Finding] = []
        self._hardest_turn = 0
        self._checked_lines: dict[int, list[int]] = {}

    def run(self) -> None:
        budget, proofs = self._budget, self._proofs
        self._engine.tree.forest.anchor(self._root.state, self._broad)
        self._grow_tree(0)  # Even a search that is out of time must find a move.
        while budget.going and not proofs.of_root:
            if self._exact and (effort := self._proof_effort(self._exact)):
                self._prove_root(self._exact, effort)
            else:
                self._grow_tree(budget.nodes - self._proof_nodes)
        self._lines.record_proofs()
        if proofs.of_root:
            self._report(milestone=True)
            self._follow_up()

    def _grow_tree(self, spent: int, share: float = 1) -> None:
        """One step at the root, in proportion to the nodes `spent` so far, and then the lines."""
        lines, budget, threads = self._lines, self._budget, self._lines.tree.forest.threads
        least = STEP_PER_THREAD * threads if spent and threads > 1 else _FIRST_STEP
        nodes = min(max(int(self._params["step_growth"] * spent), least), _LONGEST_STEP * threads)
        nodes = max(nodes, _NODES_PER_LINE_READ * lines.count)
        if self._exact:
            self._exact.make_room(budget)
        # The lines must have something left, however late it is.
        share = share / 2 if lines.are_several else share
        self._proofs.add_root(lines.tree.simulate(budget, self._root.state, nodes, share))
        if lines.are_several or self._proofs.of_root:
            lines.record_proofs()
        if lines.are_several and (lines.tree.ignores_proofs or not self._proofs.of_root):
            lines.deepen(nodes)
        self._report()

    def _proof_effort(self, exact: ExactSearch) -> int:
        """The nodes for the next piece of the root's proof, or 0 if that is not yet due."""
        tree_nodes, root = self._budget.nodes - self._proof_nodes, self._root
        if tree_nodes < self._params["nodes_before_proving"]:
            return 0
        chance, effort = self._engine.tree.mean(root.state), exact.next_effort(self._proof_nodes)
        is_open = min(chance, 1 - chance) > self._params["hopeless_doubt"]
        if is_open and root.empties >= self._params["hopeless_empties"]:
            return 0
        share = proof_share(self._params, root.empties, tree_nodes * exact.per_node, chance)
        return effort if self._proof_nodes + effort <= share * tree_nodes else 0

    def _prove_root(self, exact: ExactSearch, effort: int) -> None:
        budget, root, before = self._budget, self._root, self._budget.nodes
        hint = self._engine.tree.forest.likely_turn(root.state)
        proof, winning_turn, refuted, _ = exact.solve(budget, root.state, effort, hint)
        self._proofs.add_root(proof, winning_turn)
        self._proof_nodes += budget.nodes - before
        progress = [f"proving: {refuted:,} refutations found"]
        if budget.control.watcher and root.wants_report and not proof:
            positions = self._proof_nodes * exact.per_node
            progress += self._forecast.progress(positions, exact.endgame.threads, budget)
        self._report(", ".join(progress))

    @cached_property
    def _forecast(self) -> Forecast:
        assert self._engine.tree.model
        return Forecast(self._root.game, self._engine.tree.model, self._root.state)

    def _follow_up(self) -> None:
        root, budget, exact = self._root, self._budget, self._exact
        name = "nodes_after_proof" if root.wants_report else "nodes_after_proof_in_play"
        nodes = int(self._params[name])
        resists = self._proofs.of_root == LOSS and not self._lines.are_several
        if self._engine.tree.model and budget.going:
            when_lost = (
                min(self._proof_nodes, int(self._params["nodes_when_lost"])) if resists else 0
            )
            self._search_margins(max(nodes, when_lost, 2 * root.top))
        if not resists:
            self._prove_turns(self._proofs.still_wanted())
            nodes = int(self._params["nodes_for_shown_proofs"]) if root.top > 1 else nodes
            self._prove_shown(nodes + int(self._params["share_after_proof"] * self._proof_nodes))
        elif exact and budget.going and not root.game.board.decided(root.state):
            # The turns that look best to a fallible opponent come first, and win ties.
            tried = self._lines.tree.forest.turns(root.state, _LOSSES_COMPARED)[0]
            turns = chain(tried, (turn for turn in root.legal_turns() if turn not in tried))
            nodes = int(self._params["nodes_after_proof"])
            self._hardest_turn = exact.hardest_to_answer(budget, root, turns, nodes)
        if exact and root.wants_report:
            likely_turn = partial(self._checked_turn, exact)
            for each in self._listed()[:LINES_FOR]:
                self._checked_lines[each.turn] = line_from(root, each.turn, likely_turn)

    def _search_margins(self, nodes: int) -> None:
        """From here on, the lines are those of a tree that ignores proofs."""
        tree, budget, first_node = self._engine.margin_tree, self._budget, self._budget.nodes
        tree.forest.reset(0)
        tree.forest.anchor(self._root.state)
        self._before_margins = self._lines.shown()
        self._lines = Lines(self._root, self._proofs, budget, tree, self._params)
        nodes = min(nodes, budget.nodes_left // 2 + 1)
        while budget.going and (spent := budget.nodes - first_node) < nodes:
            self._grow_tree(spent, share=0.5)

    def _prove_shown(self, nodes: int) -> None:
        """A turn that turns out to lose makes way for the next, which is then tried too."""
        budget, proofs, lines = self._budget, self._proofs, self._lines
        last_node = budget.nodes + nodes
        while budget.going and budget.nodes < last_node:
            best = lines.tree.forest.turns(self._root.state, _WINS_COMPARED)[0]
            shown = [each.turn for each in self._listed()]
            turns = [turn for turn in dict.fromkeys([*best, *shown]) if not proofs.of(turn)]
            if not turns:
                break
            self._prove_turns(turns, last_node - budget.nodes)
            if lines.are_several:
                lines.deepen(0)

    def _prove_turns(self, turns: Sequence[int], nodes: float = math.inf) -> None:
        prover = self._exact or self._engine.tree
        root, proofs, budget = self._root, self._proofs, self._budget
        prove_turns(prover.prove, budget, root, proofs, turns, _FIRST_STEP, self._report, nodes)

    def _likely_turn(self, state: State) -> int:
        from_proof = self._engine.tree.forest.likely_turn(state)
        return from_proof or self._lines.tree.forest.likely_turn(state)

    def _checked_turn(self, exact: ExactSearch, state: State) -> int:
        return exact.winning_turn_or(self._budget, state, self._likely_turn(state))

    def _report(self, activity: str = "", milestone: bool = False) -> None:
        self._budget.control.report(lambda: replace(self.read_out(), activity=activity), milestone)

    def _listed(self) -> list[Finding]:
        key = self._root.mirrors.key
        findings = {key(each.turn): each for each in self._lines.shown()}
        for each in self._before_margins:  # Unless the budget ran out, these are not needed.
            later = findings.get(key(each.turn))
            is_short = later is None and len(findings) < self._root.top
            if is_short or (later and not any(later.visits.values()) and each.chance is not None):
                findings[key(each.turn)] = each
        if turn := self._hardest_turn:
            hardest = findings.get(key(turn)) or Finding(turn)
            findings[key(turn)] = replace(hardest, rank=(math.inf,))
        best, *others = listed(self._root, self._proofs, findings.values())
        return [self._lines.with_margin(best), *others]

    def read_out(self) -> Analysis:
        """The analysis so far. It changes nothing."""
        root, tree = self._root, self._lines.tree

        def line_of(turn: int) -> list[int]:
            return self._checked_lines.get(turn) or line_from(root, turn, self._likely_turn)

        analysis = analysis_of(root, self._proofs, self._budget, self._listed, line_of)
        if analysis.score is None and self._budget.nodes:  # All turns that were tried are lost.
            mean = tree.mean(root.state)
            chance = tree.chance(1, mean, mean, self._budget.nodes)
            analysis = replace(analysis, score=root.side.share(chance))
        if not root.wants_report:
            return analysis
        return replace(analysis, heat=self._lines.heat(), ownership=tree.ownership(analysis))
