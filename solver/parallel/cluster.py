"""A pool on a Dask cluster. It runs the same jobs as the local one."""

from __future__ import annotations

import logging
import pickle
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import count, islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar
from uuid import uuid4

from solver import __version__
from solver.core.errors import BadInput, Failure, quoted

from .cluster_worker import Task, close_idle, run_task
from .pool import Job

T = TypeVar("T")
R = TypeVar("R")

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1.0
_TASKS_PER_THREAD = 2  # One runs, while the next travels.


class ClusterPool:
    """Workers may join and leave at any time. `jobs` caps the tasks under way."""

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
        token, waiting, numbers = uuid4().hex, iter(tasks), count()
        # As a task of its own, the job travels once to each worker, and survives their loss.
        pickled = self._client.submit(bytes, pickle.dumps(job), key=f"solver-job-{token}")
        running: set[Any] = set()
        finished: SimpleQueue[Any] = SimpleQueue()
        capacity, counted = 0, -_POLL_SECONDS
        try:
            while True:
                if time.monotonic() - counted >= _POLL_SECONDS:
                    capacity, counted = self._capacity(), time.monotonic()
                for task in islice(waiting, max(capacity - len(running), 0)):
                    number = next(numbers)
                    future = self._client.submit(
                        run_task,
                        pickled,
                        Task(__version__, token, pickle.dumps(task)),
                        key=f"solver-{token}-{number}",
                        priority=-number,
                    )
                    running.add(future)
                    future.add_done_callback(finished.put)
                if not running:
                    return
                with suppress(Empty):
                    future = finished.get(timeout=_POLL_SECONDS)
                    running.remove(future)
                    yield self._result(future)
        finally:
            with suppress(Exception):  # A lost cluster cleans up by itself, once idle.
                self._client.cancel(list(running))
                self._client.run(close_idle, token, on_error="ignore", callback_timeout=5)

    def _capacity(self) -> int:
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

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except (BadInput, Failure):
            raise
        except ImportError as error:
            raise Failure(f"a worker lacks solver; install it on each: {error}") from None
        except Exception as error:
            raise Failure(f"the cluster failed: {type(error).__name__}: {error}") from None

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=5)
