"""Fits the networks of all phases of a model at once, on a GPU."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from solver.games.catchup.model import Model

from .dense import Batch, losses
from .fitting import Losses
from .layout import WEIGHT_STEP, layout_of
from .muon import Muon
from .network import forward
from .teacher import compiled_for

# A GPU sums one large product on few of its cores, so each network's batch is cut into these.
PARTS = 16
_LOSS_SCALE = 16  # Keeps small slopes within half precision.
_WEIGHT_DECAY = 0.02


class Student:
    def __init__(
        self, start: Model, phases: int, loss_weights: Losses, optimistic: bool, device: str
    ) -> None:
        layout = self._layout = layout_of(start.shape)
        self.parameters = torch.tensor(np.array(layout.by_phase(start, phases)), device=device)
        places = torch.arange(self.parameters.numel()).view(phases, -1)
        matrices = [
            each[layer.weight_span].view(layer.inputs, layer.outputs)
            for each in places
            for layer in layout.matrices
        ]
        neutral = torch.tensor(layout.neutral, device=device).expand(phases, -1)
        self._optimiser = Muon(self.parameters, matrices, _WEIGHT_DECAY, neutral)
        self._limits = torch.tensor(layout.limits, device=device)
        self._loss_weights = torch.tensor(loss_weights, dtype=torch.float, device=device)
        self._rounded_from = torch.rand(phases, layout.matrices_end, device=device) ** 2

        def judged(parameters: Tensor, rows: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
            outputs, penalty = forward(layout, parameters, rows, as_in_search=True)
            return losses(outputs, Batch(rows, targets), optimistic), penalty

        self._judged = compiled_for(device, judged)

    def step(self, batches: list[Batch], pace: float, rounded: float = 0) -> Tensor:
        """Learns from a batch for each phase, and gives their mean losses before that. As `rounded`
        goes from 0 to 1, ever more weights are held to 8 bits, and the others make up for it."""
        rows, targets = (
            torch.unflatten(torch.cat(each), 0, (len(batches) * PARTS, -1))
            for each in zip(*batches, strict=True)
        )
        leaf = self.parameters.repeat_interleave(PARTS, dim=0).requires_grad_()
        sums, penalty = self._judged(leaf, rows, targets)
        (slopes,) = torch.autograd.grad(_LOSS_SCALE * (sums @ self._loss_weights + penalty), leaf)
        self._optimiser.step(torch.unflatten(slopes, 0, (-1, PARTS)).sum(1) / _LOSS_SCALE, pace)
        self.parameters.clamp_(-self._limits, self._limits)
        if rounded > 0:
            matrices = self.parameters[:, : self._layout.matrices_end]
            nearest = (matrices / WEIGHT_STEP).round() * WEIGHT_STEP
            matrices.copy_(nearest.where(self._rounded_from <= rounded, matrices))
        return sums.detach() / (len(batches) * len(batches[0].rows))

    def model(self) -> Model:
        return self._layout.as_model(*self.parameters.cpu().numpy())
