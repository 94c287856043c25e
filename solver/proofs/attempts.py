"""The job of a proof's workers: to solve one position, or else say how to split it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, partial
from queue import SimpleQueue
from statistics import fmean
from threading import Lock
from typing import NamedTuple

from solver.core.engine import Control
from solver.games.catchup.engines.budget import Budget
from solver.games.catchup.engines.exact import POSITIONS_PER_SIMULATION, ExactSearch
from solver.games.catchup.engines.params import search_params
from solver.games.catchup.engines.proof_cost import ProofSampler
from solver.games.catchup.engines.tree import TreeSearch
from solver.games.catchup.model import shipped_guide, shipped_model
from solver.games.catchup.native.constants import MAX_THREADS
from solver.games.catchup.rules import Catchup
from solver.games.catchup.states import UNKNOWN, State, after
from solver.parallel.pool import Job

_TABLE_BYTES, _TREE_BYTES = 512 << 20, 64 << 20  # For each thread.
_MAX_TABLE_BYTES = 8 << 30
# Shares of a leaf's nodes: for a first try, for the tree search, and for estimating the cost.
_FIRST_SHARE, _TREE_SHARE, _SAMPLING_SHARE = 1 / 10, 1 / 50, 1 / 100
_SIMULATIONS = (300, 200_000)
_PATHS = (2, 30)
_SPLIT_UNTRIED_FACTOR = 3  # A position that looks as dear as so many leaves is split at once.
_TURNS_COMPARED, _NEARLY_BEST = 8, 0.1
_ONE_TABLE = Lock()  # Or threads that start together would each make their own.


class Task(NamedTuple):
    state: State
    hint: int = 0
    """A turn that won in a position like it."""


class Candidate(NamedTuple):
    turn: int
    chance: float
    cost: float


class Attempt(NamedTuple):
    """What came of a task. Proofs and chances are the mover's, and costs are in nodes."""

    state: State
    proof: int
    nodes: int
    turn: int = 0
    zone: int = 0
    """A winning turn also wins with any other stones of the loser outside these cells."""
    chance: float = 0.5
    cost: float = 0
    """This and the next are estimates for a position that is still open."""
    candidates: tuple[Candidate, ...] = ()


@dataclass
class Prover(Job[Task, Attempt]):
    """It keeps its table from task to task, since neighbouring positions share most of their
    proofs. For the same reason, up to `threads` may call it at once, and then share that table."""

    game: Catchup
    leaf_nodes: int
    threads: int = 1
    _controls: set[Control] = field(default_factory=set, init=False)

    @cached_property
    def _idle(self) -> SimpleQueue[_Worker]:
        threads, guide = min(self.threads, MAX_THREADS), shipped_guide(self.game).net(self.game)
        memory = min(threads * _TABLE_BYTES, _MAX_TABLE_BYTES)
        exact, idle = ExactSearch(self.game, threads, memory, guide=guide), SimpleQueue[_Worker]()
        for thread in range(exact.endgame.threads):
            idle.put(_Worker(self.game, self.leaf_nodes, exact, thread))
        return idle

    def __call__(self, task: Task) -> Attempt:
        self._controls.add(control := Control())
        with _ONE_TABLE:
            idle = self._idle
        worker = idle.get()
        try:
            return worker.attempt(task, control)
        finally:
            idle.put(worker)
            self._controls.remove(control)

    def abort(self) -> None:
        for control in list(self._controls):
            control.stop()


@dataclass
class _Worker:
    game: Catchup
    leaf_nodes: int
    exact: ExactSearch
    thread: int

    @cached_property
    def _sampler(self) -> ProofSampler:
        return ProofSampler(self.game, shipped_model(self.game), min(self.leaf_nodes, 20_000))

    @cached_property
    def _tree(self) -> TreeSearch:
        model = shipped_model(self.game)
        tree = TreeSearch(self.game, 1, _TREE_BYTES, search_params(), model, model.net(self.game))
        return tree.ignore_proofs()

    def attempt(self, task: Task, control: Control) -> Attempt:
        state, budget = task.state, Budget(self.game, control, nodes=self.leaf_nodes)
        solve = partial(self.exact.solve_on, self.thread, budget, state)
        found = solve(int(_FIRST_SHARE * self.leaf_nodes), task.hint)
        if found.proof:
            return Attempt(state, found.proof, budget.nodes, found.winning_turn, found.zone)
        outlook = self._outlook(state, control)
        hint = outlook.candidates[0].turn if outlook.candidates else task.hint
        while budget.going and outlook.cost < _SPLIT_UNTRIED_FACTOR * self.leaf_nodes:
            # The table grows between the pieces, and so stays as small as the proofs allow.
            found = solve(3 * budget.nodes + 1000, hint)
            if found.proof:
                nodes = outlook.nodes + budget.nodes
                return Attempt(state, found.proof, nodes, found.winning_turn, found.zone)
        cost = max(outlook.cost, 2.0 * self.leaf_nodes)
        scaled = (each._replace(cost=each.cost * cost) for each in outlook.candidates)
        nodes = outlook.nodes + budget.nodes
        return outlook._replace(nodes=nodes, cost=cost, candidates=tuple(scaled))

    def _outlook(self, state: State, control: Control) -> Attempt:
        """Estimates only. The candidates come cheapest first, with costs relative to that one's."""
        tree, sampler = self._tree, self._sampler
        wanted = int(_TREE_SHARE * self.leaf_nodes / POSITIONS_PER_SIMULATION)
        simulations = min(max(wanted, _SIMULATIONS[0]), _SIMULATIONS[1])
        tree.forest.anchor(state)
        tree.simulate(Budget(self.game, control), state, simulations)
        if control.stopped:
            return Attempt(state, UNKNOWN, 0)
        tallies = tree.forest.turns(state, _TURNS_COMPARED)[0]
        chances = {turn: wins / visits for turn, (visits, wins, _, _) in tallies.items() if visits}
        chance = next(iter(chances.values()), 0)
        sampler.nodes = 0
        costs = {
            turn: sampler.cost_if_lost(after(self.game, state, turn))
            # A turn that may well lose is likely to be proven dearly, if at all.
            / (each - 0.5) ** 2
            for turn, each in chances.items()
            if each > max(chance - _NEARLY_BEST, 0.5)
        }
        order = sorted(costs, key=costs.__getitem__)
        candidates = (Candidate(t, chances[t], costs[t] / costs[order[0]]) for t in order)
        paths = list[float]()
        while len(paths) < _PATHS[0] or (
            len(paths) < _PATHS[1] and sampler.nodes < _SAMPLING_SHARE * self.leaf_nodes
        ):
            path = sampler.path(state, len(paths), lambda: not control.stopped)
            paths.append(path.nodes if path else 0)  # Nobody wants an aborted attempt.
        nodes = sampler.nodes + simulations * POSITIONS_PER_SIMULATION
        return Attempt(state, UNKNOWN, nodes, 0, 0, chance, fmean(paths), tuple(candidates))
