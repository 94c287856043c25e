"""A local pool's worker process: how it is started and ended, and what it runs."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

from .interpreter import python_command

Outcome = tuple[Any, Exception | None, float]
"""A task's result, its exception, and the seconds that it took."""


class WorkerProcess:
    """A fresh interpreter. Send it `(job or None, tasks)`, and receive an outcome for each task."""

    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = Pipe(duplex=False)
        handles = theirs.fileno(), lifeline.fileno()
        command = python_command(__name__, *handles)
        with closing(theirs), closing(lifeline), _interrupts_blocked():
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=handles)

    def kill(self, after: float = 0.0) -> int:
        """Gives it `after` seconds to exit, then kills it. Returns its exit status."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(after)
        self._process.kill()
        self.connection.close()
        self._lifeline.close()
        return self._process.wait()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Blocks Ctrl-C. A child inherits that, so none reaches it before it can ignore them."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def serve(handle: int, lifeline: int) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # The parent decides what Ctrl-C does.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    os.set_inheritable(handle, False)
    Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    connection: Any = Connection(handle)
    job: Any = None
    with suppress(EOFError, ConnectionError):
        while True:
            new_job, tasks = connection.recv()
            if new_job is not None:
                if job is not None:
                    job.close()
                job = new_job
            for task in tasks:
                connection.send(_run_task(job, task))
    if job is not None:
        job.close()


def _run_task(job: Callable[[object], object], task: object) -> Outcome:
    started = time.perf_counter()
    try:
        return job(task), None, time.perf_counter() - started
    except Exception as error:
        return None, error, 0.0


def _exit_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)  # Nothing is ever written, so this returns when the parent ends.
    os._exit(1)
