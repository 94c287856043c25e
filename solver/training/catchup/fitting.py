"""Fits the network to samples."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .batches import Batch, Samples, batch_of
from .network import LARGEST_WEIGHT, Network, Outputs

BATCH_SIZE = 256
_WARM_UP_STEPS = 20
_MATRIX_RATE, _OTHER_RATE = 0.02, 0.004
_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.01
_VALUE_WEIGHT, _LARGEST_WEIGHT, _MARGIN_WEIGHT = 2.0, 1.0, 0.05


class Losses(NamedTuple):
    """In nats. The first two are 0 for a network that gives the samples' own figures."""

    value: Tensor
    policy: Tensor
    ends_largest: Tensor
    final_margin: Tensor

    @property
    def total(self) -> Tensor:
        helpers = _LARGEST_WEIGHT * self.ends_largest + _MARGIN_WEIGHT * self.final_margin
        return _VALUE_WEIGHT * self.value + self.policy + helpers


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
    entropy = functional.binary_cross_entropy(batch.value, batch.value)
    return Losses(
        functional.binary_cross_entropy_with_logits(outputs.value, batch.value) - entropy,
        policy / batch.policy_weight.sum().clamp(min=1),
        functional.binary_cross_entropy_with_logits(outputs.ends_largest, batch.ends_largest),
        functional.huber_loss(outputs.final_margin, batch.final_margin),
    )


class _OrthogonalSteps:
    """The Muon optimiser, for stacks of small matrices: it steps along the nearest orthogonal
    matrix to each one's momentum. PyTorch's own takes single matrices, which is too slow here."""

    def __init__(self, matrices: list[torch.nn.Parameter]) -> None:
        self._stacks: dict[tuple[int, ...], list[torch.nn.Parameter]] = {}
        for matrix in matrices:
            self._stacks.setdefault(tuple(matrix.shape), []).append(matrix)
        self._momenta = {
            shape: torch.zeros(len(stack), *shape) for shape, stack in self._stacks.items()
        }

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for shape, stack in self._stacks.items():
            gradients = torch.stack([each.grad for each in stack if each.grad is not None])
            momentum = self._momenta[shape].lerp_(gradients, 1 - _MOMENTUM)
            steps = _orthogonal(gradients.lerp(momentum, _MOMENTUM).view(-1, *shape[-2:]))
            for matrix, step in zip(stack, steps.view_as(momentum), strict=True):
                matrix.mul_(1 - rate * _WEIGHT_DECAY).sub_(step, alpha=rate)


def _orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz iterations, which bring every singular value near 1."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        square = matrices @ matrices.mT
        factor = torch.baddbmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=3.4445)
    return matrices


def fit(
    network: Network,
    samples: Samples,
    steps: int,
    pace: float,
    seed: int,
    stepped: Callable[[], object] = lambda: None,
) -> None:
    """The learning rate starts at `pace` times the usual one, and falls to nothing."""
    torch.set_flush_denormal(True)
    named = dict(network.named_parameters())
    matrices = [named.pop(name) for name in list(named) if "to_" in name]
    orthogonal = _OrthogonalSteps(matrices)
    adam = torch.optim.Adam(named.values(), betas=(_MOMENTUM, 0.99), fused=True)
    random = np.random.default_rng(seed)
    for step in range(steps):
        share = pace * min((step + 1) / _WARM_UP_STEPS, 1) * (1 - step / steps)
        batch = batch_of(samples[random.integers(len(samples), size=BATCH_SIZE)])
        network.zero_grad()
        torch.autograd.backward(losses(network, batch).total)
        orthogonal.step(_MATRIX_RATE * share)
        adam.param_groups[0]["lr"] = _OTHER_RATE * share
        adam.step()
        with torch.no_grad():
            for parameter in named.values():
                parameter.clamp_(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        stepped()


@torch.no_grad()
def measure(network: Network, samples: Samples) -> Losses:
    """The mean losses."""
    parts = np.array_split(samples, len(samples) // BATCH_SIZE + 1)
    table = torch.tensor([losses(network, batch_of(part)) for part in parts])
    return Losses(*table.mean(dim=0))
