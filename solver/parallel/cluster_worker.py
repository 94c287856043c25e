"""What runs on a Dask worker. It keeps a job's copies between tasks, and so their engines."""

from __future__ import annotations

import pickle
import time
from dataclasses import dataclass, field
from threading import Lock, Thread
from typing import Any

from solver import __version__
from solver.core.errors import Failure

from .pool import Job

_POLL_SECONDS = 0.5
_IDLE_SECONDS = 3.0


@dataclass(frozen=True)
class Parcel:
    version: str
    token: str
    """The same for all the tasks of one job."""
    task: bytes


@dataclass
class _Shelf:
    idle: list[Job[Any, Any]] = field(default_factory=list)
    busy: dict[str, Job[Any, Any]] = field(default_factory=dict)
    """By the key of the Dask task."""
    last_used: float = field(default_factory=time.monotonic)


_shelves: dict[str, _Shelf] = {}
_lock = Lock()


def run_task(pickled_job: bytes, parcel: Parcel) -> Any:
    from distributed import get_worker

    if parcel.version != __version__:
        raise Failure(f"a worker has solver {__version__}, but the client has {parcel.version}")
    worker = get_worker()
    key = str(worker.get_current_task())
    with _lock:
        if parcel.token not in _shelves:
            _shelves[parcel.token] = _Shelf()
            Thread(target=_watch, args=(worker, parcel.token), daemon=True).start()
        shelf = _shelves[parcel.token]
        job = shelf.busy[key] = shelf.idle.pop() if shelf.idle else pickle.loads(pickled_job)
    try:
        return job(pickle.loads(parcel.task))
    finally:
        with _lock:
            shelf.idle.append(shelf.busy.pop(key))
            shelf.last_used = time.monotonic()


def retire(token: str) -> None:
    """Closes the job's copies that no task is using."""
    with _lock:
        shelf = _shelves.get(token, _Shelf())
        idle, shelf.idle = shelf.idle, []
    for job in idle:
        job.close()


def _watch(worker: Any, token: str) -> None:
    """A client that was killed sends no word, and its engines must not run on for ever."""
    while True:
        time.sleep(_POLL_SECONDS)
        with _lock:
            shelf = _shelves[token]
            for key, job in shelf.busy.items():
                if getattr(worker.state.tasks.get(key), "state", None) == "cancelled":
                    job.abort()
            if not shelf.busy and time.monotonic() - shelf.last_used > _IDLE_SECONDS:
                del _shelves[token]
                break
    for job in shelf.idle:
        job.close()
