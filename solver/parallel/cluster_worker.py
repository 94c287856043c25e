"""What runs on a Dask worker. It keeps a job's copies between tasks, and so their engines."""

from __future__ import annotations

import pickle
import time
from dataclasses import dataclass, field
from threading import Lock, Thread
from typing import Any

from solver import __version__
from solver.core.errors import Failure

from .interface import Job

_POLL_SECONDS = 0.5
_IDLE_SECONDS = 3.0


@dataclass(frozen=True)
class Task:
    version: str
    token: str
    """The same for all the tasks of one job."""
    pickled: bytes


@dataclass
class _JobCopies:
    idle: list[Job[Any, Any]] = field(default_factory=list)
    busy: dict[str, Job[Any, Any]] = field(default_factory=dict)
    """By the key of the Dask task."""
    last_used: float = field(default_factory=time.monotonic)


_copies: dict[str, _JobCopies] = {}
_lock = Lock()


def run_task(pickled_job: bytes, task: Task) -> Any:
    from distributed import get_worker

    if task.version != __version__:
        raise Failure(f"a worker has solver {__version__}, but the client has {task.version}")
    worker = get_worker()
    key = str(worker.get_current_task())
    with _lock:
        if task.token not in _copies:
            _copies[task.token] = _JobCopies()
            Thread(target=_clean_up_job, args=(worker, task.token), daemon=True).start()
        copies = _copies[task.token]
        job = copies.busy[key] = copies.idle.pop() if copies.idle else pickle.loads(pickled_job)
    try:
        return job(pickle.loads(task.pickled))
    finally:
        with _lock:
            copies.idle.append(copies.busy.pop(key))
            copies.last_used = time.monotonic()


def close_idle(token: str) -> None:
    """Closes the job's copies that no task is using."""
    with _lock:
        copies = _copies.get(token, _JobCopies())
        idle, copies.idle = copies.idle, []
    for job in idle:
        job.close()


def _clean_up_job(worker: Any, token: str) -> None:
    """Aborts cancelled tasks, and closes the job once idle: a killed client sends no word."""
    while True:
        time.sleep(_POLL_SECONDS)
        with _lock:
            copies = _copies[token]
            for key, job in copies.busy.items():
                if getattr(worker.state.tasks.get(key), "state", None) == "cancelled":
                    job.abort()
            if not copies.busy and time.monotonic() - copies.last_used > _IDLE_SECONDS:
                del _copies[token]
                break
    for job in copies.idle:
        job.close()
