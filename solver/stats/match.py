"""Figures for a match between two engines, from counts of its results."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

Z_95 = 1.959963984540054
ELO_PER_LOGIT = 400 / math.log(10)
ELO_PER_DEVIATION = 800 / math.log(10)
"""Normalised Elo is the lead over ½ in standard deviations of one game, times this."""


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @staticmethod
    def around(value: float, standard_error: float) -> Estimate:
        return Estimate(value, value - Z_95 * standard_error, value + Z_95 * standard_error)

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


@dataclass(frozen=True)
class MatchFigures:
    elo: Estimate
    normalized_elo: Estimate
    los: float
    """The likelihood of superiority."""
    is_normal: bool
    """Whether the normal approximation holds. The last two figures rest on it."""


def outcomes(counts: Sequence[float]) -> list[float]:
    """The score of each count: three are losses, draws and wins, and five are pairs, 0 to 2."""
    return [index / (len(counts) - 1) for index in range(len(counts))]


def games_per_count(counts: Sequence[float]) -> int:
    return (len(counts) - 1) // 2


def moments(counts: Sequence[float]) -> tuple[float, float]:
    """The mean and the variance of the score."""
    total = sum(counts)
    scored = list(zip(counts, outcomes(counts), strict=True))
    mean = sum(count * score for count, score in scored) / total
    return mean, sum(count * (score - mean) ** 2 for count, score in scored) / total


def elo_of(score: float) -> float:
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def score_of(elo: float) -> float:
    return (1 + math.tanh(elo / ELO_PER_LOGIT / 2)) / 2


def match_figures(counts: Sequence[float]) -> MatchFigures:
    """The figures for games or pairs counted by score, lowest first."""
    games = games_per_count(counts)
    if sum(map(bool, counts)) < 2:
        # Results that are all alike have no spread, so half a win and half a loss are added.
        counts = [counts[0] + 0.5 / games, *counts[1:-1], counts[-1] + 0.5 / games]
    total = sum(counts)
    mean, variance = moments(counts)
    error = math.sqrt(variance / total)
    score = Estimate.around(mean, error)
    is_normal = score.low > 0 and score.high < 1
    if not is_normal:
        score = share_estimate(mean, mean * (1 - mean) / error**2)
    elo = Estimate(elo_of(mean), elo_of(score.low), elo_of(score.high))
    scale = ELO_PER_DEVIATION / math.sqrt(variance * games)
    normalized = Estimate.around((mean - 0.5) * scale, error * scale)
    los = math.erfc((0.5 - mean) / error / math.sqrt(2)) / 2
    return MatchFigures(elo, normalized, los, is_normal)


def share_estimate(share: float, count: float) -> Estimate:
    """A share of `count` results with Wilson's interval, which stays honest at 0 and 1."""
    pull = Z_95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(
        share, min(max(centre - margin, 0.0), share), max(min(centre + margin, 1.0), share)
    )
