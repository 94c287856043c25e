"""The network of layout.h in PyTorch: the fit on a GPU, and the plain twin of the C."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from solver.games.catchup.model import Shape
from solver.games.catchup.native import constants as c

from .dense import KINDS, ONE, Graphs, Outputs, encode, losses
from .fitting import LOSS_WEIGHTS, Gradient
from .layout import Floats, Layer, Layout, layout_of
from .samples import SAMPLE

_TOP, _BYTE_TOP = c.MAX_ACTIVATION / ONE, 255 / ONE
_NEIGHBOUR_SCALE = 2.0**-c.NEIGHBOUR_SHIFT
_TOTAL_SCALES = (2.0**-c.CELL_TOTAL_SHIFT, 2.0**-c.GROUP_TOTAL_SHIFT, 2.0**-c.GROUP_TOTAL_SHIFT)


def forward(
    layout: Layout, parameters: Tensor, rows: Tensor, as_in_search: bool = False
) -> tuple[Outputs, Tensor]:
    """Also gives a penalty for sums that come near what the search's 16 bits hold. `as_in_search`
    rounds the activations as the search does, which the fit does not."""
    graphs, width, penalties = Graphs.of(rows), layout.shape.width, []
    kinds = graphs.kinds[..., None].unbind(-2)

    def rounded(values: Tensor) -> Tensor:
        return (values * ONE + 0.5).floor() / ONE if as_in_search else values

    def weighed(layer: Layer, inputs: Tensor) -> Tensor:
        sums = inputs @ parameters[layer.weight_span].view(layer.inputs, layer.outputs)
        return sums + parameters[layer.bias_span] if layer.bias else sums

    def heads(layer: Layer, inputs: Tensor) -> Tensor:
        weights = parameters[layer.weight_span].view(layer.outputs, layer.inputs)
        return functional.linear(inputs, weights, parameters[layer.bias_span])

    def activated(sums: Tensor) -> Tensor:
        penalties.append((sums - sums.clamp(-c.SAFE_SUM, c.SAFE_SUM)).square().sum())
        return rounded(functional.hardtanh(sums, 0, _TOP))

    rings = parameters[layout.by_ring_shape : layout.node_heads.weights].view(-1, width)
    context, nodes = activated(weighed(layout.first_context, graphs.overall)), graphs.features
    for index, stage in enumerate(layout.stages):
        sums = rings[graphs.ring_shapes] * kinds[0]
        if index:
            around = graphs.links @ rounded(_NEIGHBOUR_SCALE * nodes)
            nodes, sums = torch.cat([nodes, around.clamp(max=_BYTE_TOP)], dim=-1), 0 * sums
        starts = weighed(stage.to_starts, context)[:, None].chunk(KINDS, dim=-1)
        for layer, start, is_of_kind in zip(stage.to_node, starts, kinds, strict=True):
            sums = sums + (weighed(layer, nodes) + start) * is_of_kind
        nodes = activated(sums)
        by_kind = [nodes * is_of_kind for is_of_kind in kinds]
        totals = [
            rounded(part.sum(1) * scale / (1 + graphs.large_board)).clamp(max=_BYTE_TOP)
            for part, scale in zip(by_kind, _TOTAL_SCALES, strict=True)
        ]
        summary = torch.cat([context, *(part.amax(1) for part in by_kind), *totals], dim=-1)
        context = activated(weighed(stage.to_context, summary))
    by_node, overall = heads(layout.node_heads, nodes), heads(layout.context_heads, context)
    return Outputs.of_heads(rows, by_node, overall), c.PENALTY / 2 * torch.stack(penalties).sum()


def gradient_on(device: str) -> Gradient:
    weights = torch.tensor(LOSS_WEIGHTS, device=device)

    def gradient(shape: Shape, parameters: Floats, samples: bytes) -> Floats:
        leaf = torch.tensor(parameters, device=device, requires_grad=True)
        batch = encode(np.frombuffer(samples, SAMPLE)).to(device)
        outputs, penalty = forward(layout_of(shape), leaf, batch.rows)
        (slopes,) = torch.autograd.grad(losses(outputs, batch) @ weights + penalty, leaf)
        flat: Floats = slopes.cpu().numpy()
        return flat

    return gradient
