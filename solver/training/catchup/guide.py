"""Trains the guide of the exact search: it guides proofs, and is then fitted to what they cost.

python -m solver.training.catchup.guide OUT [GENERATIONS] [SIZE] [START]
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from solver.core.errors import BadInput
from solver.core.seeds import derive_seed
from solver.games.catchup.cells import SIZES
from solver.games.catchup.engines.budget import Budget
from solver.games.catchup.engines.exact import ExactSearch
from solver.games.catchup.engines.proof_cost import ProofSampler
from solver.games.catchup.model import Model, read_model, shipped_guide, shipped_model
from solver.games.catchup.native.constants import EASE_ONE
from solver.games.catchup.rules import Catchup
from solver.games.catchup.states import State, after, count_empty
from solver.io.run_folder import write_bytes
from solver.parallel.pool import Job, Pool, open_pool

from .fitting import BATCH_SIZE, Losses, fit, gradient_on_cpu, measure
from .games import SelfPlay
from .layout import layout_of
from .optimiser import Optimiser
from .plan import Plan
from .samples import SAMPLE, Samples, by_phase, count_cells, count_stones
from .window import OVERLAP, split

if TYPE_CHECKING:
    from solver.games.catchup.native._native import Net

_LOSS_WEIGHTS = Losses(value=1, policy=1, ends_largest=0, final_margin=4, error=0)
_EMPTIES = range(19, 34)
# Most proofs of size 4 are from deep in its solution, below the positions that it is measured on.
_SIZE_4, _SIZE_4_OPENING, _SIZE_4_EMPTIES, _SOLUTION_SHARE = Catchup(size=4), "d4", 28, 0.8
_COST_SHARES = (0.02, 0.5)  # Of a proof's limit: what the guide may expect it to take.
_PROOFS, _NODES, _GAME_NODES = 1200, 1_500_000, 30
_PROOF_BYTES = 16 << 20
_EPOCHS, _FIRST_LEARNING_RATE = 6, 0.3
# A choice matters as much as its proof costs, but dear proofs are few. So between these costs, in
# bits, a sample is drawn by a power of its cost.
_WEIGHTED_BITS, _WEIGHT_POWER = (9, 17), 0.4


@dataclass
class Proofs(Job[int, tuple[int, bytes]]):
    """Gives the samples from one proof. A large proof is mostly answers to bad turns, so this goes
    down such a proof at random, to where the rest is cheap enough."""

    games: SelfPlay
    guide: Model
    nodes: int
    _searches: dict[Catchup, tuple[ProofSampler, ExactSearch, Net]] = field(default_factory=dict)

    def __call__(self, seed: int) -> tuple[int, bytes]:
        random = Random(derive_seed(seed, "proof"))
        game = self.games.variant(seed)
        most_empties = _SIZE_4_EMPTIES if game == _SIZE_4 else _EMPTIES.stop
        if game == _SIZE_4 and random.random() < _SOLUTION_SHARE:
            state = after(game, game.start().state, game.cells.bit[_SIZE_4_OPENING])
        else:
            state = self._from_a_game(game, seed)
        sampler, exact, model = self._searches_for(game)
        low, high = _COST_SHARES
        cost = self.nodes * low * (high / low) ** random.random()
        while state[2] and (count_empty(game, state) > most_empties or sampler.cost(state) > cost):
            is_opening = state[0] == 0
            turn = 0 if is_opening else sampler.winners_turn(state)
            state = after(game, state, turn or sampler.losers_turn(state, random)[0])
        if not state[2]:
            return seed, b""
        exact.endgame.clear()
        exact.make_room(budget := Budget(game), int(cost))
        return seed, exact.endgame.guide_samples(state, model, budget.step(), self.nodes, seed)

    def _from_a_game(self, game: Catchup, seed: int) -> State:
        """One of its late positions, or its last if it has none."""
        played = np.frombuffer(self.games(seed)[1], dtype=SAMPLE)
        states = [
            (mine, theirs, min(int(sample["left"]), count_empty(game, (mine, theirs, 0))))
            for sample in played[played["placed"] == 0]
            for mine, theirs in [[int(low) | int(high) << 64 for low, high in sample["stones"]]]
        ]
        late = [state for state in states if count_empty(game, state) in _EMPTIES]
        return Random(seed).choice(late or states[-1:] or [(0, game.cells.full, 0)])

    def _searches_for(self, game: Catchup) -> tuple[ProofSampler, ExactSearch, Net]:
        assert self.games.model
        if game not in self._searches:
            sampler = ProofSampler(game, self.games.model)
            exact = ExactSearch(game, 1, _PROOF_BYTES, guide=self.guide.net(game))
            self._searches[game] = sampler, exact, self.games.model.net(game)
        return self._searches[game]


def _drawn_by_cost(samples: Samples, seed: int) -> Samples:
    ease = np.abs(samples["unused"].astype(np.int8) / EASE_ONE)
    bits = (count_cells(samples) - count_stones(samples) - ease).clip(*_WEIGHTED_BITS)
    odds = 2 ** (_WEIGHT_POWER * bits)
    return np.random.default_rng(seed).choice(samples, len(samples), p=odds / odds.sum())


def train_guide(
    guide: Model, games: SelfPlay, proofs: int, nodes: int, seed: int, pool: Pool
) -> Iterator[tuple[Model, Losses]]:
    """Gives generation after generation. The first `guide` can be a model for the tree search,
    since a large margin is much like an easy proof."""
    layout, window = layout_of(guide.shape), list[Samples]()
    starts = [layout.taking(guide, phase) for phase in range(guide.phases)]
    if not (optimisers := [Optimiser(layout, each) for each in starts if each is not None]):
        raise BadInput("a guide cannot start from a model of format 1")
    with ThreadPoolExecutor(1) as executor:
        gradient = gradient_on_cpu(executor, _LOSS_WEIGHTS)
        for generation in count(1):
            seeds = (derive_seed(seed, generation, proof) for proof in range(proofs))
            with closing(pool.map(Proofs(games, guide, nodes), seeds)) as found:
                new = np.frombuffer(b"".join(samples for _, samples in sorted(found)), dtype=SAMPLE)
            unseen, kept = split(new)
            window = [kept, *window][: generation - generation // 3]
            phases = by_phase(np.concatenate(window), len(optimisers), OVERLAP)
            steps, pace = _EPOCHS * len(new) // BATCH_SIZE, _FIRST_LEARNING_RATE / generation**0.5
            draws = derive_seed(seed, generation)
            averaged = [
                fit(optimiser, gradient, _drawn_by_cost(seen, draws), steps, pace, draws)
                if len(seen)
                else optimiser.parameters
                for optimiser, seen in zip(optimisers, phases, strict=True)
            ]
            guide = layout.as_model(*averaged)
            yield guide, measure(guide.shape, averaged, unseen)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("generations", nargs="?", type=int, default=10)
    parser.add_argument("size", nargs="?", type=int, choices=(0, *SIZES), help="0 is for all games")
    parser.add_argument("start", nargs="?", help="a guide or model; by default the shipped guide")
    args = parser.parse_args()
    game = Catchup(size=args.size) if args.size else None
    games = SelfPlay({game: 1} if game else Plan(seed=1).mix(), _GAME_NODES, shipped_model())
    with closing(open_pool()) as pool:
        first = read_model(args.start) if args.start else shipped_guide(game)
        generations = train_guide(first, games, _PROOFS, _NODES, 1, pool)
        for guide, losses in islice(generations, args.generations):
            write_bytes(args.out, guide.as_bytes())
            print(
                f"value loss {losses.value:.3f}, policy loss {losses.policy:.3f}, "
                f"ease loss {losses.final_margin:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    import_module(__spec__.name).main()  # Workers cannot find a job's class in __main__.
