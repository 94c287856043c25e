"""The turns that an analysis shows, each searched in its own right, as in MultiPV.

The search of the root is narrow: it finds good turns, and soon drops all but the best. So each turn
that is shown gets a share of the work from the position after it. Any other turn that looks good
enough to be shown is searched until it no longer does, or has had that share too.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from ..model import as_estimate
from ..states import UNKNOWN, WIN
from .budget import Budget
from .readout import Finding
from .root import Proofs, Root
from .tree import TreeSearch

if TYPE_CHECKING:
    from ..native._native import Tally

_SPARE_TURNS = 8  # Read beyond the top ones, since they may be better than they seem.
_MAIN_LINES = 5  # These get their whole share, however many are shown.
_MARGIN_DOUBT = 6  # Points by which the best-looking of many unsearched margins may flatter.
# In board sizes. The model's margins level off soon after, so a larger lead on the board says more.
_ROUT = 1.6
_NO_TALLY = (0.0, 0.0, 0.0, UNKNOWN)


class Lines:
    def __init__(
        self,
        root: Root,
        proofs: Proofs,
        budget: Budget,
        tree: TreeSearch,
        params: Mapping[str, float],
    ) -> None:
        self._root, self._proofs, self._budget, self.tree = root, proofs, budget, tree
        self.are_several = root.top > 1 or bool(root.asked)
        self._best_share, self._main_share = params["best_line_share"], params["line_share"]
        self._share = self._main_share * min(_MAIN_LINES / root.top, 1)
        self._own_visits: Counter[int] = Counter(dict.fromkeys(root.asked, 0))
        self._untried = root.legal_turns()

    @property
    def count(self) -> int:
        """How many turns have had a search of their own."""
        return len(self._own_visits)

    def record_proofs(self) -> None:
        """Takes over what the tree has proven of the root's turns."""
        for turn, (_, _, _, proof) in self._from_root().items():
            self._proofs.add_turn(turn, proof)

    def deepen(self, nodes: int) -> None:
        """Brings every line up to its share, after a step of so many `nodes` at the root."""
        root, findings, total = self._root, self._findings(), self._total()
        shown = self._chosen(findings.values())
        wanted = dict.fromkeys(shown, self._share * total)
        wanted |= dict.fromkeys(islice(shown, _MAIN_LINES), self._main_share * total)
        unasked = findings.keys() - set(map(root.mirrors.key, root.asked))
        most = max((_visits(findings[key]) for key in unasked), default=0)
        wanted |= {root.mirrors.key(turn): most for turn in root.asked}
        untried = (turn for turn in self._untried if root.mirrors.key(turn) not in findings)
        for turn in islice(untried, min(max(root.top - len(findings), 0), 1 + nodes // 2)):
            findings[key := root.mirrors.key(turn)], wanted[key] = Finding(turn), 1
        ranks = sorted((self._order(findings[key]) for key in shown), reverse=True)
        quotas = [
            (ranks[min(place, len(ranks)) - 1], share * total)
            for place, share in (
                (1, self._best_share),
                (min(_MAIN_LINES, root.top), self._main_share),
                (root.top, self._share),
            )
            if ranks
        ]
        for key in sorted(findings, key=lambda key: findings[key].turn not in root.asked):
            self._deepen_line(findings[key], wanted.get(key, 0), quotas)

    def _deepen_line(
        self, finding: Finding, least: float, quotas: list[tuple[tuple[float, ...], float]]
    ) -> None:
        """`quotas` pairs a rank with the visits that a turn is due while it ranks that high."""
        turn, budget = finding.turn, self._budget
        while self.tree.ignores_proofs or not self._proofs.of(turn):
            due = max([least, *(visits for rank, visits in quotas if self._order(finding) >= rank)])
            visits = _visits(finding)
            if visits + 1 > due or not budget.going:
                return
            state, before = self._root.after(turn), budget.nodes
            self._own_visits[turn] += 0
            self._proofs.add_turn(turn, -self._root.game.board.decided(state))
            if not state[2]:
                return
            nodes = math.ceil(min(due, max(least, 2 * visits + 1)) - visits)
            self._proofs.add_turn(turn, -self.tree.simulate(budget, state, nodes))
            self._own_visits[turn] += budget.nodes - before
            if budget.nodes == before:
                return
            by_image = {**finding.visits, turn: finding.visits.get(turn, 0) + budget.nodes - before}
            finding = self._finding(turn, self._tally_after(turn), by_image)

    def shown(self) -> list[Finding]:
        """The findings to list. Reading them changes nothing."""
        findings = self._findings()
        if not self.are_several:
            return list(findings.values())
        keys = dict.fromkeys(self._chosen(findings.values()))
        keys |= dict.fromkeys(map(self._root.mirrors.key, self._root.asked))
        return [findings[key] for key in keys]

    def with_margin(self, finding: Finding) -> Finding:
        """Where the search has no margin for the turn, the model's own is taken."""
        if finding.margin is not None:
            return finding
        return replace(finding, margin=self._margin(finding.turn, None))

    def heat(self) -> dict[str, float]:
        """For each cell, the share of the visits that went to turns with a stone there."""
        cells, (_, by_bit) = self._root.game.cells, self.tree.forest.turns(self._root.state, 0)
        at_root, total = self.tree.forest.tally(self._root.state)[0], self._total()
        visits = Counter(
            {name: at_root * by_bit[bit.bit_length() - 1] for name, bit in cells.bit.items()}
        )
        for turn, own in self._own_visits.items():
            visits.update(dict.fromkeys(cells.write(turn).split(","), own))
        return {name: each / total for name, each in visits.items() if each > 0}

    def _total(self) -> float:
        return self.tree.forest.tally(self._root.state)[0] + self._own_visits.total()

    def _order(self, finding: Finding) -> tuple[float, ...]:
        return self._proofs.of(finding.turn), *finding.rank

    def _chosen(self, findings: Iterable[Finding]) -> list[int]:
        """The keys of the best turns that have had half their share, then of the most visited."""
        enough = self._share * self._total() / 2

        def order(finding: Finding) -> tuple[float, ...]:
            visits = _visits(finding)
            has_enough_visits = visits >= enough or not self._root.after(finding.turn)[2]
            return (
                self._proofs.of(finding.turn),
                has_enough_visits,
                *(finding.rank if has_enough_visits else [visits]),
            )

        best = sorted(findings, key=order, reverse=True)[: self._root.top]
        return [self._root.mirrors.key(each.turn) for each in best]

    def _from_root(self) -> dict[int, Tally]:
        return self.tree.forest.turns(self._root.state, self._root.breadth + _SPARE_TURNS)[0]

    def _tally_after(self, turn: int) -> Tally:
        visits, losses, margins, proof = self.tree.forest.tally(self._root.after(turn))
        return visits, visits - losses, -margins, -proof

    def _findings(self) -> dict[int, Finding]:
        """One for each set of mirror images: the orders of a turn's stones lead to several."""
        from_root, by_key = self._from_root(), dict[int, dict[int, float]]()
        wins = [turn for turn, proof in self._proofs.turns.items() if proof == WIN]
        tallies = {}
        for turn in dict.fromkeys([*from_root, *self._own_visits, *wins]):
            tallies[turn] = through_root = from_root.get(turn, _NO_TALLY)
            visits = through_root[0] + self._own_visits.get(turn, 0)
            if self.are_several and (own := self._tally_after(turn))[0] >= through_root[0]:
                tallies[turn], visits = own, max(visits, own[0])
            by_key.setdefault(self._root.mirrors.key(turn), {})[turn] = visits
        findings = {}
        most = max((sum(each.values()) for each in by_key.values()), default=0)
        for key, by_image in by_key.items():
            turn = max(by_image, key=by_image.__getitem__)
            findings[key] = self._finding(turn, tallies[turn], by_image)
            if not self.are_several:
                findings[key] = self._ranked_for_play(findings[key], tallies[turn], most)
        return findings

    def _finding(self, turn: int, tally: Tally, by_image: dict[int, float]) -> Finding:
        """Ranked by the figures that are shown: the chance, and then the margin."""
        (visits, wins, margins, _), proof = tally, self._proofs.of(turn)
        margin = (
            self._margin(turn, margins / visits if visits else None) if visits or proof else None
        )
        if proof or not visits:
            return Finding(turn, (-math.inf, margin or 0), None, margin, by_image)
        overall = 0.5 if self.tree.model else self.tree.mean(self._root.state)
        # The search after a proof is short, however long the proof took.
        nodes = int(self._total()) if self.tree.ignores_proofs else self._budget.nodes
        chance = self.tree.chance(visits, wins, overall, nodes)
        if self.are_several:
            chance = as_estimate(round(chance, 3))
        return Finding(turn, (chance, margin or 0), chance, margin, by_image)

    def _margin(self, turn: int, searched: float | None) -> float | None:
        """It is exact if the turn ends the game, and never contradicts a proof."""
        if not (self.tree.knows_margins and self.tree.net):
            return None
        state, board, proof = self._root.after(turn), self._root.game.board, self._proofs.of(turn)

        def lead() -> float:
            theirs, mine = (max(board.group_sizes(side), default=1) for side in state[:2])
            return mine - theirs

        if not state[2]:
            return lead()
        margin = -self.tree.net.evaluate(state)[3] if searched is None else searched
        if abs(margin) > _ROUT * self._root.game.size:
            margin = max(margin, lead(), key=lambda each: each * margin)
        return margin if proof * margin >= 0 else 0

    def _ranked_for_play(self, finding: Finding, tally: Tally, most_visits: float) -> Finding:
        """A lone line comes from the narrow search, so few visits count against a turn."""
        visits = _visits(finding)
        if self._proofs.of(finding.turn) and finding.margin is not None:
            is_exact = not self._root.after(finding.turn)[2]
            doubt = 0 if is_exact else _MARGIN_DOUBT / math.sqrt(1 + visits)
            return replace(finding, rank=(finding.margin - doubt,))
        if not tally[0]:
            return finding
        scale = visits / tally[0]
        merged = visits, scale * tally[1], scale * tally[2], UNKNOWN
        return replace(finding, rank=(self.tree.forest.merit(merged, most_visits),))


def _visits(finding: Finding) -> float:
    return sum(finding.visits.values())
