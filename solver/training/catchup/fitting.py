"""Fits the network to samples.

Tried, with no gain in a match: labels from a teacher of five times the size, which was itself only
2% better on the same games, and six more inputs for each group.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from solver.games.catchup.cells import SIZES
from solver.games.catchup.model import Shape
from solver.games.catchup.native import native_module

from .layout import Floats
from .optimiser import Optimiser
from .quantisation import quantised
from .samples import SAMPLE, Samples, by_phase, drawn

if TYPE_CHECKING:
    from solver.games.catchup.native._native import Learner

BATCH_SIZE = 1024
PARTS = 4  # Of a batch. The gradient is their sum, so it is the same with any number of threads.
_AVERAGED_SHARE = 0.6  # Of a fit's steps.
_SAMPLES_FOR_ROUNDING = 8000


class Losses(NamedTuple):
    """In nats a sample. The first two are 0 for a network that gives the samples' own figures."""

    value: float
    policy: float
    ends_largest: float
    """Summed over the nodes and the two sides."""
    final_margin: float
    error: float


LOSS_WEIGHTS = Losses(value=2, policy=2, ends_largest=0.01, final_margin=0.15, error=0.5)
Gradient = Callable[[Shape, Floats, bytes], Floats]
"""Of the weighted losses, summed over the samples."""


@cache
def learner(part: int = 0) -> Learner:
    made: Learner = native_module(SIZES[-1]).Learner()
    return made


def gradient_on_cpu(threads: Executor, loss_weights: Losses = LOSS_WEIGHTS) -> Gradient:
    def gradient(shape: Shape, parameters: Floats, samples: bytes) -> Floats:
        parts = np.array_split(np.frombuffer(samples, dtype=SAMPLE), PARTS)
        slopes = np.zeros((PARTS, len(parameters)), dtype=np.float32)

        def add(part: int) -> None:
            weights, chosen = loss_weights._asdict(), parts[part].data.tobytes()
            learner(part).add_gradient(shape, parameters, chosen, weights, slopes[part])

        list(threads.map(add, range(PARTS)))
        total: Floats = slopes.sum(axis=0)
        return total

    return gradient


# NumPy's own threads would spin between the optimiser's small products, on the gradient's cores.
@threadpool_limits.wrap(limits=1)
def fit(
    optimiser: Optimiser,
    gradient: Gradient,
    samples: Samples,
    steps: int,
    pace: float,
    seed: int,
    stepped: Callable[[], object] = lambda: None,
    earlier: Floats | None = None,
) -> Floats:
    """Trains the optimiser's parameters on, and returns others to play with. The learning rate
    stays high, and those are the mean of the later steps, which is free of their noise. What an
    `earlier` fit returned makes up half of it. They are rounded as the search holds them."""
    random, layout = np.random.default_rng(seed), optimiser.layout
    batch_size = min(BATCH_SIZE, max(len(samples) // 8, PARTS))

    unaveraged, mean = int((1 - _AVERAGED_SHARE) * steps), optimiser.parameters.copy()
    for done in range(steps):
        slopes = gradient(layout.shape, optimiser.parameters, drawn(samples, batch_size, random))
        slopes /= batch_size
        optimiser.step(slopes, pace)
        if done >= unaveraged:
            mean += (optimiser.parameters - mean) / (done - unaveraged + 1)
        stepped()
    if earlier is not None:
        mean += (earlier - mean) / 2
    typical = drawn(samples, min(len(samples), _SAMPLES_FOR_ROUNDING), random)
    products = learner().input_products(layout.shape, mean, typical)
    return quantised(layout, mean, np.frombuffer(products, np.float32))


def measure(shape: Shape, networks: Sequence[Floats], samples: Samples) -> Losses:
    """The policy's loss is a mean weighted by how far each sample's policy is trusted."""
    sums = np.zeros(len(Losses._fields))
    for parameters, chosen in zip(networks, by_phase(samples, len(networks)), strict=True):
        for first in range(0, len(chosen), BATCH_SIZE):
            batch = chosen[first : first + BATCH_SIZE].tobytes()
            sums += Losses(**learner().measure(shape, parameters, batch))
    means = Losses(*map(float, sums / len(samples)))
    return means._replace(policy=float(sums[1] / max(samples["policy_weight"].sum(), 1)))
