"""A pool of threads, for a job whose tasks run in C and gain by sharing its memory."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from .interface import Job

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_BETWEEN_ABORTS = 0.02  # A task that was only just starting misses the first.


class ThreadPool:
    """Up to `jobs` threads call the job itself, not copies of it."""

    def __init__(self, jobs: int) -> None:
        self._jobs, self._executor = jobs, ThreadPoolExecutor(jobs)

    def map(self, job: Job[T, R], tasks: Iterable[T]) -> Generator[R, None, None]:
        waiting, running = iter(tasks), set[Future[R]]()
        try:
            while True:
                for task in islice(waiting, self._jobs - len(running)):
                    running.add(self._executor.submit(job, task))
                if not running:
                    return
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    running.remove(done)
                    yield done.result()
        finally:
            while running:
                job.abort()
                running = wait(running, _SECONDS_BETWEEN_ABORTS).not_done

    def close(self) -> None:
        self._executor.shutdown()
