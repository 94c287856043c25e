"""Python threads for C searches, which start none themselves."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from pathlib import Path
from threading import Thread


def usable_cores() -> int:
    """The cores that this process may use, within its affinity and its container's quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return cores
    return min(cores, math.ceil(quota / period))


def run_workers(count: int, work: Callable[[int], object]) -> None:
    """Call `work(0)` to `work(count - 1)` at once, the first on this thread, and wait for all."""
    helpers = [Thread(target=work, args=(index,), daemon=True) for index in range(1, count)]
    for helper in helpers:
        helper.start()
    try:
        work(0)
    finally:
        for helper in helpers:
            helper.join()
