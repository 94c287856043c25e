"""Samples as tensors of a fixed size, in the form of dense.h, and the losses on them."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from solver.games.catchup.native import constants, native_module

from .samples import Samples

if TYPE_CHECKING:
    from solver.games.catchup.native._native import Learner

FEATURES, KINDS, ONE = constants.FEATURES, constants.NODE_KINDS, constants.ONE
_KIND, _RING_LOW, _RING_HIGH, _LINKS = FEATURES, FEATURES + 1, FEATURES + 2, FEATURES + 4
_ILLEGAL = -1e4
_LEAST_ERROR = 0.005  # So that a tiny miss is no surprise.


class Batch(NamedTuple):
    """The last two dimensions of each are the rows of a sample, and what a row holds."""

    rows: Tensor
    targets: Tensor

    def to(self, device: str) -> Batch:
        return Batch(self.rows.to(device), self.targets.to(device))


@cache
def encoder(size: int) -> Learner:
    made: Learner = native_module(size).Learner()
    return made


def encode(samples: Samples) -> Batch:
    """With 64 rows a sample, or with 128 if any board is larger than size 5."""
    slots, rows, targets = encoder(int(samples["size"].max())).encode(samples.tobytes())
    return Batch(
        torch.frombuffer(rows, dtype=torch.uint8).view(len(samples), slots, -1),
        torch.frombuffer(targets, dtype=torch.float32).view(len(samples), slots, -1),
    )


class Graphs(NamedTuple):
    """A batch's rows, unpacked."""

    features: Tensor
    kinds: Tensor
    """One-hot, and all zeros for a row that is no node."""
    ring_shapes: Tensor
    links: Tensor
    """The adjacency matrix."""
    overall: Tensor
    large_board: Tensor

    @staticmethod
    def of(rows: Tensor, dtype: torch.dtype) -> Graphs:
        features = rows[..., :FEATURES].to(dtype) / ONE
        shifts = torch.arange(8, dtype=torch.uint8, device=rows.device)
        return Graphs(
            features,
            (rows[..., _KIND, None] == shifts[:KINDS]).to(dtype),
            rows[..., _RING_LOW].long() + 256 * rows[..., _RING_HIGH].long(),
            (rows[..., _LINKS:, None] >> shifts & 1).flatten(-2).to(dtype),
            features[..., -1, :],
            rows[..., -1, _RING_HIGH, None].to(dtype),
        )


class Outputs(NamedTuple):
    log_priors: Tensor
    """By row. The last is for ending the turn."""
    ends_largest: Tensor
    """This and the next two are logits."""
    value: Tensor
    error: Tensor
    final_margin: Tensor

    @staticmethod
    def of_heads(rows: Tensor, by_node: Tensor, overall: Tensor) -> Outputs:
        """The heads are in the order of layout.h."""
        value, end_turn, margin, error = overall.float().unbind(-1)
        is_last = torch.arange(rows.shape[-2], device=rows.device) == rows.shape[-2] - 1
        logits = torch.where(is_last, end_turn[..., None], by_node[..., 0].float())
        is_legal = torch.where(is_last, rows[..., _RING_LOW] > 0, rows[..., _KIND] == 0)
        log_priors = logits.masked_fill(~is_legal, _ILLEGAL).log_softmax(-1)
        return Outputs(log_priors, by_node[..., 1:].float(), value, error, margin)

    def as_targets(self) -> Tensor:
        overall = torch.stack([self.value.sigmoid(), self.final_margin], dim=-1)
        rest = torch.cat([self.ends_largest[..., :-1, :].sigmoid(), overall[..., None, :]], dim=-2)
        return torch.cat([self.log_priors.exp()[..., None], rest], dim=-1)


def losses(outputs: Outputs, batch: Batch, optimistic: bool = False) -> Tensor:
    """In the order of `Losses`, summed over the samples. An `optimistic` policy learns most from
    the positions that are better than the network thinks, as it does from self-play's weights."""

    def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
        return functional.softplus(logits) - logits * targets

    targets = batch.targets.float()
    policy, value, margin = targets[..., 0], targets[..., -1, 1], targets[..., -1, 2]
    missed = value - outputs.value.detach().sigmoid()
    if optimistic:
        surprise = missed / (outputs.error.detach().sigmoid() + _LEAST_ERROR)
        policy = policy * (0.45 + 3 * (2.4 * surprise - 3).sigmoid())[..., None]
    shares = policy / policy.sum(-1, keepdim=True).clamp(min=1e-9)
    is_node = batch.rows[..., _KIND, None] < KINDS
    each = [
        cross_entropy(outputs.value, value) + value.xlogy(value) + (1 - value).xlogy(1 - value),
        policy * (shares.clamp(min=1e-30).log() - outputs.log_priors),
        cross_entropy(outputs.ends_largest, targets[..., 1:]) * is_node,
        functional.huber_loss(outputs.final_margin, margin, reduction="none"),
        cross_entropy(outputs.error, missed.abs()),
    ]
    return torch.stack([loss.sum() for loss in each])


class ReplayBuffer:
    """The latest samples of one number of rows, on the device that learns from them."""

    def __init__(self, capacity: int, like: Batch, device: str) -> None:
        self._rows = torch.empty(capacity, *like.rows.shape[1:], dtype=torch.uint8, device=device)
        self._targets = self._rows.new_empty(capacity, *like.targets.shape[1:], dtype=torch.half)
        self._added = 0

    def __len__(self) -> int:
        return min(self._added, len(self._rows))

    def add(self, batch: Batch) -> None:
        device, capacity = self._rows.device, len(self._rows)
        places = torch.arange(self._added, self._added + len(batch.rows), device=device) % capacity
        # Whole words are copied several times as fast as bytes.
        self._rows.view(torch.int32)[places] = batch.rows.to(device).view(torch.int32)
        self._targets[places] = batch.targets.to(device).half()
        self._added += len(batch.rows)

    def draw(self, count: int) -> Batch:
        places = torch.randint(len(self), (count,), device=self._rows.device)
        return Batch(self._rows.view(torch.int32)[places].view(torch.uint8), self._targets[places])
