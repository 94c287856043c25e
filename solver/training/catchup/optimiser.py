"""Muon for the network's matrices and Adam for the rest, with a state that can be stored."""

from __future__ import annotations

import torch
from torch import Tensor

from .network import Network

_WARM_UP_STEPS = 20
_MATRIX_RATE, _OTHER_RATE = 0.02, 0.004
_MOMENTUM, _SQUARES_KEPT, _WEIGHT_DECAY = 0.9, 0.99, 0.01


class Optimiser:
    """Muon steps along the nearest orthogonal matrix to each matrix's momentum. PyTorch's own takes
    them one at a time, which is too slow for many small ones."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._stacks: dict[str, list[Tensor]] = {}
        self._others: list[Tensor] = []
        for name, parameter in network.named_parameters():
            if parameter.requires_grad and "to_" in name:
                self._stacks.setdefault("x".join(map(str, parameter.shape)), []).append(parameter)
            elif parameter.requires_grad:
                self._others.append(parameter)
        flat = torch.cat([each.detach().flatten() for each in self._others])
        self.state = {
            "steps": torch.zeros(()),
            "momentum": torch.zeros_like(flat),
            "squares": torch.zeros_like(flat),
            **{shape: torch.zeros_like(torch.stack(each)) for shape, each in self._stacks.items()},
        }

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """`pace` is a factor on the usual learning rates."""
        steps = int(self.state["steps"].add_(1))
        pace *= min(steps / _WARM_UP_STEPS, 1)
        self._step_matrices(_MATRIX_RATE * pace)
        self._step_others(_OTHER_RATE * pace, steps)
        self._network.clamp()
        self._network.zero_grad()

    def _step_matrices(self, rate: float) -> None:
        for shape, stack in self._stacks.items():
            gradients = torch.stack(_gradients(stack))
            momentum = self.state[shape].lerp_(gradients, 1 - _MOMENTUM)
            ahead = gradients.lerp(momentum, _MOMENTUM).view(-1, *momentum.shape[-2:])
            for matrix, step in zip(stack, _orthogonal(ahead).view_as(momentum), strict=True):
                matrix.mul_(1 - rate * _WEIGHT_DECAY).sub_(step, alpha=rate)

    def _step_others(self, rate: float, steps: int) -> None:
        gradient = torch.cat([each.flatten() for each in _gradients(self._others)])
        momentum = self.state["momentum"].lerp_(gradient, 1 - _MOMENTUM) / (1 - _MOMENTUM**steps)
        squares = self.state["squares"].lerp_(gradient.square(), 1 - _SQUARES_KEPT)
        change = momentum / ((squares / (1 - _SQUARES_KEPT**steps)).sqrt() + 1e-8)
        parts = torch.split(change, [each.numel() for each in self._others])
        for parameter, part in zip(self._others, parts, strict=True):
            parameter.sub_(part.view_as(parameter), alpha=rate)


def _gradients(parameters: list[Tensor]) -> list[Tensor]:
    return [torch.zeros_like(each) if each.grad is None else each.grad for each in parameters]


def _orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz iterations, which bring every singular value near 1."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        square = matrices @ matrices.mT
        factor = torch.baddbmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=3.4445)
    return matrices
