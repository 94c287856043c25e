"""Estimates what a proof will cost, from random paths through its tree (Knuth's method).

On a path, the winner plays the turn that the search would try, and the loser a turn drawn by its
cost according to the guide. Once the rest is cheap, it is proven. Those nodes, divided by the
chance of the path, are one estimate of the whole.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from random import Random
from statistics import fmean, stdev
from typing import TYPE_CHECKING, NamedTuple

from solver.core.engine import Control
from solver.core.seeds import derive_seed

from ..model import Model, shipped_guide
from ..native import native_module
from ..rules import Catchup
from .params import search_params

if TYPE_CHECKING:
    from ..native._native import State, Step, Tally

NODES_PER_SIMULATION = 17  # What the exact search gets through in the time of one.
_BYTES = 2 << 20
_LEAF_NODES = 20_000
_SIMULATIONS = 1000
_TURNS_COMPARED, _NEARLY_BEST = 8, 0.05
_TURNS_DRAWN, _NODES_PER_TURN_DRAWN = 300, 40
_DRAW_EXPONENT = 0.6  # The power of the guide's cost by which a turn is drawn.
# In a whole proof, the loser's turns share work. These are the factor that this saves at each of
# them, as fitted to finished proofs, and the factor by which that fit may be off.
SHARING_FACTOR, SHARING_ERROR = 2.0, 9.0
_MIN_SHOWN_SHARE, _MAX_SHOWN_SHARE = 0.001, 0.9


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
        self._native, self._game, self._leaf_nodes = native_module(game.size), game, leaf_nodes
        self._guide, net = shipped_guide().net(game), model.net(game)
        self._endgame = self._native.Endgame(game.board, 1, _BYTES, self._guide)
        self._tree = self._native.Forest(game.board, 1, _BYTES, True, net, search_params())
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
            if not (turn := self._winners_turn(state)):
                turn, inverse_chance = self._losers_turn(state, random)
                weight, draws = weight * inverse_chance / SHARING_FACTOR, draws + 1
            state = self._after(state, turn)
        return None

    def _step(self, nodes: int) -> Step:
        step: Step = self._native.Step(Control(), math.inf, nodes)
        return step

    def _after(self, state: State, turn: int) -> State:
        return state[1], state[0] | turn, self._game.board.stones_after(state, turn)

    def _empty(self, state: State) -> list[int]:
        return [bit for bit in self._game.cells.bit.values() if not bit & (state[0] | state[1])]

    def _cost_if_won(self, state: State, by_mover: bool) -> float:
        empties = (self._game.cells.full ^ state[0] ^ state[1]).bit_count()
        ease = self._guide.evaluate(state)[3] if empties else 0
        return float(2 ** min(max(empties - (ease if by_mover else -ease), 0), empties))

    def _proof_nodes(self, state: State) -> int:
        """The nodes that proving the state takes, or 0 if that is more than a leaf may."""
        if not state[2]:
            return 1
        if min(self._cost_if_won(state, each) for each in (True, False)) > 3000 * self._leaf_nodes:
            return 0
        self._endgame.clear()
        self._endgame.grow(self._leaf_nodes // 8, self._leaf_nodes)
        proof, _, _ = self._endgame.solve(
            0, state, 0, self._step(1), self._leaf_nodes, False, False
        )
        self.nodes += self._endgame.nodes
        return max(int(self._endgame.nodes), 1) if proof else 0

    def _winners_turn(self, state: State) -> int:
        """The good turn that is cheapest to prove, or 0 if the mover seems to lose."""
        self._tree.reset(0)
        self._tree.anchor(state)
        self._tree.search(0, 1, state, self._step(_SIMULATIONS))
        self.nodes += _SIMULATIONS * NODES_PER_SIMULATION
        tallies: dict[int, Tally] = self._tree.turns(state, _TURNS_COMPARED)[0]
        chances = {turn: wins / visits for turn, (visits, wins, _, _) in tallies.items() if visits}
        if (best := next(iter(chances.values()), 0)) < 0.5:
            return 0
        good = (turn for turn, chance in chances.items() if chance >= best - _NEARLY_BEST)
        return min(good, key=lambda turn: self._cost_if_won(self._after(state, turn), False))

    def _losers_turn(self, state: State, random: Random) -> tuple[int, float]:
        """A turn drawn at random, and the number of turns that it stands for."""
        empty, sizes = self._empty(state), range(1, state[2] + 1)
        counts = [math.comb(len(empty), size) for size in sizes]
        turns = [
            sum(random.sample(empty, n)) for n in random.choices(sizes, counts, k=_TURNS_DRAWN)
        ]
        self.nodes += _TURNS_DRAWN * _NODES_PER_TURN_DRAWN
        odds = [
            self._cost_if_won(self._after(state, turn), True) ** _DRAW_EXPONENT for turn in turns
        ]
        (drawn,) = random.choices(range(_TURNS_DRAWN), odds)
        images = 1 + len(self._game.board.symmetries(state))  # The table meets them as one.
        return turns[drawn], sum(counts) * fmean(odds) / odds[drawn] / images
