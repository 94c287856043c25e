"""Python threads for C searches, which start none themselves."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread

from .errors import Failure


def usable_cores() -> int:
    """The cores that this process may use, within its affinity and its container's quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return cores
    return min(cores, math.ceil(quota / period))


def run_workers(count: int, work: Callable[[int], object], stop: Callable[[], object]) -> None:
    """Call `work(0)` to `work(count - 1)` at once, the first on this thread, and wait for all.

    If one raises, `stop` is called to end the others, and the first error is raised here.
    """
    if count == 1:
        work(0)
        return
    errors: list[BaseException] = []
    all_started = Event()

    def run_catching(index: int) -> None:
        try:
            work(index)
        except BaseException as error:
            errors.append(error)
            stop()

    def helper(index: int) -> None:
        # Workers may wait for each other in C, so none begins unless all can.
        all_started.wait()
        if len(helpers) == count - 1:
            run_catching(index)

    helpers: list[Thread] = []
    try:
        for index in range(1, count):
            thread = Thread(target=helper, args=(index,), daemon=True)
            thread.start()
            helpers.append(thread)
    except RuntimeError as error:
        errors.append(Failure(f"cannot start {count} threads ({error}); use fewer"))
    finally:
        all_started.set()
    if len(helpers) == count - 1:
        run_catching(0)
    for thread in helpers:
        thread.join()
    if errors:
        raise errors[0]
