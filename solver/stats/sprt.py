"""The generalised sequential probability ratio test, as chess engine testing uses it.

Each hypothesis stands for the distribution of results that satisfies it and fits the counts best.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from operator import mul

from solver.core.errors import BadInput, quoted

from .match import ELO_PER_DEVIATION, games_per_count, moments, outcomes, score_of

MODELS = ("normalized", "logistic")
_MAX_ELO = 1000
_MIN_GAP = 0.01
_UNSEEN_COUNT = 1e-3  # The count of a result that has not occurred, which keeps it possible.
_MODEST_LEAD = 0.25
_MAX_STEPS = 100


@dataclass(frozen=True)
class Sprt:
    elo0: float
    elo1: float
    model: str = MODELS[0]
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not (abs(self.elo0) <= _MAX_ELO and abs(self.elo1) <= _MAX_ELO):
            raise BadInput(f"`sprt`: the bounds must lie within ±{_MAX_ELO} Elo")
        if self.elo0 > self.elo1:
            raise BadInput(f"`sprt`: the lower bound comes first: {self.elo1:g},{self.elo0:g}")
        if self.elo1 - self.elo0 < _MIN_GAP:
            raise BadInput(f"`sprt`: no test can tell {self.elo0:g} from {self.elo1:g} Elo")
        if self.model not in MODELS:
            raise BadInput(f"`sprt_model` must be {' or '.join(MODELS)}")
        for name, rate in (("`alpha`", self.alpha), ("`beta`", self.beta)):
            if not 1e-12 <= rate < 0.5:
                raise BadInput(f"{name} must be at least 1e-12 and below 0.5, not {rate:g}")

    @property
    def lower(self) -> float:
        """The log-likelihood ratio at which H0 is accepted."""
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        """The log-likelihood ratio at which H1 is accepted."""
        return math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[float]) -> float:
        """The log-likelihood ratio of games or pairs counted by score, lowest first."""
        if not any(counts):
            return 0.0
        counts = [count or _UNSEEN_COUNT for count in counts]
        total = sum(counts)
        seen = [count / total for count in counts]
        fit = _fit_normalized if self.model == "normalized" else _fit_logistic
        fits = zip(counts, fit(seen, self.elo0), fit(seen, self.elo1), strict=True)
        return sum(count * math.log(second / first) for count, first, second in fits)


def read_bounds(text: str) -> tuple[float, float]:
    try:
        elo0, elo1 = map(float, text.strip("[] ").replace("−", "-").split(","))
    except ValueError:
        raise BadInput(f"{quoted(text)} is not two numbers; write it like 0,5") from None
    return elo0, elo1


class SprtProgress:
    """Takes pairs in the order of their ids, so that neither jobs nor short games sway the test.

    Games that repeat are no new evidence. After `patience` pairs in a row without a new game, the
    test gives up.
    """

    def __init__(self, sprt: Sprt, patience: float = math.inf) -> None:
        self.sprt, self.patience = sprt, patience
        self.llr = 0.0
        self.pairs = 0
        self.counts = [0] * 5
        """The pairs in which the first engine scored 0, ½, 1, 1½ and 2."""
        self.distinct_games = 0
        self.accepted: str | None = None
        """`H0` or `H1`, once decided."""
        self._waiting: dict[int, tuple[float, Hashable]] = {}
        self._seen: set[Hashable] = set()
        self._last_new_pair = 0

    @property
    def gave_up(self) -> bool:
        return self.pairs - self._last_new_pair >= self.patience

    @property
    def ended(self) -> bool:
        """Whether the test has decided or given up. Later games then change nothing."""
        return self.accepted is not None or self.gave_up

    def add(self, game_id: int, white_score: float, key: Hashable = None) -> None:
        """Takes a game's result. Equal keys mean the same game, and one without a key is new."""
        self._waiting[game_id] = white_score, key
        while not self.ended:
            first, second = 2 * self.pairs + 1, 2 * self.pairs + 2
            if first not in self._waiting or second not in self._waiting:
                return
            self._add_pair(self._waiting.pop(first), self._waiting.pop(second))

    def _add_pair(self, first: tuple[float, Hashable], second: tuple[float, Hashable]) -> None:
        self.counts[round(2 * (first[0] + 1 - second[0]))] += 1
        self.pairs += 1
        for _, key in (first, second):
            if key is None or key not in self._seen:
                self._seen.add(key)
                self.distinct_games += 1
                self._last_new_pair = self.pairs
        weight = self.distinct_games / (2 * self.pairs)
        self.llr = self.sprt.llr([count * weight for count in self.counts])
        if not self.sprt.lower < self.llr < self.sprt.upper:
            self.accepted = "H1" if self.llr > 0 else "H0"


def _fit_logistic(seen: list[float], elo: float) -> list[float]:
    return _closest_with_zero_mean(seen, [score - score_of(elo) for score in outcomes(seen)])


def _fit_normalized(seen: list[float], elo: float) -> list[float]:
    """The likeliest distribution in which mean - ½ = lead × deviation."""
    if elo < 0:
        return _fit_normalized(seen[::-1], -elo)[::-1]
    lead = elo / ELO_PER_DEVIATION * math.sqrt(games_per_count(seen))
    if lead < _MODEST_LEAD:
        return _refine_fit(seen, lead, [1 / len(seen)] * len(seen))
    # A large lead has a local best around each winning result.
    scores = outcomes(seen)
    starts = [[float(score == peak) + 1e-6 for score in scores] for peak in scores if peak > 0.5]
    fits = [_refine_fit(seen, lead, start) for start in starts]
    return max(fits, key=lambda fit: sum(map(mul, seen, map(math.log, fit))))


def _refine_fit(seen: list[float], lead: float, fit: list[float]) -> list[float]:
    """Makes the condition linear around the last fit and solves that, until nothing changes."""
    for _ in range(_MAX_STEPS):
        previous, fit = fit, _closest_with_zero_mean(seen, _linearize_condition(fit, lead))
        if math.dist(previous, fit) < 1e-9:
            break
    return fit


def _linearize_condition(fit: list[float], lead: float) -> list[float]:
    mean, variance = moments(fit)
    slope = lead / (2 * math.sqrt(variance))
    return [score - 0.5 - slope * (variance + (score - mean) ** 2) for score in outcomes(fit)]


def _closest_with_zero_mean(seen: list[float], values: list[float]) -> list[float]:
    """The likeliest distribution under which `values` average 0: seen / (1 + x × value)."""
    terms = list(zip(seen, values, strict=True))
    low, high, x = -1 / max(values), -1 / min(values), 0.0
    for _ in range(_MAX_STEPS):  # Newton's method, kept inside a shrinking bracket.
        mean = slope = 0.0
        for share, value in terms:
            ratio = value / (1 + x * value)
            mean += share * ratio
            slope += share * ratio * ratio
        if mean * mean < 1e-24 * slope:
            break
        low, high = (x, high) if mean > 0 else (low, x)
        x += mean / slope
        if not low < x < high:
            x = (low + high) / 2
    fit = [share / (1 + x * value) for share, value in terms]
    total = sum(fit)
    return [share / total for share in fit]
