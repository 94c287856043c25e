"""The optimiser of optimiser.py for parameters that stay on a GPU."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

from .optimiser import MATRIX_RATE, MOMENTUM, NEWTON_SCHULZ, OTHER_RATE, SQUARES_KEPT

_WARM_UP_STEPS = 200


class Muon:
    def __init__(
        self, parameters: Tensor, matrices: Iterable[Tensor], decay: float, neutral: Tensor
    ) -> None:
        """Each of `matrices` holds the places of one in the flattened `parameters`. These decay
        towards `neutral`. Adam moves the other parameters."""
        self._parameters, self._neutral = parameters.detach().view(-1), neutral.reshape(-1)
        self._momentum, self._squares, self._decay = self._parameters.new_zeros(
            3, parameters.numel()
        )
        by_shape = defaultdict(list)
        for places in matrices:
            wide = places.T if places.shape[0] > places.shape[1] else places
            by_shape[wide.shape].append(wide)
        self._stacks = [torch.stack(each).to(parameters.device) for each in by_shape.values()]
        for places in self._stacks:
            self._decay[places] = MATRIX_RATE * decay
        self._steps = 0

    def step(self, gradient: Tensor, pace: float) -> None:
        """`pace` is a factor on the usual learning rates."""
        self._steps += 1
        gradient = gradient.reshape(-1).nan_to_num(0, 0, 0)  # Half precision may overflow.
        self._momentum.lerp_(gradient, 1 - MOMENTUM)
        self._squares.lerp_(gradient.square(), 1 - SQUARES_KEPT)
        unbiased = (1 - SQUARES_KEPT**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        change = OTHER_RATE * unbiased * self._momentum / (self._squares.sqrt() + 1e-8)
        ahead = gradient.lerp(self._momentum, MOMENTUM)
        for places in self._stacks:
            change[places] = MATRIX_RATE * _orthogonal(ahead[places])
        change.addcmul_(self._decay, self._parameters - self._neutral)
        self._parameters.sub_(change, alpha=pace * min(self._steps / _WARM_UP_STEPS, 1))


def _orthogonal(matrices: Tensor) -> Tensor:
    first, second, third = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        square = matrices @ matrices.mT
        factor = torch.baddbmm(square, square, square, beta=second, alpha=third)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=first)
    return matrices
