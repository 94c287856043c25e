"""The top of a proof, as a graph of positions in which mirror images and transpositions are one.

Nobody is taken to be the winner. Where a turn looks like a win, the cheapest such turn is worked on
alone, and where none does, all turns are. So a turn that is refuted, or comes to look much dearer
than another, is simply left for that one. The graph follows from the attempts alone.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from solver.games.catchup.engines.proof_cost import ProofSampler
from solver.games.catchup.model import shipped_model
from solver.games.catchup.rules import Catchup
from solver.games.catchup.states import LOSS, UNKNOWN, WIN, State, after, canonical

from .attempts import Attempt, Task

# An untried turn replaces the one being proven only if it looks this many times cheaper.
_SWITCH_FACTOR = 8
# A position's own estimate of its cost counts for as much as those of so many of its turns.
_OWN_ESTIMATE_TURNS = 8


class Summary(NamedTuple):
    """Of a position, with all that is known below it. Proofs and chances are its mover's."""

    proof: int
    chance: float
    spent: float
    remaining: float
    """An estimate of the nodes that are still needed."""
    next_child: _Edge | None = None
    """Leads to work that has not been handed out."""


@dataclass(eq=False, slots=True)
class _Node:
    state: State
    parents: list[_Node] = field(default_factory=list)
    edges: dict[State, _Edge] = field(default_factory=dict)
    has_all_turns: bool = False
    summary: Summary | None = None


class _Edge(NamedTuple):
    turn: int
    child: _Node
    chance: float
    """Of the turn, as first guessed."""
    cost: float


class Row(NamedTuple):
    state: State
    turn: int
    is_leaf: bool


class ProofGraph:
    def __init__(self, game: Catchup, root: State) -> None:
        self._game, self._costs = game, ProofSampler(game, shipped_model(game))
        self._root = _Node(canonical(game, root))
        self._nodes = {self._root.state: self._root}
        self._attempts: dict[State, Attempt] = {}
        self._wins: dict[int, list[Attempt]] = defaultdict(list)  # By the winner's stones.
        self._in_progress: set[State] = set()
        self.nodes = 0
        """All that the attempts have taken."""

    @property
    def summary(self) -> Summary:
        return self._summary(self._root)

    def record(self, attempt: Attempt) -> None:
        self.nodes += attempt.nodes
        self._in_progress.discard(attempt.state)
        self._attempts[attempt.state] = attempt
        if attempt.proof == WIN and attempt.nodes:
            self._wins[attempt.state[0]].append(attempt)
        if node := self._nodes.get(attempt.state):
            _invalidate_summary(node)

    def tasks(self) -> Iterator[Task]:
        """Hands out positions, each chosen by what has been recorded until then. It ends when all
        work is handed out, so ask again after more has been recorded."""
        while self._is_waiting(node := self._root) or self.summary.next_child:
            while not self._is_waiting(node) and (edge := self._summary(node).next_child):
                node = edge.child
            if implied := self._implied(node.state):
                self.record(implied)
                continue
            self._in_progress.add(node.state)
            _invalidate_summary(node)
            taken = node.state[0] | node.state[1]
            turns = (each.turn for each in reversed(self._wins[node.state[0]]))
            fits = (t for t in turns if not t & taken and t.bit_count() <= node.state[2])
            yield Task(node.state, next(fits, 0))

    def rows(self) -> Iterator[Row]:
        """The winner's strategy, once the root is proven. Each position comes once."""
        is_won = self.summary.proof == WIN
        due = [self._root] if is_won else [edge.child for edge in self._root.edges.values()]
        seen = set(due)
        for node in filter(lambda each: each.state[2], due):
            if (attempt := self._attempts[node.state]).proof:
                yield Row(node.state, attempt.turn, True)
                continue
            edge = next(e for e in node.edges.values() if self._summary(e.child).proof == LOSS)
            replies = [each.child for each in edge.child.edges.values()]
            is_leaf = not edge.child.state[2] or bool(self._attempts[edge.child.state].proof)
            yield Row(node.state, edge.turn, is_leaf)
            due += [] if is_leaf else [reply for reply in replies if reply not in seen]
            seen.update([] if is_leaf else replies)

    def _implied(self, state: State) -> Attempt | None:
        """A win that follows from the zone of another, with the same stones for the winner."""
        for won in self._wins[state[0]]:
            if not (won.state[1] ^ state[1]) & won.zone and won.turn.bit_count() <= state[2]:
                return Attempt(state, WIN, 0, won.turn, won.zone)
        return None

    def _is_waiting(self, node: _Node) -> bool:
        state = node.state
        return bool(state[2]) and state not in self._attempts and state not in self._in_progress

    def _summary(self, node: _Node) -> Summary:
        node.summary = node.summary or self._summarise(node)
        return node.summary

    def _summarise(self, node: _Node) -> Summary:
        if not node.state[2]:
            return _proven(self._game.board.decided(node.state), 0)
        if not (attempt := self._attempts.get(node.state)):
            return Summary(UNKNOWN, 0.5, 0, 0)
        # A lost root is split even if one search proved it, since a proof has a row for each reply.
        if attempt.proof == WIN or (attempt.proof and node is not self._root):
            return _proven(attempt.proof, attempt.nodes)
        if not node.edges:
            for candidate in attempt.candidates:
                self._link(node, *candidate)
        outlooks = [(edge, self._summary(edge.child)) for edge in node.edges.values()]
        spent = attempt.nodes + sum(below.spent for _, below in outlooks)
        if any(below.proof == LOSS for _, below in outlooks):
            return _proven(WIN, spent)
        undecided = [(edge, below) for edge, below in outlooks if not below.proof]
        if promising := [each for each in undecided if self._chance(*each) > 0.5]:
            edge, below = min(
                promising, key=lambda each: self._cost(each[0], each[1], _SWITCH_FACTOR)
            )
            has_work = self._is_waiting(edge.child) or below.next_child
            cost = self._cost(edge, below, 1)
            return Summary(
                UNKNOWN, self._chance(edge, below), spent, cost, edge if has_work else None
            )
        if not node.has_all_turns:
            self._link_all_turns(node, attempt.cost)
            return self._summarise(node)
        if not undecided:
            return _proven(LOSS, spent)
        return self._summary_of_all(outlooks, spent, attempt.chance)

    def _summary_of_all(
        self, outlooks: list[tuple[_Edge, Summary]], spent: float, chance: float
    ) -> Summary:
        """Every turn must be refuted. All are tried before any is split, so that a turn that wins
        after all shows early, and then the likeliest to win comes first. Those that were tried tell
        what the others will cost."""
        tried = [each for each in outlooks if each[0].child.state in self._attempts]
        untried = [e for e, below in outlooks if not below.proof and not self._is_tried(e)]
        foreseen = sum(edge.cost for edge, _ in tried)
        found = sum(below.spent + below.remaining for _, below in tried)
        trust = len(tried) / (len(tried) + _OWN_ESTIMATE_TURNS)
        factor = 1 - trust + trust * found / (foreseen or 1)
        remaining = sum(below.remaining for _, below in tried)
        remaining += factor * sum(edge.cost for edge in untried)
        waiting = (edge for edge in untried if self._is_waiting(edge.child))
        split = (each for each in tried if each[1].next_child)
        likeliest, _ = min(split, key=lambda each: each[1].chance, default=(None, None))
        return Summary(
            UNKNOWN, min(chance, 0.499), spent, remaining, next(waiting, None) or likeliest
        )

    def _is_tried(self, edge: _Edge) -> bool:
        return edge.child.state in self._attempts

    def _chance(self, edge: _Edge, below: Summary) -> float:
        return 1 - below.chance if self._is_tried(edge) else edge.chance

    def _cost(self, edge: _Edge, below: Summary, untried_factor: float) -> float:
        if self._is_tried(edge):
            return below.remaining
        return edge.cost * (1 if edge.child.state in self._in_progress else untried_factor)

    def _link_all_turns(self, node: _Node, cost: float) -> None:
        """The hardest come first, and share the position's `cost` as the guide would."""
        guesses = self._costs.costs_of_refuting(node.state)
        total = sum(guesses.values())
        for turn in sorted(guesses, key=guesses.__getitem__, reverse=True):
            self._link(node, turn, 0, max(cost, 1) * guesses[turn] / total)
        # Only now: were this interrupted, a node with a few refuted turns would count as lost.
        node.has_all_turns = True

    def _link(self, node: _Node, turn: int, chance: float, cost: float) -> None:
        state = canonical(self._game, after(self._game, node.state, turn))
        if state not in node.edges:
            child = self._nodes.setdefault(state, _Node(state))
            child.parents.append(node)
            node.edges[state] = _Edge(turn, child, chance, cost)


def _proven(proof: int, spent: float) -> Summary:
    return Summary(proof, float(proof == WIN), spent, 0)


def _invalidate_summary(node: _Node) -> None:
    if node.summary:
        node.summary = None
        for parent in node.parents:
            _invalidate_summary(parent)
