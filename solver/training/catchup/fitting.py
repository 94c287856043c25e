"""Fits the network to samples."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .batches import Batch, Samples, batch_of
from .network import Network, Outputs
from .optimiser import Optimiser

BATCH_SIZE = 256
_AVERAGED_SHARE, _ROUNDED_SHARE = 0.6, 0.1  # Of a fit's steps.
_MAX_ROUNDED_STEPS, _ROUNDED_PACE = 150, 0.03
_VALUE_WEIGHT, _LARGEST_WEIGHT, _MARGIN_WEIGHT, _ERROR_WEIGHT = 2.0, 1.0, 0.15, 0.5


class Losses(NamedTuple):
    """In nats. The first two are 0 for a network that gives the samples' own figures."""

    value: Tensor
    policy: Tensor
    ends_largest: Tensor
    final_margin: Tensor
    error: Tensor

    @property
    def total(self) -> Tensor:
        helpers = _LARGEST_WEIGHT * self.ends_largest + _MARGIN_WEIGHT * self.final_margin
        return _VALUE_WEIGHT * self.value + self.policy + helpers + _ERROR_WEIGHT * self.error


def log_priors(outputs: Outputs, batch: Batch) -> tuple[Tensor, Tensor]:
    """Of the cells, and of ending the turn: a softmax over each sample's legal moves."""
    owner, end = batch.cell_owner, outputs.end_turn.masked_fill(~batch.placed, -1e4)
    highest = end.detach().scatter_reduce(0, owner, outputs.cells.detach(), "amax")
    cells, end = outputs.cells - highest.index_select(0, owner), end - highest
    log_total = end.exp().index_add(0, owner, cells.exp()).log()
    return cells - log_total.index_select(0, owner), end - log_total


def losses(network: Network, batch: Batch) -> Losses:
    outputs: Outputs = network(batch)
    owner = batch.cell_owner
    visits = batch.end_policy.index_add(0, owner, batch.cell_policy).clamp(min=1)
    shares = batch.cell_policy / visits[owner], batch.end_policy / visits
    cells, end = (
        torch.xlogy(share, share) - share * log_prior
        for share, log_prior in zip(shares, log_priors(outputs, batch), strict=True)
    )
    policy = end.index_add(0, owner, cells) @ batch.policy_weight
    error = (outputs.value.detach().sigmoid() - batch.value).abs()
    entropy = functional.binary_cross_entropy(batch.value, batch.value)
    return Losses(
        functional.binary_cross_entropy_with_logits(outputs.value, batch.value) - entropy,
        policy / batch.policy_weight.sum().clamp(min=1),
        functional.binary_cross_entropy_with_logits(outputs.ends_largest, batch.ends_largest),
        functional.huber_loss(outputs.final_margin, batch.final_margin),
        functional.binary_cross_entropy_with_logits(outputs.error, error),
    )


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def _without_subnormals() -> Iterator[None]:
    """They are slow. The setting holds for all arithmetic on this thread, so it is put back."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_subnormals()
def fit(
    network: Network,
    optimiser: Optimiser,
    samples: Samples,
    steps: int,
    pace: float,
    seed: int,
    stepped: Callable[[], object] = lambda: None,
) -> Network:
    """Trains `network` on, and returns a copy to play with. The learning rate stays high, and the
    copy is the mean of the later steps, which is free of their noise. Its 8-bit weights are then
    rounded, and the last steps let the others make up for that."""
    _keep_freed_memory()
    random = np.random.default_rng(seed)

    def step(trained: Network, optimiser: Optimiser, pace: float) -> None:
        chosen = samples[random.integers(len(samples), size=BATCH_SIZE)]
        torch.autograd.backward(losses(trained, batch_of(chosen, _device_of(trained))).total)
        optimiser.step(pace)
        stepped()

    last_steps = min(int(_ROUNDED_SHARE * steps), _MAX_ROUNDED_STEPS)
    unaveraged = int((1 - _AVERAGED_SHARE) * (steps - last_steps))
    mean = deepcopy(network)
    for done in range(steps - last_steps):
        step(network, optimiser, pace)
        if done >= unaveraged:
            for total, weights in zip(mean.parameters(), network.parameters(), strict=True):
                total.data.lerp_(weights.data, 1 / (done - unaveraged + 1))
    mean.round_to_bytes()
    after_rounding = Optimiser(mean)
    for done in range(last_steps):
        step(mean, after_rounding, _ROUNDED_PACE * (1 - done / last_steps))
    return mean


def _keep_freed_memory() -> None:
    """glibc returns each step's tensors to the system, and faulting them in again takes a third of
    the fit. These are its M_TRIM_THRESHOLD and M_MMAP_THRESHOLD."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(-1, 1 << 30)
        mallopt(-3, 1 << 25)


def _device_of(network: Network) -> torch.device:
    return network.node_head.device


@torch.no_grad()
def measure(network: Network, samples: Samples) -> Losses:
    """The mean losses."""
    parts = np.array_split(samples, len(samples) // BATCH_SIZE + 1)
    table = torch.tensor([losses(network, batch_of(part, _device_of(network))) for part in parts])
    return Losses(*table.mean(dim=0))
