import os
from contextlib import closing
from itertools import count, islice
from pathlib import Path

import pytest

from solver.core.errors import BadInput, Failure
from solver.parallel.local import LocalPool


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])  # Workers import this module.
    with closing(LocalPool(2)) as pool:
        yield pool


class Squares:
    """Its worker dies once for each file in `fuses`."""

    def __init__(self, fuses):
        self.fuses = fuses

    def __call__(self, number):
        if number == 3 and (left := os.listdir(self.fuses)):
            os.remove(self.fuses / left[0])
            os._exit(9)
        if number < 0:
            raise BadInput("negative")
        return number * number

    def abort(self):
        pass

    def close(self):
        pass


def test_a_task_whose_worker_dies_is_run_again(pool, tmp_path):
    (tmp_path / "once").touch()
    assert sorted(pool.map(Squares(tmp_path), range(6))) == [0, 1, 4, 9, 16, 25]
    assert not os.listdir(tmp_path)


def test_quick_tasks_queue_up_and_none_is_lost_with_its_worker(pool, tmp_path):
    (tmp_path / "once").touch()
    numbers = range(2000, -1, -1)
    assert sorted(pool.map(Squares(tmp_path), numbers)) == [n * n for n in reversed(numbers)]
    assert not os.listdir(tmp_path)


def test_a_task_that_kills_every_worker_is_a_failure(pool, tmp_path):
    for name in "abc":
        (tmp_path / name).touch()
    with pytest.raises(Failure, match="died 3 times"):
        list(pool.map(Squares(tmp_path), [3]))


def test_tasks_may_be_endless_and_errors_come_back(pool, tmp_path):
    tasks = count()
    with closing(pool.map(Squares(tmp_path), tasks)) as results:
        assert len(set(islice(results, 10))) == 10
    assert next(tasks) < 20
    with pytest.raises(BadInput, match="negative"):
        list(pool.map(Squares(tmp_path), [1, -1]))
