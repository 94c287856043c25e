"""Simultaneous perturbation stochastic approximation (Spall), as chess engines are tuned with it.

Every parameter is moved up or down at random, that engine plays its opposite, and all of them step
towards the winner. So one noisy match teaches something about each.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

_RATE_DECAY, _PERTURBATION_DECAY, _STABILITY = 0.602, 0.101, 0.1


@dataclass(frozen=True)
class Axis:
    start: float
    perturbation: float
    """At the end of the run. It should be large enough to change the strength a little."""
    low: float
    high: float

    def clamped(self, value: float) -> float:
        return min(max(value, self.low), self.high)


class Spsa:
    def __init__(self, axes: Mapping[str, Axis], trials: int, rate: float) -> None:
        """At the end of the run, a result of 1 moves a value by `rate` of its perturbation."""
        self._axes, self._trials, self._rate = axes, trials, rate
        self._done = 0
        self.values = {name: axis.start for name, axis in axes.items()}

    def trial(self, seed: int) -> tuple[dict[str, float], dict[str, float]]:
        """Two opposite sets of values."""
        first, second = (
            {
                name: self._axes[name].clamped(self.values[name] + sign * self._widening * shift)
                for name, shift in self._shifts(seed).items()
            }
            for sign in (1, -1)
        )
        return first, second

    def learn(self, seed: int, result: float) -> None:
        """`result` is by how much the first set of that trial beat the second."""
        early = _STABILITY * self._trials
        rate = self._rate * ((early + self._trials) / (early + self._done + 1)) ** _RATE_DECAY
        for name, shift in self._shifts(seed).items():
            step = rate * result * shift / self._widening
            self.values[name] = self._axes[name].clamped(self.values[name] + step)
        self._done += 1

    @property
    def _widening(self) -> float:
        return float((self._trials / (self._done + 1)) ** _PERTURBATION_DECAY)

    def _shifts(self, seed: int) -> dict[str, float]:
        random = Random(seed)
        return {
            name: random.choice((-1, 1)) * axis.perturbation for name, axis in self._axes.items()
        }
