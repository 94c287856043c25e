"""Estimates what a proof will cost, from random paths through its tree (Knuth's method).

On a path, the winner plays the turn that the search would try, and the loser a turn drawn by its
cost according to the guide. Once the rest is cheap, it is proven. Those nodes, divided by the
chance of the path, are one estimate of the whole.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from solver.core.seeds import derive_seed

from ..model import Model, shipped_guide
from ..rules import Catchup
from ..states import State, after, canonical, count_empty, count_turns, empty_cells, legal_turns
from .budget import Budget
from .exact import POSITIONS_PER_SIMULATION, ExactSearch
from .params import search_params
from .tree import TreeSearch

_BYTES = 2 << 20
_LEAF_NODES = 20_000
_SIMULATIONS = 1000
_TURNS_COMPARED, _NEARLY_BEST = 8, 0.05
_TURNS_DRAWN, _TURNS_LISTED, _NODES_PER_TURN_DRAWN = 300, 10_000, 40
_DRAW_EXPONENT = 0.6  # The power of the guide's cost by which a turn is drawn.
# In a whole proof, the loser's turns share work. These are the factor that this saves at each of
# them, as fitted to finished proofs, and the factor by which that fit may be off.
SHARING_FACTOR, SHARING_ERROR = 2.0, 9.0
_MIN_SHOWN_SHARE, _MAX_SHOWN_SHARE = 0.001, 0.9
_FORECAST_FROM = 10_000_000  # Nodes of a proof.
_FORECAST_SHARE, _MIN_PATHS = 0.04, 5


class Path(NamedTuple):
    nodes: float
    """The cost of the whole proof, as this path estimates it."""
    draws: int
    """How many turns of the loser were drawn on the path."""


def mean_draws(paths: list[Path]) -> float:
    """The mean number of the loser's turns on a path, weighted by the path's cost."""
    return sum(path.draws * path.nodes for path in paths) / sum(path.nodes for path in paths)


class ProofCost(NamedTuple):
    """In nodes, with a 95% interval."""

    nodes: float
    low: float
    high: float

    @staticmethod
    def of(paths: list[Path]) -> ProofCost:
        """The mean cost and its interval. Needs two paths or more."""
        each = [path.nodes for path in paths]
        nodes = fmean(each)
        by_sampling = 1.96 * stdev(each) / len(each) ** 0.5 / nodes
        factor = math.exp(
            math.hypot(by_sampling, mean_draws(paths) ** 0.5 * math.log(SHARING_ERROR))
        )
        return ProofCost(nodes, nodes / factor, nodes * factor)

    def progress(self, spent: float) -> str:
        """The share that is done, in words. It never calls an unfinished proof complete."""
        if spent > _MAX_SHOWN_SHARE * self.nodes:
            return "longer than estimated"
        if spent < _MIN_SHOWN_SHARE * self.nodes:
            return f"about 1/{float(f'{self.nodes / spent:.1g}'):,.0f} done"
        share, most, least = (100 * min(spent / nodes, _MAX_SHOWN_SHARE) for nodes in self)
        return f"about {share:.2g}% done ({least:.2g}% to {most:.2g}%)"


class ProofSampler:
    """Its searches are its own, so it disturbs no proof, and a path depends on its seed alone."""

    def __init__(self, game: Catchup, model: Model, leaf_nodes: int = _LEAF_NODES) -> None:
        self._game, self._leaf_nodes = game, leaf_nodes
        self._guide = shipped_guide(game).net(game)
        self._exact = ExactSearch(game, 1, _BYTES, guide=self._guide)
        self._tree = TreeSearch(game, 1, _BYTES, search_params(), model, model.net(game))
        self._tree.ignore_proofs()
        self.nodes = 0
        """What the paths have taken so far, with all work counted as nodes."""

    def path(
        self, state: State, seed: int, going: Callable[[], bool] = lambda: True
    ) -> Path | None:
        random, weight, draws = Random(derive_seed(seed, "path")), 1.0, 0
        while going():
            if nodes := self._proof_nodes(state):
                return Path(weight * nodes, draws)
            if not (turn := self.winners_turn(state)):
                turn, inverse_chance = self.losers_turn(state, random)
                weight, draws = weight * inverse_chance / SHARING_FACTOR, draws + 1
            state = after(self._game, state, turn)
        return None

    def cost_if_won(self, state: State, by_mover: bool) -> float:
        """The guide's estimate of the nodes that prove a win for that side."""
        empties = count_empty(self._game, state)
        ease = self._guide.evaluate(state)[3] if empties else 0
        return float(2 ** min(max(empties - (ease if by_mover else -ease), 0), empties))

    def costs_of_refuting(self, state: State) -> dict[int, float]:
        """For each turn but for mirror images, the guide's estimate for proving that it loses."""
        game = self._game
        turns = {canonical(game, after(game, state, t)): t for t in legal_turns(game, state)}
        self.nodes += len(turns) * _NODES_PER_TURN_DRAWN
        return {turn: self.cost_if_won(later, True) for later, turn in turns.items()}

    def cost_if_lost(self, state: State) -> float:
        """From the costs of refuting each turn, unless there are too many to list."""
        if count_turns(self._game, state) > _TURNS_LISTED:
            return self.cost_if_won(state, by_mover=False)
        return 1 + sum(self.costs_of_refuting(state).values())

    def cost(self, state: State) -> float:
        return min(self.cost_if_won(state, by_mover) for by_mover in (True, False))

    def _proof_nodes(self, state: State) -> int:
        """The nodes that proving the state takes, or 0 if that is more than a leaf may."""
        if not state[2]:
            return 1
        if self.cost(state) > 3000 * self._leaf_nodes:
            return 0
        self._exact.endgame.clear()
        budget = Budget(self._game)
        proof = self._exact.prove(budget, state, self._leaf_nodes)
        self.nodes += budget.nodes
        return max(budget.nodes, 1) if proof else 0

    def winners_turn(self, state: State) -> int:
        """The good turn that is cheapest to prove, or 0 if the mover seems to lose."""
        self._tree.forest.reset(0)
        self._tree.forest.anchor(state)
        self._tree.simulate(Budget(self._game), state, _SIMULATIONS)
        self.nodes += _SIMULATIONS * POSITIONS_PER_SIMULATION
        tallies = self._tree.forest.turns(state, _TURNS_COMPARED)[0]
        chances = {turn: wins / visits for turn, (visits, wins, _, _) in tallies.items() if visits}
        if (best := next(iter(chances.values()), 0)) < 0.5:
            return 0
        good = (turn for turn, chance in chances.items() if chance >= best - _NEARLY_BEST)
        return min(good, key=lambda turn: self.cost_if_won(after(self._game, state, turn), False))

    def losers_turn(self, state: State, random: Random) -> tuple[int, float]:
        """A turn drawn at random, and the number of turns that it stands for."""
        empty, sizes = empty_cells(self._game, state), range(1, state[2] + 1)
        counts = [math.comb(len(empty), size) for size in sizes]
        turns = [
            sum(random.sample(empty, n)) for n in random.choices(sizes, counts, k=_TURNS_DRAWN)
        ]
        self.nodes += _TURNS_DRAWN * _NODES_PER_TURN_DRAWN
        costs = [self.cost_if_won(after(self._game, state, turn), True) for turn in turns]
        odds = [cost**_DRAW_EXPONENT for cost in costs]
        (drawn,) = random.choices(range(_TURNS_DRAWN), odds)
        images = 1 + len(self._game.board.symmetries(state))  # The table meets them as one.
        return turns[drawn], sum(counts) * fmean(odds) / odds[drawn] / images


class Forecast:
    """Of one long proof, for someone who watches it. It takes a small share of the proof's time."""

    def __init__(self, game: Catchup, model: Model, state: State) -> None:
        self._make_sampler, self._state = partial(ProofSampler, game, model), state
        self._sampler: ProofSampler | None = None
        self._paths: list[Path] = []

    def progress(self, nodes: int, threads: int, budget: Budget) -> list[str]:
        """How much is done after so many nodes, or nothing while it is too early to tell."""
        if nodes < _FORECAST_FROM:
            return []
        sampler = self._sampler = self._sampler or self._make_sampler()
        while sampler.nodes < _FORECAST_SHARE * nodes / threads and (
            path := sampler.path(self._state, len(self._paths), lambda: budget.going)
        ):
            self._paths.append(path)
        return [ProofCost.of(self._paths).progress(nodes)] if len(self._paths) >= _MIN_PATHS else []
