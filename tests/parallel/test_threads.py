from contextlib import closing
from itertools import count
from threading import Barrier, Event

import pytest

from solver.core.errors import BadInput
from solver.parallel.pool import Job, open_pool


@pytest.fixture
def pool():
    with closing(open_pool(3, in_threads=True)) as pool:
        yield pool


class Meeting(Job):
    """A task ends only once three are running in this very object."""

    def __init__(self):
        self.barrier = Barrier(3, timeout=60)

    def __call__(self, number):
        self.barrier.wait()
        return number * number


class Waiting(Job):
    """Task 0 ends at once, task -1 fails, and the others wait to be aborted."""

    def __init__(self):
        self.aborted, self.ended = Event(), []

    def __call__(self, number):
        if number < 0:
            raise BadInput("negative")
        self.ended.append(number == 0 or self.aborted.wait(60))
        return number

    def abort(self):
        self.aborted.set()


def test_threads_share_the_job_and_run_at_once(pool):
    assert sorted(pool.map(Meeting(), range(9))) == [n * n for n in range(9)]


def test_closing_aborts_the_tasks_in_hand_and_draws_no_more(pool):
    job, tasks = Waiting(), count()
    with closing(pool.map(job, tasks)) as results:
        assert next(results) == 0
    assert (job.ended, next(tasks)) == ([True] * 3, 3)


def test_an_error_comes_back_and_aborts_the_rest(pool):
    job = Waiting()
    with pytest.raises(BadInput, match="negative"):
        list(pool.map(job, [1, -1]))
    assert job.ended == [True]
