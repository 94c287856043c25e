import json
import math
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import binomtest

from solver.core.errors import BadInput
from solver.stats.match import match_figures, share_estimate
from solver.stats.ratings import Pair, fit_ratings
from solver.stats.sprt import MODELS, Sprt, SprtProgress

KNOWN = json.loads(Path(__file__).with_name("statistics.json").read_text())
PAIR_COUNTS = st.lists(st.sampled_from([0, 0, 1, 2, 30, 10**6]), min_size=5, max_size=5).filter(any)


def counts_of(case):
    return case.get("pairs") or [case["losses"], case["draws"], case["wins"]]


def expected_score(elo):
    return 1 / (1 + 10 ** (-elo / 400))


@pytest.mark.parametrize("case", KNOWN["ratings"])
def test_known_ratings(case):
    figures = match_figures(counts_of(case))
    found = {
        "elo": figures.elo.value,
        "elo_margin": figures.elo.margin,
        "normalized_elo": figures.normalized_elo.value,
        "normalized_margin": figures.normalized_elo.margin,
    }
    for key in found.keys() & case.keys():
        assert found[key] == pytest.approx(case[key], abs=0.011)
    assert figures.los == pytest.approx(case["los"], abs=0.0001)


@pytest.mark.parametrize("case", KNOWN["sprt"])
def test_known_likelihood_ratios(case):
    sprt = Sprt(case["elo0"], case["elo1"], case["model"])
    assert sprt.llr(counts_of(case)) == pytest.approx(case["llr"], abs=0.011)


def test_a_clean_sweep_has_an_interval_above_zero():
    assert match_figures([0, 0, 0, 0, 5]).elo.low > 0


def test_known_bounds():
    known = KNOWN["sprt_bounds"]
    sprt = Sprt(0, 5, alpha=known["alpha"], beta=known["beta"])
    assert (sprt.lower, sprt.upper) == pytest.approx((known["lower"], known["upper"]), abs=0.005)
    uneven = Sprt(0, 5, alpha=0.01, beta=0.2)
    assert (uneven.lower, uneven.upper) == pytest.approx((math.log(0.2 / 0.99), math.log(80)))


def best_likelihood(counts, model, elo):
    """The constrained maximum, by a general optimiser."""
    counts, scores = np.array(counts), np.linspace(0, 1, 5)

    def shortfall(shares):
        mean = shares @ scores
        if model == "logistic":
            return mean - expected_score(elo)
        deviation = math.sqrt(2 * abs(shares @ (scores - mean) ** 2))
        return mean - 0.5 - deviation * elo * math.log(10) / 800

    def optimise(start):
        return minimize(
            lambda shares: -counts @ np.log(shares) / counts.sum(),
            start,
            method="SLSQP",
            bounds=[(1e-9, 1)] * 5,
            constraints=[{"type": "eq", "fun": f} for f in (shortfall, lambda p: p.sum() - 1)],
            options={"ftol": 1e-12, "maxiter": 500},
        )

    fits = map(optimise, 0.02 + 0.9 * np.eye(5)[2:])
    return -min(fit.fun for fit in fits if fit.success) * counts.sum()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("bounds", [(0, 5), (-30, 10), (0, 200), (100, 500)])
@pytest.mark.parametrize("counts", [[5, 20, 40, 30, 9], [1, 1, 10, 5, 60], [40, 3, 25, 2, 12]])
def test_the_ratio_matches_a_general_optimiser(model, bounds, counts):
    first, second = (best_likelihood(counts, model, elo) for elo in bounds)
    assert Sprt(*bounds, model).llr(counts) == pytest.approx(second - first, abs=0.002)


@given(PAIR_COUNTS, st.sampled_from(MODELS), st.sampled_from([0.02, 5, 300, 1000]))
def test_every_figure_is_finite(counts, model, elo):
    figures = match_figures(counts)
    for estimate in (figures.elo, figures.normalized_elo):
        assert -math.inf < estimate.low < estimate.value < estimate.high < math.inf
    assert 0 <= figures.los <= 1
    assert math.isfinite(Sprt(-elo, elo, model).llr(counts))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("bounds", [(0, 5), (0, 400), (-1000, 1000), (500, 1000)])
def test_one_sided_matches_end_the_test(model, bounds):
    sprt = Sprt(*bounds, model)
    assert sprt.llr([0, 0, 0, 0, 1000]) > sprt.upper
    assert sprt.llr([1000, 0, 0, 0, 0]) < sprt.lower


@pytest.mark.parametrize(
    "arguments",
    [(5, 5), (5, 0), (0, 1e9), (math.nan, 5), (0, math.inf), (0, 5, "normalized", 0.7)],
)
def test_impossible_tests_are_refused(arguments):
    with pytest.raises(BadInput):
        Sprt(*arguments)


def test_the_verdict_does_not_depend_on_the_order_of_arrival():
    random = Random(1)
    results = [(n, float(random.random() < (0.7 if n % 2 else 0.3))) for n in range(1, 301)]
    verdicts = []
    for order in (results, random.sample(results, len(results))):
        test = SprtProgress(Sprt(0, 50))
        for result in order:
            test.add(*result)
        verdicts.append((test.accepted, test.pairs, test.llr))
    assert verdicts[0] == verdicts[1]
    assert verdicts[0][0] == "H1"
    assert verdicts[0][1] < 150


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (3, 20), (50, 50)])
def test_shares_have_wilsons_interval(wins, games):
    estimate = share_estimate(wins / games, games)
    known = binomtest(wins, games).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx((known.low, known.high), abs=1e-9)


def simulate(random, elo, advantage, rounds, bias=0):
    """A round robin. Each pair's opening favours one colour by `bias`."""
    pairs = Counter()
    for first, second in [(a, b) for a in elo for b in elo if a < b] * rounds:
        edge, lead = advantage + random.choice([-bias, bias]), elo[first] - elo[second]
        results = [float(random.random() < expected_score(edge + d)) for d in (lead, -lead)]
        pairs[Pair(first, second, *results)] += 1
    return pairs


def test_the_joint_fit_finds_true_ratings_and_the_advantage():
    elo = {"a": 200, "b": 30, "c": -50, "d": -180}
    ratings = fit_ratings(simulate(Random(2), elo, 60, 4000))
    assert {name: each.value for name, each in ratings.elo.items()} == pytest.approx(elo, abs=6)
    assert ratings.advantage.value == pytest.approx(60, abs=5)
    assert sum(each.value for each in ratings.elo.values()) == pytest.approx(0, abs=1e-6)


def test_intervals_hold_the_truth_nineteen_times_in_twenty():
    random, elo = Random(3), {"a": 80, "b": 0, "c": -80}
    fits = [fit_ratings(simulate(random, elo, 40, 50)).elo["a"] for _ in range(300)]
    assert 0.92 <= sum(fit.low < 80 < fit.high for fit in fits) / len(fits) <= 0.98


def test_lopsided_openings_narrow_the_interval_of_paired_games():
    elo = {"a": 0, "b": 0}
    plain, lopsided = (fit_ratings(simulate(Random(4), elo, 0, 2000, bias)) for bias in (0, 400))
    # With p = 10/11 in each opening, the deviation is sqrt(4 p (1 - p)) of the plain one.
    assert lopsided.elo["a"].margin / plain.elo["a"].margin == pytest.approx(0.575, abs=0.04)


@pytest.mark.parametrize("results", [(1.0, 0.0), (0.0, 1.0), (0.5, 0.5), (1.0, 1.0), (1.0, None)])
@pytest.mark.parametrize("count", [1, 10**6])
def test_ratings_stay_finite(results, count):
    pairs = {Pair(a, b, *results): count for a, b in ("ab", "bc", "xy")}
    ratings = fit_ratings(pairs)
    for estimate in [*ratings.elo.values(), ratings.advantage]:
        assert -9000 < estimate.low <= estimate.value <= estimate.high < 9000
    assert ratings.elo["a"].margin > 0


@example([0, 0, 0, 0, 3])
@given(st.lists(st.integers(0, 12), min_size=5, max_size=5).filter(any))
def test_the_figures_that_a_match_shows_agree_on_whether_there_is_a_lead(pairs):
    figures = match_figures(pairs)
    if figures.is_normal:
        assert (figures.elo.low > 0) == (figures.normalized_elo.low > 0) == (figures.los > 0.975)
        assert (figures.elo.high < 0) == (figures.normalized_elo.high < 0) == (figures.los < 0.025)
