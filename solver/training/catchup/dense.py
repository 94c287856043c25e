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
    def of(rows: Tensor) -> Graphs:
        features = rows[..., :FEATURES].float() / ONE
        shifts = torch.arange(8, dtype=torch.uint8, device=rows.device)
        return Graphs(
            features,
            (rows[..., _KIND, None] == shifts[:KINDS]).float(),
            rows[..., _RING_LOW].long() + 256 * rows[..., _RING_HIGH].long(),
            (rows[..., _LINKS:, None] >> shifts & 1).flatten(-2).float(),
            features[..., -1, :],
            rows[..., -1, _RING_HIGH, None].float(),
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
        value, end_turn, margin, error = overall.unbind(-1)
        is_last = torch.arange(rows.shape[-2], device=rows.device) == rows.shape[-2] - 1
        logits = torch.where(is_last, end_turn[..., None], by_node[..., 0])
        is_legal = torch.where(is_last, rows[..., _RING_LOW] > 0, rows[..., _KIND] == 0)
        log_priors = logits.masked_fill(~is_legal, _ILLEGAL).log_softmax(-1)
        return Outputs(log_priors, by_node[..., 1:], value, error, margin)


def losses(outputs: Outputs, batch: Batch) -> Tensor:
    """In the order of `Losses`, summed over the samples."""

    def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
        return functional.softplus(logits) - logits * targets

    targets = batch.targets
    policy, value, margin = targets[..., 0], targets[..., -1, 1], targets[..., -1, 2]
    missed = value - outputs.value.detach().sigmoid()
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
