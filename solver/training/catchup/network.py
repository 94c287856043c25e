"""The network of net.h in PyTorch, with two more outputs that only help it to learn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from solver.games.catchup.model import Model

from .batches import FEATURES, KINDS, Batch

WIDTH, RING_SHAPES = 32, 430
_WEIGHT_UNIT = 1 << 12
LARGEST_WEIGHT = (2**15 - 1) / _WEIGHT_UNIT
_MAX_ACTIVATION = 255 / 128
# Sums are scaled to the size of one row, so that all weights learn at one pace.
_NEIGHBOUR_SCALES = (1 / 4, 1 / 8, 1 / 8)
_TOTAL_SCALES = (1 / 16, 1 / 4, 1 / 4)


class Outputs(NamedTuple):
    """Logits, but for the margin."""

    value: Tensor
    cells: Tensor
    end_turn: Tensor
    ends_largest: Tensor
    final_margin: Tensor


class _NeighbourSums(torch.autograd.Function):
    """Links go both ways, so the gradient is the same quick sum."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, batch: Batch) -> Tensor:
        ctx.batch = batch
        return _sum_neighbours(rows, batch)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _sum_neighbours(gradients[0].contiguous(), ctx.batch), None


class _Totals(torch.autograd.Function):
    """Sums the rows of each kind and sample. With `_Spread`, each is the other's gradient."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, batch: Batch) -> Tensor:
        ctx.batch = batch
        return _sum_by_owner(rows, batch)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return gradients[0].contiguous().index_select(0, ctx.batch.owner), None


class _Spread(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, batch: Batch) -> Tensor:
        ctx.batch = batch
        return rows.index_select(0, batch.owner)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _sum_by_owner(gradients[0].contiguous(), ctx.batch), None


def _sum_neighbours(rows: Tensor, batch: Batch) -> Tensor:
    return functional.embedding_bag(batch.links, rows.detach(), batch.first_link, mode="sum")


def _sum_by_owner(rows: Tensor, batch: Batch) -> Tensor:
    nodes = torch.arange(len(rows), dtype=torch.int32)
    return functional.embedding_bag(nodes, rows.detach(), batch.first_node, mode="sum")


def _applied(function: Any, rows: Tensor, batch: Batch) -> Tensor:
    result: Tensor = function.apply(rows, batch)
    return result


def _activate(sums: Tensor) -> Tensor:
    return functional.hardtanh(sums, 0, _MAX_ACTIVATION)


def _matrix(*shape: int, scale: float = 1) -> nn.Parameter:
    return nn.Parameter(torch.randn(*shape) * scale / shape[-1] ** 0.5)


def _bias(*shape: int, value: float = 0) -> nn.Parameter:
    return nn.Parameter(torch.full(shape, float(value)))


class _Stage(nn.Module):
    """A round adds to the rows that it is given, which makes a deep network easy to train."""

    def __init__(self, is_round: bool) -> None:
        super().__init__()
        self.is_round = is_round
        self.to_node = _matrix(KINDS, WIDTH, 2 * WIDTH if is_round else FEATURES, scale=0.5)
        self.context_to_node = _matrix(KINDS, WIDTH, WIDTH, scale=0.2)
        self.node_bias = _bias(KINDS, WIDTH, value=0 if is_round else 0.2)
        self.to_context = _matrix(WIDTH, (1 + KINDS) * WIDTH, scale=0.2)
        self.context_bias = _bias(WIDTH)

    def node_weights(self) -> Tensor:
        if not self.is_round:
            return self.to_node
        own, around = self.to_node.chunk(2, dim=2)
        scales = torch.tensor(_NEIGHBOUR_SCALES).view(KINDS, 1, 1)
        return torch.cat([own + torch.eye(WIDTH), around * scales], dim=2)

    def context_weights(self) -> Tensor:
        scales = torch.tensor([1, *_TOTAL_SCALES]).repeat_interleave(WIDTH)
        return self.to_context * scales + torch.eye(WIDTH, (1 + KINDS) * WIDTH)

    def forward(
        self, batch: Batch, rows: Tensor, context: Tensor, by_ring: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        starts = context @ self.context_to_node.mT + self.node_bias.unsqueeze(1)
        sums = list(torch.split(_applied(_Spread, starts.view(-1, WIDTH), batch), batch.kind_sizes))
        if by_ring is not None:
            sums[0] = sums[0] + by_ring
        inputs = [rows, _applied(_NeighbourSums, rows, batch)] if self.is_round else [rows]
        weights = self.node_weights().chunk(len(inputs), dim=2)
        for part, matrices in zip(inputs, weights, strict=True):
            for kind, nodes in enumerate(torch.split(part, batch.kind_sizes)):
                sums[kind] = torch.addmm(sums[kind], nodes, matrices[kind].T)
        rows = _activate(torch.cat(sums))
        summary = torch.cat([context, *_applied(_Totals, rows, batch).chunk(KINDS)], dim=1)
        return rows, _activate(summary @ self.context_weights().T + self.context_bias)

    def stored(self) -> Iterator[Tensor]:
        yield from (self.node_weights(), self.context_to_node, self.node_bias)
        yield from (self.context_weights(), self.context_bias)


class Network(nn.Module):
    def __init__(self, rounds: int) -> None:
        super().__init__()
        self.rounds = rounds
        self.to_first_context = _matrix(WIDTH, FEATURES, scale=0.5)
        self.first_context_bias = _bias(WIDTH, value=0.4)
        self.by_ring_shape = _bias(RING_SHAPES, WIDTH)
        self._stages = [_Stage(is_round=index > 0) for index in range(1 + rounds)]
        self.stages = nn.ModuleList(self._stages)
        self.node_head = _matrix(3, WIDTH, scale=0.3)
        self.node_head_bias = _bias(3)
        self.context_head = _matrix(3, WIDTH, scale=0.3)
        self.context_head_bias = _bias(3)

    def forward(self, batch: Batch) -> Outputs:
        context = _activate(batch.overall @ self.to_first_context.T + self.first_context_bias)
        by_ring = self.by_ring_shape.index_select(0, batch.ring_shape)
        rows, context = self._stages[0](batch, batch.features, context, by_ring)
        for stage in self._stages[1:]:
            rows, context = stage(batch, rows, context)
        nodes = torch.addmm(self.node_head_bias, rows, self.node_head.T)
        value, end_turn, margin = (context @ self.context_head.T + self.context_head_bias).T
        cells = nodes[: batch.kind_sizes[0], 0] - self.node_head_bias[0]
        return Outputs(value, cells, end_turn, nodes[:, 1:], margin)

    @torch.no_grad()
    def as_model(self) -> Model:
        tensors: list[Tensor] = [self.to_first_context, self.first_context_bias, self.by_ring_shape]
        tensors += [tensor for stage in self._stages for tensor in stage.stored()]
        tensors += [self.node_head[0], self.context_head[:2], self.context_head_bias[:2]]
        flat = torch.cat([tensor.flatten() for tensor in tensors])
        whole = (flat.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT) * _WEIGHT_UNIT).round()
        return Model(self.rounds, whole.numpy().astype("<i2").tobytes())
