"""Muon for the network's matrices and Adam for the rest, with a state that can be stored."""

from __future__ import annotations

import numpy as np

from .layout import Floats, Layout

_WARM_UP_STEPS = 20
_MATRIX_RATE, _OTHER_RATE = 0.02, 0.004
_MOMENTUM, _SQUARES_KEPT, _WEIGHT_DECAY = 0.9, 0.99, 0.01


class Optimiser:
    """Muon steps along the nearest orthogonal matrix to each matrix's momentum."""

    def __init__(self, layout: Layout, parameters: Floats) -> None:
        self.layout, self.parameters = layout, parameters.copy()
        self._steps = np.zeros(1, dtype=np.float32)
        self._momentum = np.zeros_like(parameters)
        self._squares = np.zeros_like(parameters[layout.matrices_end :])
        stacks: dict[tuple[int, ...], list[Floats]] = {}
        for layer in layout.matrices:
            places = layer.matrix(np.arange(layout.length, dtype=np.float32))
            places = places.T if layer.inputs > layer.outputs else places
            stacks.setdefault(places.shape, []).append(places)
        self._stacks = [np.array(each, dtype=np.intp) for each in stacks.values()]

    @property
    def state(self) -> dict[str, Floats]:
        """Its own arrays, so they can be filled in."""
        return {
            "parameters": self.parameters,
            "steps": self._steps,
            "momentum": self._momentum,
            "squares": self._squares,
        }

    def step(self, gradient: Floats, pace: float) -> None:
        """`pace` is a factor on the usual learning rates."""
        self._steps += 1
        steps, layout, split = float(self._steps[0]), self.layout, self.layout.matrices_end
        pace *= min(steps / _WARM_UP_STEPS, 1)
        self._momentum += (1 - _MOMENTUM) * (gradient - self._momentum)
        ahead = gradient + _MOMENTUM * (self._momentum - gradient)
        change = _WEIGHT_DECAY * (self.parameters - layout.neutral)[:split]
        for places in self._stacks:
            change[places] += _orthogonal(ahead[places])
        self.parameters[:split] -= _MATRIX_RATE * pace * change

        self._squares += (1 - _SQUARES_KEPT) * (gradient[split:] ** 2 + 1e-20 - self._squares)
        rate = _OTHER_RATE * pace * (1 - _SQUARES_KEPT**steps) ** 0.5 / (1 - _MOMENTUM**steps)
        self.parameters[split:] -= rate * self._momentum[split:] / (np.sqrt(self._squares) + 1e-8)
        self.parameters.clip(-layout.limits, layout.limits, out=self.parameters)
        self._momentum[np.abs(self._momentum) < 1e-15] = 0  # Subnormal numbers are slow.


def _orthogonal(matrices: Floats) -> Floats:
    """Newton-Schulz iterations, which bring every singular value near 1."""
    matrices = matrices / (np.sqrt((matrices**2).sum(axis=(1, 2), keepdims=True)) + 1e-12)
    identity = np.eye(matrices.shape[1], dtype=np.float32)
    for _ in range(5):
        square = matrices @ np.ascontiguousarray(matrices.swapaxes(1, 2))
        matrices = (3.4445 * identity - 4.775 * square + 2.0315 * (square @ square)) @ matrices
    return matrices
