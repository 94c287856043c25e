"""The network of network.c in NumPy, and its fit by least squares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver.games.complexity.native import native_module

Floats: TypeAlias = NDArray[np.float32]

BATCH_SIZE = 256
_RATE = 0.001
_DECAY, _MAX_DECAY = 100_000, 3.0  # Divided by the samples: the more, the less decay is needed.
_SIGNS = np.array([1, 1, -1, -1], dtype=np.float32)  # Of the four views.


def layers(parameters: Floats) -> list[Floats]:
    """Views of the first weights and biases, the second ones, and the output weights."""
    features, hidden = native_module().FEATURES, native_module().HIDDEN
    shapes = [(features, hidden), (hidden,), (hidden, hidden), (hidden,), (hidden,)]
    parts = np.split(parameters, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


@cache
def views() -> list[NDArray[np.intp]]:
    """For each symmetry of the board, where it takes each feature. Each is its own inverse."""
    native = native_module()
    tanks, sides, shared = np.split(
        np.arange(native.FEATURES), np.cumsum([4 * native.TANK_FEATURES, 2 * native.SIDE_FEATURES])
    )
    return [
        np.concatenate(
            [
                tanks.reshape(4, -1)[np.arange(4) ^ view].ravel(),
                sides.reshape(2, -1)[np.arange(2) ^ view // 2].ravel(),
                shared,
            ]
        )
        for view in range(4)
    ]


def untrained(seed: int) -> Floats:
    """Starting parameters: noise, but for one path that passes on the value of the next turn."""
    native, random = native_module(), np.random.default_rng(seed)
    parameters = np.zeros(native.PARAMETERS, dtype=np.float32)
    first, first_bias, second, _, output = layers(parameters)
    first[:, 1:] = random.normal(0, 0.03, first[:, 1:].shape)
    second[1:, 1:] = random.normal(0, native.HIDDEN**-0.5, second[1:, 1:].shape)
    output[1:] = random.normal(0, 0.003, native.HIDDEN - 1)
    first[4 * native.TANK_FEATURES, 0] = first_bias[0] = second[0, 0] = 1
    output[0] = 0.25
    return parameters


def _forward(parameters: Floats, features: Floats) -> tuple[Floats, Floats, Floats]:
    """The values, and both hidden layers with a row for each view of each sample."""
    first, first_bias, second, second_bias, output = layers(parameters)
    sums = features @ np.concatenate([first[view] for view in views()], axis=1)
    lower = np.maximum(sums.reshape(4 * len(features), -1) + first_bias, 0)
    upper = np.maximum(lower @ second + second_bias, 0)
    return 0.5 + (upper @ output).reshape(-1, 4) @ _SIGNS, lower, upper


def predict(parameters: Floats, features: Floats) -> Floats:
    return _forward(parameters, features)[0]


def gradient(parameters: Floats, features: Floats, labels: Floats) -> Floats:
    """The gradient of half the mean squared error."""
    _, _, second, _, output = layers(parameters)
    values, lower, upper = _forward(parameters, features)
    at_output = np.outer((values - labels) / len(labels), _SIGNS).ravel()
    at_upper = np.outer(at_output, output) * (upper > 0)
    at_lower = at_upper @ second.T * (lower > 0)
    by_view = (features.T @ at_lower.reshape(len(features), -1)).reshape(features.shape[1], 4, -1)
    parts: Sequence[Floats] = [
        np.sum([by_view[view, index] for index, view in enumerate(views())], axis=0),
        at_lower.sum(axis=0),
        lower.T @ at_upper,
        at_upper.sum(axis=0),
        upper.T @ at_output,
    ]
    return np.concatenate([part.ravel() for part in parts])


def fit(
    start: Floats,
    features: NDArray[np.float16],
    labels: Floats,
    steps: int,
    seed: int,
    stepped: Callable[[], object],
) -> Floats:
    """The parameters after `steps` of AdamW, at a rate that warms up and then falls to zero."""
    parameters, random = start.copy(), np.random.default_rng(seed)
    mean, square = np.zeros_like(start), np.zeros_like(start)
    decay = min(_DECAY / len(labels), _MAX_DECAY)
    for step in range(1, steps + 1):
        batch = random.integers(len(labels), size=BATCH_SIZE)
        slopes = gradient(parameters, features[batch].astype(np.float32), labels[batch])
        mean += 0.1 * (slopes - mean)
        square += 0.01 * (slopes * slopes - square)
        rate = _RATE * min(step / 30, 1) * (1 - (step - 1) / steps)
        parameters *= 1 - rate * decay
        parameters -= rate * (1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-8)
        stepped()
    return parameters
