"""The intervals of samples, against SciPy's and against simulation."""

from random import Random

import pytest
from scipy import stats

from solver.stats.samples import mean, mean_per_turn, share, share_of_turns


def shares(hits, n):
    return share([True] * hits + [False] * (n - hits))


@pytest.mark.parametrize(("hits", "n"), [(0, 10), (3, 10), (10, 10), (217, 400)])
def test_a_share_has_wilsons_interval(hits, n):
    found, known = shares(hits, n), stats.binomtest(hits, n).proportion_ci(method="wilson")
    assert (found.value, found.low, found.high, found.n) == pytest.approx((hits / n, *known, n))


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6, 7, 30, 1000])
def test_a_mean_has_students_interval(n):
    sample = [Random(index).random() for index in range(n)]
    found, known = mean(sample), stats.ttest_1samp(sample, 0).confidence_interval()
    assert found.margin == pytest.approx((known.high - known.low) / 2, rel=2e-4)


@pytest.mark.parametrize("estimate", [share, mean, share_of_turns])
def test_repeats_add_no_evidence(estimate):
    sample = [[1], [0], [1], [1], [0]] if estimate is share_of_turns else [1, 0, 1, 1, 0]
    once, often = estimate(sample), estimate(sample * 20, distinct=5)
    assert (often.low, often.high, often.n) == pytest.approx((once.low, once.high, 5))


def test_the_interval_of_a_score_with_draws_covers_the_truth():
    random = Random(1)
    samples = (random.choices([0, 0.5, 1], [1, 6, 3], k=40) for _ in range(400))
    assert 0.93 < sum(share(sample).against(0.6) == 0 for sample in samples) / 400 < 0.995
    assert share([0.5] * 20).high > 0.55


def test_the_interval_of_a_mean_over_turns_allows_for_turns_that_go_together():
    random = Random(1)

    def covers():
        games = ([random.random() < 0.3] * random.randint(1, 20) for _ in range(60))
        return mean_per_turn(games).against(0.3) == 0

    assert 0.9 < sum(covers() for _ in range(400)) / 400 < 0.98


def test_too_little_data_decides_nothing():
    for found in (share([]), mean([]), mean([0.9]), share_of_turns([[], []]), share([1] * 20, 1)):
        assert found.against(0.5) == 0
        assert found.against(shares(50, 100)) == 0
    assert share_of_turns([[False] * 9] * 3).high > 0.5


def test_a_difference_is_measurable_when_its_own_interval_excludes_zero():
    more, fewer = shares(60, 100), shares(45, 100)
    assert fewer.high > more.low
    assert (more.against(fewer), fewer.against(more)) == (1, -1)
    assert more.against(shares(48, 100)) == 0


def test_many_comparisons_raise_no_more_false_alarms_than_one():
    random = Random(1)

    def noise():
        return mean(random.gauss(0, 1) for _ in range(20))

    alarms = sum(any(noise().against(noise(), 8) for _ in range(8)) for _ in range(200))
    assert 1 <= alarms <= 16
