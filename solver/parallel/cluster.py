"""A pool on a Dask cluster. It runs the same jobs as the local one."""

from __future__ import annotations

import logging
import pickle
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from solver import __version__
from solver.core.errors import BadInput, Failure, quoted

from .cluster_worker import Task, close_idle, run_task
from .interface import Job

T = TypeVar("T")
R = TypeVar("R")

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1.0
_TASKS_PER_THREAD = 2  # One runs, while the next travels.
_MAX_SUBMISSIONS = 10  # Each outlasts the loss of three workers, unless Dask is set otherwise.


class ClusterPool:
    """A `Pool` of Dask workers, which may join and leave. `jobs` caps the tasks under way."""

    def __init__(
        self, address: str, jobs: int | None = None, warn: Callable[[str], object] = lambda _: None
    ) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise Failure(
                '`scheduler` needs Dask; in the project\'s folder, run: pip install ".[cluster]"'
            ) from None
        try:
            host, _ = get_address_host_port(address)
        except (ValueError, NotImplementedError):
            host = ""
        if not host.strip():
            raise BadInput(
                f"`scheduler`: {quoted(address)} is no address; write it like tcp://host:8786"
            )
        for name in ("distributed", "distributed.client"):  # We word its failures ourselves.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._jobs, self._warn = address, jobs, warn
        connect: Any = Client
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, RuntimeError, TypeError) as error:
            raise Failure(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._had_workers = True

    def map(self, job: Job[T, R], tasks: Iterable[T]) -> Generator[R, None, None]:
        batch, waiting = _Batch(self._client, job), enumerate(tasks)
        capacity, counted = 0, -_POLL_SECONDS
        try:
            while True:
                if time.monotonic() - counted >= _POLL_SECONDS:
                    capacity, counted = self._max_running_tasks(), time.monotonic()
                for number, task in islice(waiting, max(capacity - len(batch.running), 0)):
                    batch.submit(_Attempt(number, pickle.dumps(task)))
                if not batch.running:
                    return
                with suppress(Empty):
                    future = batch.finished.get(timeout=_POLL_SECONDS)
                    yield from self._collect_or_resubmit(batch, future)
        finally:
            batch.abandon()

    def _max_running_tasks(self) -> int:
        try:
            if self._client.status != "running":
                raise ConnectionError("the connection was closed")
            threads = sum(self._client.nthreads().values())
        except OSError as error:
            raise Failure(f"lost the Dask scheduler at {self._address}: {error}") from None
        if self._had_workers and not threads:
            self._warn(f"the cluster at {self._address} has no workers; waiting for one")
        self._had_workers = bool(threads)
        return self._jobs or max(threads * _TASKS_PER_THREAD, 1)

    def _collect_or_resubmit(self, batch: _Batch, future: Any) -> list[Any]:
        """The task's result, or none if it had to be sent again."""
        from distributed import KilledWorker

        attempt = batch.running.pop(future)
        try:
            return [future.result()]
        except KilledWorker as error:
            # The scheduler blames a task for the loss of a few workers, whatever ended them.
            if attempt.submissions == _MAX_SUBMISSIONS:
                raise Failure(
                    "workers keep dying on the same task; they may be out of memory"
                ) from None
            self._warn("a task has lost several workers, and is started again")
            batch.submit_again(attempt, blamed_key=error.task)
            return []
        except (BadInput, Failure):
            raise
        except ImportError as error:
            raise Failure(f"a worker lacks solver; install it on each: {error}") from None
        except Exception as error:
            raise Failure(f"the cluster failed: {type(error).__name__}: {error}") from None

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=5)


class _Attempt(NamedTuple):
    number: int
    pickled_task: bytes
    submissions: int = 1


class _Batch:
    """The tasks of one job that the scheduler has."""

    def __init__(self, client: Any, job: object) -> None:
        self._client, self._token, self._pickled_job = client, uuid4().hex, pickle.dumps(job)
        self.running: dict[Any, _Attempt] = {}
        self.finished: SimpleQueue[Any] = SimpleQueue()
        self._send_job()

    def _send_job(self) -> None:
        """Submits the job as a task, so it travels once to each worker and survives their loss."""
        self._job = self._client.submit(bytes, self._pickled_job, key=f"solver-job-{uuid4().hex}")

    def submit(self, attempt: _Attempt) -> None:
        future = self._client.submit(
            run_task,
            self._job,
            Task(__version__, self._token, attempt.pickled_task),
            key=f"solver-{self._token}-{attempt.number}-{attempt.submissions}",
            priority=-attempt.number,
        )
        self.running[future] = attempt
        future.add_done_callback(self.finished.put)

    def submit_again(self, attempt: _Attempt, blamed_key: object) -> None:
        if blamed_key == self._job.key:
            self._send_job()
        self.submit(attempt._replace(submissions=attempt.submissions + 1))

    def abandon(self) -> None:
        with suppress(Exception):  # A lost cluster cleans up by itself, once idle.
            self._client.cancel(list(self.running))
            self._client.run(close_idle, self._token, on_error="ignore", callback_timeout=5)
