"""Shares and means of samples of games, with their intervals, and the comparison of two.

Where games may repeat, `distinct` says how many differ. All count in the figure, but the interval
is that of the distinct ones.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist, fmean

from .match import Z_95, Estimate, score_of, share_estimate

_MIN_EFFECTIVE_GAMES = 5
_FIRST_QUANTILES = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}


@dataclass(frozen=True)
class SampleEstimate(Estimate):
    """An estimate that knows the size of its sample. The value is NaN if that was empty."""

    n: int
    proven: bool = False

    @staticmethod
    def of(estimate: Estimate, n: int) -> SampleEstimate:
        return SampleEstimate(estimate.value, estimate.low, estimate.high, n)

    def against(self, other: SampleEstimate | float, comparisons: int = 1) -> int:
        """1 if it is measurably above `other`, -1 if measurably below, and 0 otherwise.

        Among several `comparisons`, Bonferroni's rule keeps the chance of any false alarm to 5%.
        """
        gap = self - (other if isinstance(other, SampleEstimate) else exact(other))
        widening = NormalDist().inv_cdf(1 - 0.025 / comparisons) / Z_95
        above = gap.value > widening * (gap.value - gap.low)
        return above - (-gap.value > widening * (gap.high - gap.value))

    def as_share(self) -> SampleEstimate:
        """The estimate with its interval clipped to the range from 0 to 1."""
        return replace(self, low=max(self.low, 0.0), high=min(self.high, 1.0))

    def __neg__(self) -> SampleEstimate:
        return replace(self, value=-self.value, low=-self.high, high=-self.low)

    def __add__(self, other: SampleEstimate) -> SampleEstimate:
        """The sum of independent estimates. Their margins add in quadrature (Newcombe)."""
        value = self.value + other.value
        below = math.hypot(self.value - self.low, other.value - other.low)
        above = math.hypot(self.high - self.value, other.high - other.value)
        proven = self.proven and other.proven
        return SampleEstimate(value, value - below, value + above, self.n + other.n, proven)

    def __sub__(self, other: SampleEstimate) -> SampleEstimate:
        return self + -other


NO_DATA = SampleEstimate(math.nan, -math.inf, math.inf, 0)


def exact(value: float) -> SampleEstimate:
    """An estimate of a value that is known for certain, so its interval is a point."""
    return SampleEstimate(value, value, value, 1, proven=True)


def share(outcomes: Iterable[float], distinct: int | None = None) -> SampleEstimate:
    """The mean of results from 0 to 1, with Wilson's interval. Draws and the like narrow it."""
    sample = list(outcomes)
    if not sample:
        return NO_DATA.as_share()
    n, value = distinct or len(sample), fmean(sample)
    widest, spread = value * (1 - value), fmean((each - value) ** 2 for each in sample)
    unseen = 0.5 / n  # Results that are all draws do not show that nobody ever wins.
    return SampleEstimate.of(share_estimate(value, n * (widest + unseen) / (spread + unseen)), n)


def share_of_groups(groups: Iterable[tuple[float, int]], distinct: int) -> SampleEstimate:
    """Wilson's interval where results come in groups that go together, each a total and a count.

    The group is the unit of evidence. A few large groups count as few, however alike they are.
    """
    totals = list(groups)
    if not totals:
        return NO_DATA.as_share()
    count = sum(size for _, size in totals)
    value = sum(total for total, _ in totals) / count
    units = count**2 / sum(size**2 for _, size in totals)  # Kish's effective number of groups.
    spread = sum((total - value * size) ** 2 for total, size in totals) / count**2
    # One more group of the widest spread keeps the interval open when all groups are alike.
    variance = spread * units / max(units - 1, 1) + 0.25 / units**2
    evidence = min(max(value * (1 - value) / variance, units), distinct)
    return SampleEstimate.of(share_estimate(value, evidence), distinct)


def mean(values: Iterable[float], distinct: int | None = None) -> SampleEstimate:
    """The mean of the values, with Student's interval."""
    return mean_per_turn(([value] for value in values), distinct)


def mean_per_turn(games: Iterable[Iterable[float]], distinct: int | None = None) -> SampleEstimate:
    """The mean over all turns. A game's turns are not independent, so the sample is of games."""
    return _ratio([(sum(turns), len(turns)) for turns in map(list, games) if turns], distinct)


def _ratio(pairs: Sequence[tuple[float, float]], distinct: int | None) -> SampleEstimate:
    """The sum of the first numbers over that of the second, with the delta method's interval."""
    if not pairs:
        return NO_DATA
    n, scale = distinct or len(pairs), fmean(below for _, below in pairs)
    value = fmean(above for above, _ in pairs) / scale
    spread = fmean(((above - value * below) / scale) ** 2 for above, below in pairs)
    margin = _student_quantile(n - 1) * math.sqrt(spread / (n - 1)) if n > 1 else math.inf
    return SampleEstimate(value, value - margin, value + margin, n)


def share_of_variance(
    parts: Sequence[float], totals: Sequence[float], distinct: int | None = None
) -> SampleEstimate:
    """How much of the totals' variance comes from a part of each: their covariance over it.

    An error in the parts that is unrelated to the totals widens the interval, but adds no bias.
    """
    if len(set(totals)) < 2:  # There is nothing to share out, so any share is possible.
        return SampleEstimate(0.0, 0.0, 1.0, distinct or len(totals)) if totals else NO_DATA
    mean_part, mean_total = fmean(parts), fmean(totals)
    products = [
        ((part - mean_part) * (total - mean_total), (total - mean_total) ** 2)
        for part, total in zip(parts, totals, strict=True)
    ]
    found = _ratio(products, distinct)
    # Among many draws, the few decisive games are all the evidence. This counts them (Kish).
    squares = [square for _, square in products]
    effective = min(int(sum(squares) ** 2 / sum(each**2 for each in squares)), found.n)
    value, margin = min(max(found.value, 0.0), 1.0), math.inf
    if effective >= _MIN_EFFECTIVE_GAMES:
        widening = _student_quantile(effective - 1) / _student_quantile(found.n - 1)
        margin = (found.high - found.value) * widening * math.sqrt(effective / (effective - 1))
    return SampleEstimate(value, value - margin, value + margin, found.n).as_share()


def share_of_turns(games: Iterable[Iterable[float]], distinct: int | None = None) -> SampleEstimate:
    """The mean over all turns of a figure from 0 to 1, with the game as the sample's unit."""
    found = mean_per_turn(games, distinct)
    if found.value in (0, 1):  # No variance was seen, which does not make the interval a point.
        return share([found.value], found.n)
    return found.as_share()


def score_estimate(elo: SampleEstimate, score: float) -> SampleEstimate:
    """A match's score, with the interval of its Elo difference."""
    low, high = score_of(elo.low), score_of(elo.high)
    return SampleEstimate(score, min(low, score), max(high, score), elo.n)


def _student_quantile(degrees: int) -> float:
    """Student's t at 97.5%, by Fisher's expansion: four digits from five degrees of freedom."""
    z = Z_95
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return _FIRST_QUANTILES.get(degrees) or sum(t / degrees**k for k, t in enumerate(terms))
