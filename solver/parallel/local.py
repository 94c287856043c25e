"""A pool of processes on this machine.

It is not loky or concurrent.futures: their workers outlive a parent that is killed, and the death
of one fails the tasks of all.
"""

from __future__ import annotations

import select
import time
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar, cast

from solver.core.errors import Failure

from .interface import Job
from .local_worker import Outcome, WorkerProcess

T = TypeVar("T")
R = TypeVar("R")

_ATTEMPTS = 3
_SECONDS_TO_CLOSE = 5.0
_QUICK_SECONDS = 0.01
_QUICK_TASKS_PER_STEP = 4  # A worker's queue grows by one after this many quick tasks in a row.
_MAX_QUEUE = 64


class LocalPool:
    """Up to `jobs` processes on this machine. They end when this process does, however it ends."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._workers: list[_Worker] = []

    def map(self, job: Job[T, R], tasks: Iterable[T]) -> Generator[R, None, None]:
        waiting = (_Attempt(task) for task in tasks)
        quick_streak = 0
        try:
            for index, attempt in zip(range(self._jobs), waiting, strict=False):
                if index == len(self._workers):
                    self._workers.append(_Worker())
                self._workers[index].give(job, [attempt])
            while busy := {worker.connection: worker for worker in self._workers if worker.queue}:
                # Waking up for each of many quick tasks would cost more than they do.
                depth = min(1 + quick_streak // _QUICK_TASKS_PER_STEP, _MAX_QUEUE)
                if depth == _MAX_QUEUE:
                    time.sleep(_QUICK_SECONDS)
                for worker in [busy[cast(Connection, ready)] for ready in wait(list(busy))]:
                    outcomes = worker.collect()
                    if not outcomes:
                        self._replace_dead_worker(worker, job)
                        continue
                    worker.give(job, list(islice(waiting, max(depth - len(worker.queue), 0))))
                    for result, error, seconds in outcomes:
                        if error is not None:
                            raise error
                        quick_streak = quick_streak + 1 if seconds < _QUICK_SECONDS else 0
                        yield result
        except BaseException:
            while self._workers:
                self._workers.pop().kill()
            raise

    def _replace_dead_worker(self, dead: _Worker, job: object) -> None:
        status = dead.kill()
        self._workers.remove(dead)
        dead.queue[0].failures += 1
        if dead.queue[0].failures == _ATTEMPTS:
            raise Failure(
                f"a worker died {_ATTEMPTS} times on the same task (exit status {status}); "
                "it may be out of memory"
            )
        self._workers.append(_Worker())
        self._workers[-1].give(job, list(dead.queue))

    def close(self) -> None:
        for worker in self._workers:
            worker.connection.close()
        while self._workers:
            self._workers.pop().kill(after=_SECONDS_TO_CLOSE)


@dataclass
class _Attempt:
    task: Any
    failures: int = 0


class _Worker(WorkerProcess):
    def __init__(self) -> None:
        super().__init__()
        self._job: object = None
        self.queue: deque[_Attempt] = deque()
        self._poll = select.poll()
        self._poll.register(self.connection, select.POLLIN)

    def give(self, job: object, attempts: list[_Attempt]) -> None:
        if not attempts:
            return
        self.queue.extend(attempts)
        tasks = [attempt.task for attempt in attempts]
        with suppress(ConnectionError):  # Its death shows when we read.
            self.connection.send((None if job is self._job else job, tasks))
        self._job = job

    def collect(self) -> list[Outcome]:
        """What has arrived, once the connection is readable. Nothing means that the worker died."""
        outcomes: list[Outcome] = []
        with suppress(EOFError, OSError):
            while self.queue and self._poll.poll(0):
                outcomes.append(self.connection.recv())
                self.queue.popleft()
        return outcomes
