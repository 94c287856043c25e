"""The network of layout.h in PyTorch: the fit on a GPU, and the plain twin of the C."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from solver.games.catchup.model import Shape
from solver.games.catchup.native import constants as c

from .dense import KINDS, ONE, Batch, Graphs, Outputs, encode, losses
from .fitting import LOSS_WEIGHTS, Gradient
from .layout import Floats, Layer, Layout, layout_of
from .samples import SAMPLE

_TOP, _BYTE_TOP = c.MAX_ACTIVATION / ONE, 255 / ONE
_NEIGHBOUR_SCALE = 2.0**-c.NEIGHBOUR_SHIFT
_TOTAL_SCALES = (2.0**-c.CELL_TOTAL_SHIFT, 2.0**-c.GROUP_TOTAL_SHIFT, 2.0**-c.GROUP_TOTAL_SHIFT)


def _parts(layout: Layout, parameters: Tensor) -> dict[int, Tensor]:
    """Each layer's weights and biases, by their first index. One split has one cheap gradient."""
    starts = layout.part_starts
    lengths = [end - start for start, end in pairwise([*starts, layout.length])]
    return dict(zip(starts, parameters.split_with_sizes(lengths, dim=1), strict=True))


def forward(
    layout: Layout, parameters: Tensor, rows: Tensor, as_in_search: bool = False
) -> tuple[Outputs, Tensor]:
    """Runs several networks, each on its own samples: that is the first dimension of both tensors.
    Also gives a penalty for sums that come near what the search's 16 bits hold. `as_in_search`
    rounds the activations, and computes the nodes in half precision on a GPU."""
    dtype = torch.half if as_in_search and rows.is_cuda else torch.float
    graphs, parts, penalties = Graphs.of(rows, dtype), _parts(layout, parameters), []
    networks, length, slots, _ = rows.shape
    kinds, width = graphs.kinds[..., None], layout.shape.width

    def rounded(values: Tensor) -> Tensor:
        if not as_in_search:
            return values
        return values + ((values.float() * ONE + 0.5).floor() / ONE - values).to(values).detach()

    def matrix(layer: Layer) -> Tensor:
        return parts[layer.weights].reshape(networks, layer.inputs, layer.outputs)

    def weighed(layer: Layer, inputs: Tensor) -> Tensor:
        return inputs.float() @ matrix(layer) + parts[layer.bias][:, None]

    def heads(layer: Layer, inputs: Tensor) -> Tensor:
        weights = parts[layer.weights].reshape(networks, 1, layer.outputs, layer.inputs)
        return (inputs[:, :, None] * weights).sum(-1) + parts[layer.bias][:, None]

    def activated(sums: Tensor) -> Tensor:
        penalties.append((sums - sums.clamp(-c.SAFE_SUM, c.SAFE_SUM)).float().square().sum())
        return rounded(functional.hardtanh(sums, 0, _TOP))

    context, nodes = activated(weighed(layout.first_context, graphs.overall)), graphs.features
    for index, stage in enumerate(layout.stages):
        if index:
            around = graphs.links @ rounded(_NEIGHBOUR_SCALE * nodes)
            nodes = torch.cat([nodes, around.clamp(max=_BYTE_TOP)], dim=-1)
        by_kind = torch.cat([matrix(layer) for layer in stage.to_node], dim=-1).to(dtype)
        each = (nodes.flatten(1, 2) @ by_kind).view(networks, length, slots, KINDS, width)
        starts = weighed(stage.to_starts, context).view(networks, length, 1, KINDS, width)
        sums = sum((each + starts)[..., kind, :] * kinds[..., kind, :] for kind in range(KINDS))
        if not index:
            rings = parts[layout.by_ring_shape].reshape(networks, -1, width)
            owner = torch.arange(networks, device=rows.device)[:, None, None]
            sums = sums + rings[owner, graphs.ring_shapes] * kinds[..., 0, :]
        nodes = activated(torch.as_tensor(sums)).to(dtype)
        of_kind = [nodes * kinds[..., kind, :] for kind in range(KINDS)]
        totals = [
            rounded(part.float().sum(2) * scale / (1 + graphs.large_board)).clamp(max=_BYTE_TOP)
            for part, scale in zip(of_kind, _TOTAL_SCALES, strict=True)
        ]
        summary = torch.cat([context, *(part.amax(2).float() for part in of_kind), *totals], -1)
        context = activated(weighed(stage.to_context, summary))
    by_node = heads(layout.node_heads, nodes.flatten(1, 2)).view(networks, length, slots, -1)
    outputs = Outputs.of_heads(rows, by_node, heads(layout.context_heads, context))
    return outputs, c.PENALTY / 2 * torch.stack(penalties).sum()


def gradient_on(device: str) -> Gradient:
    weights = torch.tensor(LOSS_WEIGHTS, device=device)

    def gradient(shape: Shape, parameters: Floats, samples: bytes) -> Floats:
        leaf = torch.tensor(parameters[None], device=device, requires_grad=True)
        batch = Batch(*(each[None] for each in encode(np.frombuffer(samples, SAMPLE)).to(device)))
        outputs, penalty = forward(layout_of(shape), leaf, batch.rows)
        (slopes,) = torch.autograd.grad(losses(outputs, batch) @ weights + penalty, leaf)
        flat: Floats = slopes[0].cpu().numpy()
        return flat

    return gradient
