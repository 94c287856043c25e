"""The matrix solver against linear programming."""

import ctypes
import os
import subprocess

import numpy as np
import pytest

from tests.games.complexity.reference import matrix_value
from tests.sanitizers import CSRC

DOOR = """
#include "complexity/matrix/matrix.h"
bool solve(int rows, int columns, float *payoffs, double gap, int iterations, bool polish,
           double *white, double *black, double *bounds) {
    Solution found = {.strategy = {white, black}};
    bool done = matrix_solve(&(Matrix){{rows, columns}, payoffs}, (Effort){gap, iterations, polish},
                             &found);
    bounds[0] = found.lower, bounds[1] = found.upper;
    return done;
}
"""
built = {}


@pytest.fixture(scope="module", autouse=True)
def _library(tmp_path_factory):
    path = tmp_path_factory.mktemp("matrix") / "matrix.so"
    command = [os.environ.get("CC", "cc"), "-std=c11", "-O2", "-shared", "-fPIC", f"-I{CSRC}"]
    sources = [*CSRC.glob("complexity/matrix/*.c"), "-xc", "-"]
    subprocess.run([*command, *sources, "-lm", "-o", path], input=DOOR.encode(), check=True)
    built["solve"] = ctypes.CDLL(path).solve
    built["solve"].restype = ctypes.c_bool


def dense(random, shape):
    return random.random(shape)


def three_valued(random, shape):
    return random.choice([0, 0.5, 1], shape, p=[0.15, 0.7, 0.15])


def duplicated(random, shape):
    small = random.choice([0, 0.5, 1], (5, 6))
    return small[random.integers(5, size=shape[0])][:, random.integers(6, size=shape[1])]


def dominated(random, shape):
    matrix = 0.25 + random.random(shape) / 2
    matrix = np.vstack([matrix - random.random(shape) / 4, matrix])
    return np.hstack([matrix, matrix + random.random(matrix.shape) / 4])


def low_rank(random, shape):
    return 0.5 + np.outer(random.random(shape[0]) - 0.5, random.random(shape[1]) - 0.5)


def solve(matrix, gap, iterations=100_000, polish=True):
    """The bounds, once it is checked that they are those of the strategies."""
    matrix = np.ascontiguousarray(matrix, dtype=np.float32)
    white, black, bounds = results = [np.zeros(size) for size in (*matrix.shape, 2)]
    effort, outputs = (ctypes.c_double(gap), iterations, polish), [r.ctypes for r in results]
    assert built["solve"](*matrix.shape, matrix.ctypes, *effort, *outputs)
    matrix, (lower, upper) = matrix.astype(float), bounds
    for strategy in (white, black):
        assert min(strategy) >= 0
        assert sum(strategy) == pytest.approx(1)
    assert lower == pytest.approx((white @ matrix).min(), abs=1e-12)
    assert upper == pytest.approx((matrix @ black).max(), abs=1e-12)
    assert lower - 1e-7 <= matrix_value(matrix) <= upper + 1e-7
    return lower, upper


@pytest.mark.parametrize("kind", [dense, three_valued, duplicated, dominated, low_rank])
@pytest.mark.parametrize(("polish", "gap"), [(False, 1e-4), (True, 1e-7)])
def test_the_gap_is_reached_and_holds_the_value(kind, polish, gap):
    random = np.random.default_rng(7)
    for shape in [(1, 1), (1, 6), (6, 1), (2, 2), (3, 9), (12, 12), (17, 40), (60, 50)] * 2:
        lower, upper = solve(kind(random, shape), gap, polish=polish)
        assert upper - lower <= gap + 1e-12


def test_a_game_too_wide_to_polish():
    lower, upper = solve(np.eye(150), gap=1e-4)
    assert upper - lower <= 1e-4


def test_a_search_cut_short_reports_its_larger_gap():
    lower, upper = solve(dense(np.random.default_rng(1), (30, 30)), 0, iterations=2, polish=False)
    assert upper - lower > 0.01


def test_a_saddle_point_is_exact_without_iterating():
    assert solve(np.array([[0, 0.25, 1], [0.75, 0.5, 1], [1, 0, 0]]), 0, iterations=0) == (0.5, 0.5)
