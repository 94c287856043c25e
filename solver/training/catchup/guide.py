"""Trains the guide of the exact search: it guides proofs, and is then fitted to what they cost."""

from __future__ import annotations

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from solver.core.engine import Control
from solver.core.errors import BadInput
from solver.core.seeds import derive_seed
from solver.games.catchup.model import Model
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import RULE_NAMES, Catchup
from solver.parallel.pool import Job, Pool

from .fitting import BATCH_SIZE, Losses, fit, gradient_on_cpu, measure
from .games import SelfPlay
from .layout import layout_of
from .optimiser import Optimiser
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
        step = native.Step(Control(), math.inf, 1)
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
