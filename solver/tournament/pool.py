"""Pools that run a job on many tasks at once. They know nothing of games."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any, Protocol, TypeVar

from ..errors import Failure
from ..options import Integer

T = TypeVar("T")
R = TypeVar("R")
T_contra = TypeVar("T_contra", contravariant=True)
R_co = TypeVar("R_co", covariant=True)

JOB_COUNT = Integer(1, 1024)
_ATTEMPTS = 3
_SECONDS_TO_CLOSE = 5.0


class Job(Protocol[T_contra, R_co]):
    """Picklable work. Each worker has its own copy, which may keep state between tasks."""

    def __call__(self, task: T_contra, /) -> R_co: ...

    def abort(self) -> None:
        """Called from another thread, where a worker cannot be killed: nobody wants this task."""

    def close(self) -> None: ...


class Pool(Protocol):
    def map(self, job: Job[T, R], tasks: Iterable[T]) -> Generator[R, None, None]:
        """The results as they finish. Close the generator to abandon the rest.

        Tasks are drawn only as workers fall free, so they may be endless, or depend on the results
        so far. A task whose worker dies is run again; an exception in the job is raised here.
        """

    def close(self) -> None: ...


class LocalPool:
    """Up to `jobs` processes on this machine. They end when this process does, however it ends."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._workers: list[_Worker] = []

    def map(self, job: Job[T, R], tasks: Iterable[T]) -> Generator[R, None, None]:
        waiting = (_Attempt(task) for task in tasks)
        busy: dict[Any, tuple[_Worker, _Attempt]] = {}

        def assign(worker: _Worker, attempt: _Attempt) -> None:
            worker.give(job, attempt.task)
            busy[worker.connection] = worker, attempt

        try:
            for index, attempt in zip(range(self._jobs), waiting, strict=False):
                if index == len(self._workers):
                    self._workers.append(_Worker())
                assign(self._workers[index], attempt)
            while busy:
                for connection in wait(list(busy)):
                    worker, attempt = busy.pop(connection)
                    try:
                        result, error = worker.connection.recv()
                    except (EOFError, ConnectionError):
                        assign(self._replace(worker, attempt), attempt)
                        continue
                    if error is not None:
                        raise error
                    if following := next(waiting, None):
                        assign(worker, following)
                    yield result
        except BaseException:
            while self._workers:
                self._workers.pop().kill()
            raise

    def _replace(self, dead: _Worker, attempt: _Attempt) -> _Worker:
        status = dead.kill()
        self._workers.remove(dead)
        attempt.failures += 1
        if attempt.failures == _ATTEMPTS:
            raise Failure(
                f"a worker died {_ATTEMPTS} times on the same task (exit status {status}); "
                "it may be out of memory"
            )
        self._workers.append(_Worker())
        return self._workers[-1]

    def close(self) -> None:
        for worker in self._workers:
            worker.connection.close()
        while self._workers:
            self._workers.pop().kill(after=_SECONDS_TO_CLOSE)


@dataclass
class _Attempt:
    task: Any
    failures: int = 0


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._job: object = None
        resource_tracker.ensure_running()  # Starting it would unblock the signal.
        with closing(theirs), _interrupts_blocked():
            self._process.start()

    def give(self, job: object, task: object) -> None:
        with suppress(ConnectionError):  # Its death shows when we read.
            self.connection.send((None if job is self._job else job, task))
        self._job = job

    def kill(self, after: float = 0.0) -> int | None:
        self._process.join(after)
        self._process.kill()
        self._process.join()
        self.connection.close()
        return self._process.exitcode


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A child inherits this, so Ctrl-C cannot reach it before it has chosen to ignore it."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # The parent decides what Ctrl-C does.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    Thread(target=_exit_with_parent, daemon=True).start()
    job: Any = None
    outcome: tuple[Any, Exception | None]
    with suppress(EOFError, ConnectionError):
        while True:
            new_job, task = connection.recv()
            try:
                if new_job is not None:
                    if job is not None:
                        job.close()
                    job = new_job
                outcome = job(task), None
            except Exception as error:
                outcome = None, error
            connection.send(outcome)
    if job is not None:
        job.close()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
