"""Ratings and White's advantage from one fit over all games.

White's expected score is the Elo curve at its rating, less Black's, plus the advantage. The fit
maximises the likelihood, a draw being half a win. Intervals come from the sandwich estimate with
a pair of games as the unit, so they allow for draws and for the opening that a pair shares.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from .match import ELO_PER_LOGIT, Estimate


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


def fit_ratings(pairs: Mapping[Pair, float]) -> Ratings:
    """Ratings that average 0, from the number of each pair between different engines."""
    from .bradley_terry import fit  # NumPy takes long to import.

    names = sorted({name for pair in pairs for name in (pair.first, pair.second)})
    index = {name: number for number, name in enumerate(names)}
    weighted = sorted(_with_prior(pairs), key=repr)  # Sums then round alike in any order of games.
    values, errors = fit(
        [(index[pair.first], index[pair.second]) for pair, _ in weighted],
        [(pair.first_as_white, pair.second_as_white) for pair, _ in weighted],
        [weight for _, weight in weighted],
    )
    *elos, advantage = (
        Estimate.around(ELO_PER_LOGIT * value, ELO_PER_LOGIT * error)
        for value, error in zip(values, errors, strict=True)
    )
    return Ratings(dict(zip(names, elos, strict=True)), advantage)


def _with_prior(pairs: Mapping[Pair, float]) -> Iterator[tuple[Pair, float]]:
    """Adds about one even game for each engine, which keeps every figure finite."""
    yield from pairs.items()
    pairings = {(pair.first, pair.second) for pair in pairs}
    opponents = Counter(name for pairing in pairings for name in pairing)
    for first, second in pairings:
        games = 1 / min(opponents[first], opponents[second])
        for results in product((0.0, 1.0), repeat=2):
            yield Pair(first, second, *results), games / 8
