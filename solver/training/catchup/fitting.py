"""Fits the network to samples."""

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

from .layout import WEIGHT_STEP, Floats
from .optimiser import Optimiser
from .samples import SAMPLE, Samples, by_phase, drawn

if TYPE_CHECKING:
    from solver.games.catchup.native._native import Learner

BATCH_SIZE = 1024
PARTS = 4  # Of a batch. The gradient is their sum, so it is the same with any number of threads.
_AVERAGED_SHARE, _ROUNDED_SHARE = 0.6, 0.1  # Of a fit's steps.
_MAX_ROUNDED_STEPS, _ROUNDED_PACE = 150, 0.03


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
    `earlier` fit returned makes up half of it. The last steps round the matrices to 8 bits a few
    weights at a time, so the rest make up for it."""
    random, layout = np.random.default_rng(seed), optimiser.layout
    batch_size = min(BATCH_SIZE, max(len(samples) // 8, PARTS))

    def step(trained: Optimiser, pace: float) -> None:
        batch = drawn(samples, batch_size, random)
        slopes = gradient(layout.shape, trained.parameters, batch)
        slopes /= batch_size
        trained.step(slopes, pace)
        stepped()

    last_steps = min(int(_ROUNDED_SHARE * steps), _MAX_ROUNDED_STEPS)
    unaveraged = int((1 - _AVERAGED_SHARE) * (steps - last_steps))
    mean = Optimiser(layout, optimiser.parameters)
    for done in range(steps - last_steps):
        step(optimiser, pace)
        if done >= unaveraged:
            mean.parameters += (optimiser.parameters - mean.parameters) / (done - unaveraged + 1)
    if earlier is not None:
        mean.parameters += (earlier - mean.parameters) / 2
    matrices = mean.parameters[: layout.matrices_end]
    due = random.random(len(matrices)) ** 2 * 0.8 * last_steps
    for done in range(last_steps + 1):
        matrices[due <= done] = (matrices[due <= done] / WEIGHT_STEP).round() * WEIGHT_STEP
        if done < last_steps:
            step(mean, _ROUNDED_PACE * (1 - done / last_steps))
    return mean.parameters


def measure(shape: Shape, networks: Sequence[Floats], samples: Samples) -> Losses:
    """The policy's loss is a mean weighted by how far each sample's policy is trusted."""
    sums = np.zeros(len(Losses._fields))
    for parameters, chosen in zip(networks, by_phase(samples, len(networks)), strict=True):
        for first in range(0, len(chosen), BATCH_SIZE):
            batch = chosen[first : first + BATCH_SIZE].tobytes()
            sums += Losses(**learner().measure(shape, parameters, batch))
    means = Losses(*map(float, sums / len(samples)))
    return means._replace(policy=float(sums[1] / max(samples["policy_weight"].sum(), 1)))
