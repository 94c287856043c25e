"""The Bradley-Terry fit behind the ratings, by Newton's method."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_MAX_STEPS = 100
# For each game of a pair, what the first engine, the second and the advantage add to White's lead.
_SIGNS = np.array([[1.0, -1.0, 1.0], [-1.0, 1.0, 1.0]])


def fit(
    engines: Sequence[tuple[int, int]],
    scores: Sequence[tuple[float | None, float | None]],
    weights: Sequence[float],
) -> tuple[list[float], list[float]]:
    """Each engine's rating and then White's advantage, in logits, and their standard errors.

    Each argument has an entry for each pair: its two engines, numbered from 0, White's score in
    its two games, and how much it counts.
    """
    size = max(map(max, engines)) + 2
    places = np.array([(first, second, size - 1) for first, second in engines])
    results, weight = np.array(scores, dtype=float), np.array(weights)[:, None]
    is_played = ~np.isnan(results)

    def summed(blocks: Array) -> Array:
        """The matrix over all values, from each pair's block over its own three."""
        matrix = np.zeros((size, size))
        np.add.at(matrix, (places[:, :, None], places[:, None, :]), blocks)
        return matrix

    # Games fix only differences. This term holds each group's average at 0, and nothing else.
    centring = np.pad(_are_connected(engines, size - 1), (0, 1))
    values = np.zeros(size)
    for _ in range(_MAX_STEPS):
        expected = (1 + np.tanh(values[places] @ _SIGNS.T / 2)) / 2
        gradients = np.where(is_played, results - expected, 0) @ _SIGNS
        information = weight * is_played * expected * (1 - expected)
        curvature = summed(np.einsum("pg,gi,gj->pij", information, _SIGNS, _SIGNS))
        inverse = np.linalg.inv(curvature + centring)
        step = inverse @ np.bincount(places.ravel(), (weight * gradients).ravel())
        if (longest := np.abs(step).max()) < 1e-9:
            break
        values += step / max(longest, 1.0)
    spread = summed(np.einsum("pi,pj->pij", weight * gradients, gradients))
    variances = np.diag(inverse @ spread @ inverse)
    return values.tolist(), np.sqrt(variances.clip(0)).tolist()


def _are_connected(engines: Sequence[tuple[int, int]], count: int) -> NDArray[np.bool_]:
    """For each two engines, whether a chain of games joins them."""
    group = np.arange(count)
    for first, second in set(engines):
        group[group == group[first]] = group[second]
    return np.equal.outer(group, group)
