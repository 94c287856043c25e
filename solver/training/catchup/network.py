"""The network of layout.h and its losses in PyTorch: the fit on a GPU, and the C's plain twin."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from solver.games.catchup.model import Shape
from solver.games.catchup.native import constants as c

from .fitting import LOSS_WEIGHTS, Gradient, learner
from .layout import Floats, Layer, layout_of

FEATURES, KINDS = c.FEATURES, c.NODE_KINDS
_TOP, _BYTE_TOP = c.MAX_ACTIVATION / c.ONE, 255 / c.ONE
_NEIGHBOUR_SCALE = 2.0**-c.NEIGHBOUR_SHIFT
_TOTAL_SCALES = (2.0**-c.CELL_TOTAL_SHIFT, 2.0**-c.GROUP_TOTAL_SHIFT, 2.0**-c.GROUP_TOTAL_SHIFT)


class Batch:
    """The arrays of batch.h. Nodes are in order of kind, and then of sample."""

    def __init__(self, samples: bytes, device: str = "cpu") -> None:
        arrays = learner().encode(samples)

        def read(name: str, kind: torch.dtype, length: int | None = None) -> Tensor:
            return torch.frombuffer(arrays[name], dtype=kind)[:length].to(device)

        self.overall = read("overall", torch.float32).view(-1, FEATURES)
        self.length = len(self.overall)
        first_node = read("first_node", torch.int32).long()
        self.kind_sizes: list[int] = first_node[:: self.length].diff().tolist()
        cells, nodes = self.kind_sizes[0], sum(self.kind_sizes)
        self.owner = torch.repeat_interleave(first_node.diff())  # Its kind and sample.
        self.features = read("features", torch.float32, nodes * FEATURES).view(-1, FEATURES)
        self.ring_shape = read("ring_shape", torch.int32, cells).long()
        self.link_from = torch.repeat_interleave(read("first_link", torch.int32, nodes + 1).diff())
        self.link_to = read("links", torch.int32, len(self.link_from))

        self.policy = read("policy", torch.float32, cells)
        self.ends_largest = read("ends_largest", torch.float32, 2 * nodes).view(-1, 2)
        labels = read("labels", torch.float32).view(self.length, -1).T
        self.value, self.final_margin, self.end_turn, self.policy_weight = labels[:4]
        self.placed, self.large_board = labels[4] > 0, labels[5]


class Outputs(NamedTuple):
    cells: Tensor
    end_turn: Tensor
    """These two are the logarithms of the priors, and the next three logits."""
    value: Tensor
    ends_largest: Tensor
    error: Tensor
    final_margin: Tensor
    penalty: Tensor
    """For sums that come near what the search's 16 bits hold."""


def forward(shape: Shape, parameters: Tensor, batch: Batch) -> Outputs:
    layout, penalties = layout_of(shape), []

    def weighed(layer: Layer, inputs: Tensor) -> Tensor:
        sums = inputs @ parameters[layer.weight_span].view(layer.inputs, layer.outputs)
        return sums + parameters[layer.bias_span] if layer.bias else sums

    def heads(layer: Layer, inputs: Tensor) -> Tensor:
        weights = parameters[layer.weight_span].view(layer.outputs, layer.inputs)
        return functional.linear(inputs, weights, parameters[layer.bias_span])

    def activated(sums: Tensor) -> Tensor:
        penalties.append(
            c.PENALTY / 2 * (sums - sums.clamp(-c.SAFE_SUM, c.SAFE_SUM)).square().sum()
        )
        return functional.hardtanh(sums, 0, _TOP)

    rings = parameters[layout.by_ring_shape : layout.node_heads.weights].view(-1, shape.width)
    context, rows = activated(weighed(layout.first_context, batch.overall)), batch.features
    for index, stage in enumerate(layout.stages):
        if index:
            around = torch.zeros_like(rows).index_add(0, batch.link_from, rows[batch.link_to])
            rows = torch.cat([rows, (_NEIGHBOUR_SCALE * around).clamp(max=_BYTE_TOP)], dim=1)
        parts = list(map(weighed, stage.to_node, rows.split_with_sizes(batch.kind_sizes)))
        if not index:
            parts[0] = parts[0] + rings[batch.ring_shape]
        starts = torch.cat(weighed(stage.to_starts, context).chunk(KINDS, dim=1))
        rows = activated(torch.cat(parts) + starts[batch.owner])
        context = activated(weighed(stage.to_context, _summary(context, rows, batch)))
    nodes = heads(layout.node_heads, rows)
    value, end_turn, margin, error = heads(layout.context_heads, context).T
    cells, end_turn = _log_priors(nodes[: batch.kind_sizes[0], 0], end_turn, batch)
    return Outputs(
        cells, end_turn, value, nodes[:, 1:], error, margin, torch.stack(penalties).sum()
    )


def _summary(context: Tensor, rows: Tensor, batch: Batch) -> Tensor:
    nothing = rows.new_zeros(KINDS * batch.length, rows.shape[1])
    largest = nothing.scatter_reduce(0, batch.owner.unsqueeze(1).expand_as(rows), rows, "amax")
    totals = nothing.index_add(0, batch.owner, rows).chunk(KINDS)
    scaled = [
        (total * scale / (1 + batch.large_board.unsqueeze(1))).clamp(max=_BYTE_TOP)
        for total, scale in zip(totals, _TOTAL_SCALES, strict=True)
    ]
    return torch.cat([context, *largest.chunk(KINDS), *scaled], dim=1)


def _log_priors(cells: Tensor, end_turn: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """A softmax over each sample's legal moves."""
    owner, end_turn = batch.owner[: len(cells)], end_turn.masked_fill(~batch.placed, -1e4)
    highest = end_turn.detach().scatter_reduce(0, owner, cells.detach(), "amax")
    cells, end_turn = cells - highest[owner], end_turn - highest
    log_total = end_turn.exp().index_add(0, owner, cells.exp()).log()
    return cells - log_total[owner], end_turn - log_total


def losses(outputs: Outputs, batch: Batch) -> list[Tensor]:
    """As in `Losses`, summed over the samples."""

    def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")

    cells = torch.xlogy(batch.policy, batch.policy) - batch.policy * outputs.cells
    end_turn = torch.xlogy(batch.end_turn, batch.end_turn) - batch.end_turn * outputs.end_turn
    entropy = functional.binary_cross_entropy(batch.value, batch.value, reduction="sum")
    return [
        cross_entropy(outputs.value, batch.value) - entropy,
        end_turn.index_add(0, batch.owner[: len(cells)], cells) @ batch.policy_weight,
        cross_entropy(outputs.ends_largest, batch.ends_largest),
        functional.huber_loss(outputs.final_margin, batch.final_margin, reduction="sum"),
        cross_entropy(outputs.error, (outputs.value.detach().sigmoid() - batch.value).abs()),
    ]


def gradient_on(device: str) -> Gradient:
    def gradient(shape: Shape, parameters: Floats, samples: bytes) -> Floats:
        leaf, batch = torch.tensor(parameters, device=device), Batch(samples, device)
        outputs = forward(shape, leaf.requires_grad_(), batch)
        weighted = zip(LOSS_WEIGHTS, losses(outputs, batch), strict=True)
        total = sum((weight * loss for weight, loss in weighted), outputs.penalty)
        slopes: Floats = torch.autograd.grad(total, leaf)[0].cpu().numpy()
        return slopes

    return gradient
