"""A network far too large to search with, which learns from self-play and then labels positions.

It sees the same graph as the small network, through residual blocks.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import torch
from torch import Tensor
from torch.nn import functional

from .dense import FEATURES, KINDS, Batch, Graphs, Outputs, losses
from .fitting import LOSS_WEIGHTS
from .muon import Muon

F = TypeVar("F", bound=Callable[..., Any])
_RING_ROWS = 512  # Room for every ring shape.
_NODE_HEADS, _CONTEXT_HEADS = 3, 4
_STEM_PARTS, _BLOCK_PARTS = 4, 6


def compiled_for(device: str, function: F) -> F:
    """Compiling takes a minute, and then makes a GPU several times as fast."""
    return cast(F, torch.compile(function, dynamic=False)) if device == "cuda" else function


def _normal(values: Tensor) -> Tensor:
    return values * (values.float().square().mean(-1, keepdim=True) + 1e-6).rsqrt().to(values)


def _stem(rows: Tensor, dtype: torch.dtype, *parts: Tensor) -> tuple[Tensor, ...]:
    to_nodes, to_context, by_kind, by_ring_shape = parts
    graphs = Graphs.of(rows, dtype)
    features = (graphs.kinds[..., None] * graphs.features[..., None, :]).flatten(-2)
    nodes = features @ to_nodes.to(dtype) + _by_kind(graphs.kinds, by_kind)
    nodes = nodes + by_ring_shape[graphs.ring_shapes] * graphs.kinds[..., :1]
    return nodes.to(dtype), graphs.overall.float() @ to_context, graphs.kinds, graphs.links / 4


def _by_kind(kinds: Tensor, table: Tensor) -> Tensor:
    return torch.as_tensor(sum(kinds[..., kind, None] * table[kind] for kind in range(KINDS)))


def _block(
    nodes: Tensor, context: Tensor, kinds: Tensor, links: Tensor, *parts: Tensor
) -> tuple[Tensor, Tensor]:
    from_nodes, from_context, to_nodes, from_summary, to_context, by_kind = parts
    seen = _normal(nodes)
    sums = torch.cat([seen, links @ seen], dim=-1) @ from_nodes.to(nodes)
    sums = sums + (_normal(context) @ from_context)[:, None] + _by_kind(kinds, by_kind)
    nodes = nodes + functional.silu(sums).to(nodes) @ to_nodes.to(nodes)
    largest = [(nodes * kinds[..., kind, None]).amax(1) for kind in range(KINDS)]
    totals = (kinds.mT @ nodes).flatten(1) / 8
    pooled = _normal(torch.cat([*largest, totals], dim=-1).float())
    hidden = functional.silu(torch.cat([_normal(context), pooled], dim=-1) @ from_summary)
    return nodes, context + hidden @ to_context


def _heads(rows: Tensor, nodes: Tensor, context: Tensor, *parts: Tensor) -> Outputs:
    node_heads, context_heads = parts
    by_node = _normal(nodes) @ node_heads.to(nodes)
    return Outputs.of_heads(rows, by_node, _normal(context) @ context_heads)


class Teacher:
    def __init__(self, device: str, blocks: int = 10, width: int = 128, decay: float = 0.1) -> None:
        hidden = 2 * width
        stem = [(KINDS * FEATURES, width), (FEATURES, width), (KINDS, width), (_RING_ROWS, width)]
        block = [(hidden, hidden), (width, hidden), (hidden, width)]
        block += [((1 + 2 * KINDS) * width, width), (width, width), (KINDS, hidden)]
        self._shapes = [*stem, *block * blocks, (width, _NODE_HEADS), (width, _CONTEXT_HEADS)]
        length = sum(rows * columns for rows, columns in self._shapes)
        self.parameters = torch.zeros(length, device=device)
        matrices = []
        for part, places in zip(
            self._parts(self.parameters), self._parts(torch.arange(length)), strict=True
        ):
            if min(part.shape) >= FEATURES and len(part) != _RING_ROWS:
                part.normal_(0, 0.5 / len(part) ** 0.5)
                matrices.append(places)
        self._optimiser = Muon(self.parameters, matrices, decay, torch.zeros_like(self.parameters))
        self._loss_weights = torch.tensor(LOSS_WEIGHTS, device=device)
        self._dtype = torch.bfloat16 if device == "cuda" else torch.float
        self._stem, self._block = compiled_for(device, _stem), compiled_for(device, _block)
        self._heads, self._losses = compiled_for(device, _heads), compiled_for(device, losses)

    def _parts(self, flat: Tensor) -> list[Tensor]:
        parts = flat.split_with_sizes([rows * columns for rows, columns in self._shapes])
        return [part.view(shape) for part, shape in zip(parts, self._shapes, strict=True)]

    def _forward(self, parameters: Tensor, rows: Tensor) -> Outputs:
        *parts, node_heads, context_heads = self._parts(parameters)
        nodes, context, kinds, links = self._stem(rows, self._dtype, *parts[:_STEM_PARTS])
        for first in range(_STEM_PARTS, len(parts), _BLOCK_PARTS):
            block = parts[first : first + _BLOCK_PARTS]
            nodes, context = self._block(nodes, context, kinds, links, *block)
        return self._heads(rows, nodes, context, node_heads, context_heads)

    def step(self, batch: Batch, pace: float) -> Tensor:
        """Learns from the batch, and gives its mean losses before that."""
        leaf = self.parameters.detach().requires_grad_()
        means = self._losses(self._forward(leaf, batch.rows), batch) / len(batch.rows)
        self._optimiser.step(torch.autograd.grad(means @ self._loss_weights, leaf)[0], pace)
        return means.detach()

    @torch.no_grad()
    def judge(self, rows: Tensor) -> Outputs:
        return self._forward(self.parameters, rows)
