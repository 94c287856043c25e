"""Trains the guide of the exact search: it guides proofs, and is then fitted to what they cost.

python -m solver.training.catchup.guide guide.net --generations 10
"""

from __future__ import annotations

import math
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

from solver.core.engine import Control
from solver.core.errors import BadInput
from solver.core.seeds import derive_seed
from solver.games.catchup.model import SHIPPED, Model, read_model, shipped_model
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import RULE_NAMES, Catchup
from solver.io.run_folder import write_bytes
from solver.parallel.pool import Job, Pool, open_pool

from .fitting import BATCH_SIZE, Losses, fit, gradient_on_cpu, measure
from .games import SelfPlay
from .layout import layout_of
from .optimiser import Optimiser
from .plan import Plan
from .samples import SAMPLE, Samples
from .window import split

if TYPE_CHECKING:
    from solver.games.catchup.native._native import Endgame, Net

_LOSS_WEIGHTS = Losses(value=1, policy=1, ends_largest=0, final_margin=4, error=0)
_EMPTIES = range(19, 29)
_PROOF_BYTES = 16 << 20
_EPOCHS, _FIRST_LEARNING_RATE = 6, 0.5


@dataclass
class Proofs(Job[int, tuple[int, bytes]]):
    """Plays a quick game, and gives the samples from trying to prove one of its late positions."""

    games: SelfPlay
    guide: Model
    nodes: int
    _searches: dict[Catchup, tuple[Endgame, Net]] = field(default_factory=dict)

    def __call__(self, seed: int) -> tuple[int, bytes]:
        assert self.games.model
        played = np.frombuffer(self.games(seed)[1], dtype=SAMPLE)
        game = Catchup(int(played["size"][0]), RULE_NAMES[played["rules"][0]])
        states = [
            (mine, theirs, int(sample["left"]))
            for sample in played[played["placed"] == 0]
            for mine, theirs in [[int(low) | int(high) << 64 for low, high in sample["stones"]]]
            if len(game.cells.bit) - (mine | theirs).bit_count() in _EMPTIES
        ]
        if not states:
            return seed, b""
        native = native_module(game.size)
        if game not in self._searches:
            endgame = native.Endgame(game.board, 1, _PROOF_BYTES, self.guide.net(game))
            self._searches[game] = endgame, self.games.model.net(game)
        endgame, model = self._searches[game]
        endgame.clear()
        endgame.grow(self.nodes // 16, self.nodes)
        step = native.Step(Control(), math.inf, self.nodes)
        return seed, endgame.guide_samples(
            Random(seed).choice(states), model, step, self.nodes, seed
        )


def train_guide(
    guide: Model, games: SelfPlay, proofs: int, nodes: int, seed: int, pool: Pool
) -> Iterator[tuple[Model, Losses]]:
    """Gives generation after generation. The first `guide` can be a model for the tree search,
    since a large margin is much like an easy proof."""
    layout, window = layout_of(guide.shape), list[Samples]()
    if (parameters := layout.taking(guide)) is None:
        raise BadInput("a guide cannot start from a model of format 1")
    optimiser = Optimiser(layout, parameters)
    with ThreadPoolExecutor(1) as executor:
        gradient = gradient_on_cpu(executor, _LOSS_WEIGHTS)
        for generation in count(1):
            seeds = (derive_seed(seed, generation, proof) for proof in range(proofs))
            with closing(pool.map(Proofs(games, guide, nodes), seeds)) as found:
                new = np.frombuffer(b"".join(samples for _, samples in sorted(found)), dtype=SAMPLE)
            unseen, kept = split(new)
            window = [kept, *window][: generation - generation // 3]
            seen = np.concatenate(window)
            steps, pace = _EPOCHS * len(new) // BATCH_SIZE, _FIRST_LEARNING_RATE / generation**0.5
            averaged = fit(optimiser, gradient, seen, steps, pace, derive_seed(seed, generation))
            guide = layout.as_model(averaged)
            yield guide, measure(guide.shape, [averaged], unseen)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--start", default=SHIPPED, help="the guide or model to start from")
    parser.add_argument("--generations", type=int, default=10)
    parser.add_argument("--proofs", type=int, default=2000, help="in each generation")
    parser.add_argument("--nodes", type=int, default=300_000, help="the limit of each proof")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    games = SelfPlay(Plan(args.seed).mix(), 200, shipped_model())
    with closing(open_pool(args.jobs, None, print)) as pool:
        first = read_model(args.start)
        generations = train_guide(first, games, args.proofs, args.nodes, args.seed, pool)
        for guide, losses in islice(generations, args.generations):
            write_bytes(args.out, guide.as_bytes())
            print(
                f"value loss {losses.value:.3f}, policy loss {losses.policy:.3f}, "
                f"ease loss {losses.final_margin:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    import_module(__spec__.name).main()  # Workers cannot find a job's class in __main__.
