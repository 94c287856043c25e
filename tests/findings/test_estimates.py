"""The intervals, against SciPy's and against simulation."""

import math
from random import Random

import pytest
from scipy import stats

from findings.estimates import Estimate, mean, mean_per_turn, share, share_of_turns
from findings.figures import Figures


def shares(hits, n):
    return share([True] * hits + [False] * (n - hits))


@pytest.mark.parametrize(("hits", "n"), [(0, 10), (3, 10), (10, 10), (217, 400)])
def test_a_share_has_wilsons_interval(hits, n):
    found, known = shares(hits, n), stats.binomtest(hits, n).proportion_ci(method="wilson")
    assert (found.value, found.low, found.high, found.n) == pytest.approx((hits / n, *known, n))


def test_a_mean_has_students_interval():
    sample = [3, 8, 4, 11, 9]
    found = mean(sample)
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(sample, 0).confidence_interval()
    )


def test_the_interval_of_a_mean_over_turns_allows_for_turns_that_go_together():
    random = Random(1)

    def covers():
        games = ([random.random() < 0.3] * random.randint(1, 20) for _ in range(60))
        return mean_per_turn(games).against(0.3) == 0

    assert 0.9 < sum(covers() for _ in range(400)) / 400 < 0.98


def test_too_little_data_decides_nothing():
    for found in (share([]), mean([]), mean([0.9]), share_of_turns([[], []])):
        assert found.against(0.5) == 0
        assert found.against(shares(50, 100)) == 0
    assert share_of_turns([[False] * 9] * 3).high > 0.5


def test_a_difference_is_measurable_when_its_own_interval_excludes_zero():
    more, fewer = shares(60, 100), shares(45, 100)
    assert fewer.high > more.low
    assert (more.against(fewer), fewer.against(more)) == (1, -1)
    assert more.against(shares(48, 100)) == 0


def test_figures_come_back_from_their_csv(tmp_path):
    figures = Figures("mcts:nodes=5,playouts=uniform")
    figures.add("turns", "a,b", first := Estimate(1.5, -math.inf, 2.25, 7, "games"), 3)
    figures.add("turns", "a,b", second := Estimate(8, 8, 8, 1, "case", proven=True))
    figures.write(tmp_path / "some.csv")
    read = Figures.read(tmp_path / "some.csv")
    assert (read.series("turns", "a,b"), read.get("turns", "a,b")) == ({"3": first}, second)
    assert read.engine == figures.engine
