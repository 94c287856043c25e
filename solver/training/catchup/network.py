"""The network of net.h in PyTorch."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from solver.games.catchup.model import Model, Shape

from .batches import FEATURES, KINDS, Batch

RING_SHAPES = 430
_WEIGHT_UNIT = 1 << 12
_LARGEST_WEIGHT = (2**15 - 1) / _WEIGHT_UNIT
_MAX_ACTIVATION = 255 / 128
# Sums are scaled to the size of one row, so that all weights learn at one pace.
_NEIGHBOUR_SCALES = torch.tensor([1 / 4, 1 / 8, 1 / 8]).view(KINDS, 1, 1)
_TOTAL_SCALES = (1 / 16, 1 / 4, 1 / 4)
# As in dense8.h. The weights are before `_NEIGHBOUR_SCALES`.
_MAX_GROUP_SUM, _BYTE_STEP = 255 / 8, 1 / 64
_MAX_OWN_WEIGHT, _MAX_AROUND_WEIGHT = 127 * _BYTE_STEP, 64 * _BYTE_STEP


class Outputs(NamedTuple):
    """Logits, but for the margin."""

    value: Tensor
    cells: Tensor
    end_turn: Tensor
    ends_largest: Tensor
    final_margin: Tensor
    error: Tensor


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
    nodes = torch.arange(len(rows), dtype=torch.int32, device=rows.device)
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

    def __init__(self, shape: Shape, is_round: bool) -> None:
        super().__init__()
        width = self.width = shape.width
        self.is_round, self.in_bytes = is_round, is_round and shape.bits == 8
        self.to_node = _matrix(KINDS, width, 2 * width if is_round else FEATURES, scale=0.5)
        self.context_to_node = _matrix(KINDS, width, width, scale=0.2)
        self.node_bias = _bias(KINDS, width, value=0 if is_round else 0.2)
        self.to_context = _matrix(width, (1 + KINDS) * width, scale=0.2)
        self.context_bias = _bias(width)
        # What is stored is each of the two `to_` matrices times its scale, plus its offset.
        self._node_scale, self._node_offset = torch.tensor(1.0), torch.tensor(0.0)
        if is_round:
            around = _NEIGHBOUR_SCALES.expand(KINDS, 1, width)
            self._node_scale = torch.cat([torch.ones_like(around), around], dim=2)
            self._node_offset = torch.eye(width, 2 * width)
        self._context_scale = torch.tensor([1, *_TOTAL_SCALES]).repeat_interleave(width)
        self._context_offset = torch.eye(width, (1 + KINDS) * width)

    def _node_weights(self) -> Tensor:
        return self.to_node * self._node_scale.to(self.to_node) + self._node_offset.to(self.to_node)

    def _context_weights(self) -> Tensor:
        matrix = self.to_context
        return matrix * self._context_scale.to(matrix) + self._context_offset.to(matrix)

    def forward(
        self, batch: Batch, rows: Tensor, context: Tensor, by_ring: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        starts = context @ self.context_to_node.mT + self.node_bias.unsqueeze(1)
        spread = _applied(_Spread, starts.view(-1, self.width), batch)
        sums = list(torch.split(spread, batch.kind_sizes))
        if by_ring is not None:
            sums[0] = sums[0] + by_ring
        inputs = [torch.split(rows, batch.kind_sizes)]
        if self.is_round:
            around = torch.split(_applied(_NeighbourSums, rows, batch), batch.kind_sizes)
            if self.in_bytes:
                around = (
                    around[0],
                    *(functional.hardtanh(each, -1, _MAX_GROUP_SUM) for each in around[1:]),
                )
            inputs.append(around)
        weights = self._node_weights().chunk(len(inputs), dim=2)
        for part, matrices in zip(inputs, weights, strict=True):
            for kind, nodes in enumerate(part):
                sums[kind] = torch.addmm(sums[kind], nodes, matrices[kind].T)
        rows = _activate(torch.cat(sums))
        summary = torch.cat([context, *_applied(_Totals, rows, batch).chunk(KINDS)], dim=1)
        return rows, _activate(summary @ self._context_weights().T + self.context_bias)

    def stored(self) -> list[Tensor]:
        to_node, to_context = self._node_weights(), self._context_weights()
        return [to_node, self.context_to_node, self.node_bias, to_context, self.context_bias]

    def load(self, stored: list[Tensor]) -> None:
        to_node, context_to_node, node_bias, to_context, context_bias = stored
        self.to_node.copy_((to_node - self._node_offset) / self._node_scale)
        self.context_to_node.copy_(context_to_node)
        self.node_bias.copy_(node_bias)
        self.to_context.copy_((to_context - self._context_offset) / self._context_scale)
        self.context_bias.copy_(context_bias)

    def clamp_to_bytes(self) -> None:
        own, around = self.to_node.chunk(2, dim=2)
        own.clamp_(-_MAX_OWN_WEIGHT, _MAX_OWN_WEIGHT)
        own.diagonal(dim1=1, dim2=2).clamp_(max=_MAX_OWN_WEIGHT - 1)
        around.clamp_(-_MAX_AROUND_WEIGHT, _MAX_AROUND_WEIGHT)


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.to_first_context = _matrix(width, FEATURES, scale=0.5)
        self.first_context_bias = _bias(width, value=0.4)
        self.by_ring_shape = _bias(RING_SHAPES, width)
        self._stages = [_Stage(shape, is_round=index > 0) for index in range(1 + shape.rounds)]
        self.stages = nn.ModuleList(self._stages)
        self.node_head = _matrix(3, width, scale=0.3)
        self.node_head_bias = _bias(3)
        self.context_head = _matrix(3, width, scale=0.3)
        self.context_head_bias = _bias(3)
        self.error_head = _bias(1, width)
        self.error_head_bias = _bias(1, value=-2.2)

    def forward(self, batch: Batch) -> Outputs:
        context = _activate(batch.overall @ self.to_first_context.T + self.first_context_bias)
        by_ring = self.by_ring_shape.index_select(0, batch.ring_shape)
        rows, context = self._stages[0](batch, batch.features, context, by_ring)
        for stage in self._stages[1:]:
            rows, context = stage(batch, rows, context)
        nodes = torch.addmm(self.node_head_bias, rows, self.node_head.T)
        value, end_turn, margin = (context @ self.context_head.T + self.context_head_bias).T
        error = context @ self.error_head[0] + self.error_head_bias
        cells = nodes[: batch.kind_sizes[0], 0] - self.node_head_bias[0]
        return Outputs(value, cells, end_turn, nodes[:, 1:], margin, error)

    @torch.no_grad()
    def clamp(self) -> None:
        """Keeps the weights within what the C holds."""
        for parameter in self.parameters():
            parameter.clamp_(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
        for stage in self._stages:
            if stage.in_bytes:
                stage.clamp_to_bytes()

    @torch.no_grad()
    def round_to_bytes(self) -> None:
        """Rounds the 8-bit weights, and keeps any further fit from changing them."""
        for stage in self._stages:
            if stage.in_bytes:
                stage.to_node.div_(_BYTE_STEP).round_().mul_(_BYTE_STEP)
                stage.to_node.requires_grad_(False)

    def _first_part(self) -> list[Tensor]:
        return [self.to_first_context, self.first_context_bias, self.by_ring_shape]

    def _heads(self) -> list[Tensor]:
        node, node_bias = self.node_head, self.node_head_bias
        context, context_bias = self.context_head, self.context_head_bias
        return [
            *(node[0], context[:2], context_bias[:2]),
            *(node[1], node_bias[1], node[2], node_bias[2], context[2], context_bias[2]),
            *(self.error_head, self.error_head_bias),
        ]

    @torch.no_grad()
    def as_model(self, calibration: float = 1) -> Model:
        stages = [tensor for stage in self._stages for tensor in stage.stored()]
        flat = torch.cat(
            [each.flatten() for each in (*self._first_part(), *stages, *self._heads())]
        )
        whole = (flat.clamp(-_LARGEST_WEIGHT, _LARGEST_WEIGHT) * _WEIGHT_UNIT).round()
        return Model(self.shape, whole.cpu().numpy().astype("<i2").tobytes(), calibration)

    @torch.no_grad()
    def take_weights(self, model: Model) -> None:
        """From a model as wide and no deeper. Further rounds start by changing nothing."""
        numbers = torch.tensor(model.numbers()) / _WEIGHT_UNIT

        def read(likes: list[Tensor]) -> list[Tensor]:
            nonlocal numbers
            sizes = [like.numel() for like in likes]
            *parts, numbers = torch.split(numbers, [*sizes, len(numbers) - sum(sizes)])
            return [part.view_as(like) for part, like in zip(parts, likes, strict=True)]

        first_part = read(self._first_part())
        for stage in self._stages[: 1 + model.shape.rounds]:
            stage.load(read(stage.stored()))
        for stage in self._stages[1 + model.shape.rounds :]:
            for parameter in stage.parameters():
                parameter.zero_()
        own = self._first_part() + self._heads()
        for tensor, stored in zip(own, first_part + read(self._heads()), strict=True):
            tensor.copy_(stored)
        self.clamp()
