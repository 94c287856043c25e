"""Ratings and White's advantage from one fit over all games.

White's expected score is the Elo curve at its rating, less Black's, plus the advantage. The fit
maximises the likelihood, a draw being half a win. Intervals come from the sandwich estimate with
a pair of games as the unit, so they allow for draws and for the opening that a pair shares.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from operator import mul
from typing import NamedTuple

from .match import ELO_PER_LOGIT, Estimate, score_of

Matrix = list[list[float]]
_MAX_STEPS = 100


class Pair(NamedTuple):
    """White's score in each game of a pair, or None for a game that is missing."""

    first: str
    second: str
    first_as_white: float | None
    second_as_white: float | None


@dataclass(frozen=True)
class Ratings:
    elo: Mapping[str, Estimate]
    advantage: Estimate


def fit_ratings(pairs: Mapping[Pair, int]) -> Ratings:
    """Ratings that average 0, for pairs between different engines."""
    names = sorted({name for pair in pairs for name in (pair.first, pair.second)})
    model = _Model(names, sorted(_with_prior(pairs), key=repr))
    for _ in range(_MAX_STEPS):
        gradient, curvature, spread = model.derivatives()
        inverse = _inverse(curvature)
        step = [_dot(row, gradient) for row in inverse]
        longest = max(map(abs, step))
        if longest < 1e-9:
            break
        model.move([change / max(longest, 1.0) for change in step])
    estimates = []
    for value, row in zip(model.values, inverse, strict=True):
        variance = max(_dot(row, [_dot(line, row) for line in spread]), 0.0)
        estimates.append(Estimate.around(ELO_PER_LOGIT * value, ELO_PER_LOGIT * variance**0.5))
    return Ratings(dict(zip(names, estimates, strict=False)), estimates[-1])


def _with_prior(pairs: Mapping[Pair, int]) -> Iterator[tuple[Pair, float]]:
    """Adds about one even game for each engine, which keeps every figure finite."""
    yield from pairs.items()
    pairings = {(pair.first, pair.second) for pair in pairs}
    opponents = Counter(name for pairing in pairings for name in pairing)
    for first, second in pairings:
        games = 1 / min(opponents[first], opponents[second])
        for results in product((0.0, 1.0), repeat=2):
            yield Pair(first, second, *results), games / 8


class _Model:
    """Its values, in logits, are the ratings and then the advantage."""

    def __init__(self, names: list[str], pairs: list[tuple[Pair, float]]) -> None:
        self._index = {name: index for index, name in enumerate(names)}
        self._pairs = pairs
        self.values = [0.0] * (len(names) + 1)
        self._group = list(range(len(names)))  # Engines linked by games share a number.
        for pair, _ in pairs:
            old, new = self._group[self._index[pair.first]], self._group[self._index[pair.second]]
            if old != new:
                self._group = [new if group == old else group for group in self._group]

    def move(self, step: list[float]) -> None:
        self.values = [value + change for value, change in zip(self.values, step, strict=True)]

    def derivatives(self) -> tuple[list[float], Matrix, Matrix]:
        """The likelihood's gradient and curvature, and the spread of the pairs' own gradients."""
        size = len(self.values)
        gradient = [0.0] * size
        curvature, spread = ([[0.0] * size for _ in range(size)] for _ in range(2))
        for pair, weight in self._pairs:
            places = (self._index[pair.first], self._index[pair.second], size - 1)
            own = [0.0, 0.0, 0.0]
            games = (pair.first_as_white, [1.0, -1, 1]), (pair.second_as_white, [-1.0, 1, 1])
            for result, signs in games:
                if result is not None:
                    lead = _dot(signs, [self.values[place] for place in places])
                    expected = score_of(ELO_PER_LOGIT * lead)
                    own = [own[k] + signs[k] * (result - expected) for k in range(3)]
                    _add_square(curvature, places, signs, weight * expected * (1 - expected))
            _add_square(spread, places, own, weight)
            for place, part in zip(places, own, strict=True):
                gradient[place] += weight * part
        # Games fix only differences. This term holds each group's average at 0, and nothing else.
        for (row, first), (column, second) in product(enumerate(self._group), repeat=2):
            curvature[row][column] += first == second
        return gradient, curvature, spread


def _add_square(matrix: Matrix, places: tuple[int, ...], parts: list[float], weight: float) -> None:
    for (row, first), (column, second) in product(zip(places, parts, strict=True), repeat=2):
        matrix[row][column] += weight * first * second


def _dot(first: list[float], second: list[float]) -> float:
    return math.fsum(map(mul, first, second))


def _inverse(matrix: Matrix) -> Matrix:
    """Gauss-Jordan elimination. A positive definite matrix needs no pivoting."""
    size = len(matrix)
    rows = [row + [float(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for index in range(size):
        pivot = [value / rows[index][index] for value in rows[index]]
        rows = [
            [value - row[index] * part for value, part in zip(row, pivot, strict=True)]
            for row in rows
        ]
        rows[index] = pivot
    return [row[size:] for row in rows]
