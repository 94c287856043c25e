"""Samples from self-play, and the tensors that the network takes them as."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from solver.games.catchup.cells import SIZES
from solver.games.catchup.native import native_module

if TYPE_CHECKING:
    from solver.games.catchup.native._native import Encoder

FEATURES, KINDS = 24, 3  # As in graph.h.
SAMPLE = np.dtype(  # As in sample.h.
    [
        ("stones", "<u8", (2, 2)),
        ("final_largest", "<u8", (2, 2)),
        ("value", "<f4"),
        ("policy_weight", "<f4"),
        *((name, "u1") for name in ("size", "rules", "left", "placed", "grew", "exact", "won")),
        ("unused", "u1"),
        ("policy", "u1", 128),
    ]
)
Samples = NDArray[np.void]


@dataclass(frozen=True)
class Batch:
    """The samples' graphs as one. Nodes are in order of kind, and then of sample."""

    overall: Tensor
    features: Tensor
    ring_shape: Tensor
    links: Tensor
    first_link: Tensor
    first_node: Tensor
    """For each kind and sample."""
    owner: Tensor
    """For each node, the index of its kind and sample."""
    kind_sizes: list[int]
    placed: Tensor

    value: Tensor
    cell_policy: Tensor
    end_policy: Tensor
    policy_weight: Tensor
    ends_largest: Tensor
    final_margin: Tensor

    @property
    def cell_owner(self) -> Tensor:
        return self.owner[: self.kind_sizes[0]]


@cache
def _encoder() -> Encoder:
    encoder: Encoder = native_module(SIZES[-1]).Encoder()
    return encoder


def batch_of(samples: Samples, device: torch.device | str = "cpu") -> Batch:
    arrays = _encoder().encode(samples.tobytes())

    def floats(name: str) -> Tensor:
        return torch.frombuffer(arrays[name], dtype=torch.float32).to(device)

    def indices(name: str) -> Tensor:
        return torch.frombuffer(arrays[name], dtype=torch.int32).to(device)

    def column(values: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(values.astype(np.float32)).to(device)

    first_node, first_link = indices("first_node"), indices("first_link")
    final_sizes = column(np.bitwise_count(samples["final_largest"]).sum(axis=2))
    return Batch(
        overall=floats("overall").view(-1, FEATURES),
        features=floats("features").view(-1, FEATURES),
        ring_shape=indices("ring_shape").long(),
        links=indices("links")[: first_link[-1]],
        first_link=first_link[:-1],
        first_node=first_node[:-1],
        owner=torch.repeat_interleave(first_node.diff().long()),
        kind_sizes=first_node[:: len(samples)].diff().tolist(),
        placed=column(samples["placed"]) > 0,
        value=column(samples["value"]),
        cell_policy=floats("policy"),
        end_policy=column(samples["policy"][:, -1]),
        policy_weight=column(samples["policy_weight"]),
        ends_largest=floats("ends_largest").view(-1, 2),
        final_margin=(final_sizes[:, 0] - final_sizes[:, 1]) / column(samples["size"]),
    )
