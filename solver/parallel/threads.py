"""A pool of threads, for a job whose tasks run in C and gain by sharing its memory."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from threading import Thread
from typing import TypeVar

from .interface import Job

T = TypeVar("T")
R = TypeVar("R")

# Another thread may take a signal, which this one then sees only when it wakes. And a task that was
# just starting misses the first abort.
_SECONDS_BETWEEN_LOOKS = 0.05


class ThreadPool:
    """Up to `jobs` threads call the job itself, not copies of it. An abort is for all its tasks."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs

    def map(self, job: Job[T, R], tasks: Iterable[T]) -> Generator[R, None, None]:
        waiting, running = iter(tasks), set[Future[R]]()
        try:
            while True:
                for task in islice(waiting, self._jobs - len(running)):
                    # An executor could start the task, and be interrupted before it told us.
                    running.add(future := Future[R]())
                    Thread(target=_run, args=(job, task, future)).start()
                if not running:
                    return
                for done in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                    running.remove(done)
                    yield done.result()
        finally:
            while running := {each for each in running if not (each.cancel() or each.done())}:
                job.abort()
                wait(running, _SECONDS_BETWEEN_LOOKS)
            job.close()

    def close(self) -> None:
        """No thread outlasts its map."""


def _run(job: Job[T, R], task: T, future: Future[R]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job(task))
        except BaseException as error:
            future.set_exception(error)
