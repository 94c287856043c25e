"""A figure with its sample size and 95% interval, and the ways to arrive at one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean, stdev
from typing import Any, TypeVar

from scipy.special import stdtrit

T = TypeVar("T")

_Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    value: float
    """NaN if the sample was empty."""
    low: float
    high: float
    n: int
    unit: str
    """What `n` counts."""
    proven: bool = False

    def against(self, other: Estimate | float) -> int:
        """1 if it is measurably above `other`, -1 if measurably below, and 0 otherwise."""
        if isinstance(other, Estimate):
            return (self - other).against(0)
        return (self.low > other) - (self.high < other)

    def __neg__(self) -> Estimate:
        return replace(self, value=-self.value, low=-self.high, high=-self.low)

    def __add__(self, other: Estimate) -> Estimate:
        """For independent samples. Each side's margins add in quadrature, as Newcombe's do."""
        value = self.value + other.value
        below = math.hypot(self.value - self.low, other.value - other.low)
        above = math.hypot(self.high - self.value, other.high - other.value)
        proven = self.proven and other.proven
        return Estimate(value, value - below, value + above, self.n + other.n, self.unit, proven)

    def __sub__(self, other: Estimate) -> Estimate:
        return self + -other


def by_sign(sign: int, above: T, below: T, unclear: T) -> T:
    return above if sign > 0 else below if sign < 0 else unclear


def exact(value: float) -> Estimate:
    return Estimate(value, value, value, 1, "case", proven=True)


def share(outcomes: Iterable[bool], unit: str = "games") -> Estimate:
    """Wilson's interval."""
    sample = list(outcomes)
    if not (n := len(sample)):
        return Estimate(math.nan, 0, 1, 0, unit)
    value = sum(sample) / n
    return Estimate(value, *_wilson(value, n), n, unit)


def _wilson(value: float, n: int) -> tuple[float, float]:
    pull = _Z**2 / n
    centre = (value + pull / 2) / (1 + pull)
    margin = _Z * math.sqrt((value * (1 - value) + pull / 4) / n) / (1 + pull)
    return (centre - margin if value else 0.0), (centre + margin if value < 1 else 1.0)


def mean(values: Iterable[float], unit: str = "games") -> Estimate:
    """Student's interval."""
    sample = list(values)
    value = fmean(sample) if sample else math.nan
    margin = _margin(sample)
    return Estimate(value, value - margin, value + margin, len(sample), unit)


def _margin(sample: list[float]) -> float:
    if (n := len(sample)) < 2:
        return math.inf
    return float(stdtrit(n - 1, 0.975)) * stdev(sample) / math.sqrt(n)


def mean_per_turn(games: Iterable[Iterable[float]]) -> Estimate:
    """The mean over all turns. A game's turns are not independent, so the sample is of games."""
    sums = [(sum(turns), len(turns)) for turns in map(list, games) if turns]
    if not sums:
        return mean(())
    turns_a_game = fmean(count for _, count in sums)
    value = fmean(total for total, _ in sums) / turns_a_game
    margin = _margin([(total - value * count) / turns_a_game for total, count in sums])
    return Estimate(value, value - margin, value + margin, len(sums), "games")


def share_of_turns(games: Iterable[Iterable[float]]) -> Estimate:
    found = mean_per_turn(games)
    if found.value in (0, 1):  # No variance was seen, which does not make the interval a point.
        return Estimate(found.value, *_wilson(found.value, found.n), found.n, "games")
    return as_share(found)


def as_share(estimate: Estimate) -> Estimate:
    return replace(estimate, low=max(estimate.low, 0.0), high=min(estimate.high, 1.0))


def from_row(row: Mapping[str, Any], field: str) -> Estimate:
    """A figure of a tournament's table, with the interval that the table gives."""
    return Estimate(row[field], row[f"{field}_low"], row[f"{field}_high"], row["games"], "games")


def score_of(elo: Estimate, score: float) -> Estimate:
    """A match's score, with the interval of its Elo difference."""
    low, high = (1 / (1 + 10 ** (-end / 400)) for end in (elo.low, elo.high))
    return replace(elo, value=score, low=min(low, score), high=max(high, score))
