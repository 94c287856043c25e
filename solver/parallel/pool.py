"""The one way to open a pool."""

from __future__ import annotations

from collections.abc import Callable

from solver.core.options import Integer
from solver.core.threads import usable_cores

from .cluster import ClusterPool
from .interface import Job, Pool
from .local import LocalPool
from .threads import ThreadPool

__all__ = ["JOB_COUNT", "Job", "Pool", "open_pool"]

JOB_COUNT = Integer(1, 1024)


def open_pool(
    jobs: int | None = None,
    scheduler: str | None = None,
    warn: Callable[[str], object] = lambda _: None,
    in_threads: bool = False,
) -> Pool:
    """`jobs` local processes or threads (by default one a core), or the cluster at `scheduler`."""
    if scheduler is None:
        return (ThreadPool if in_threads else LocalPool)(jobs or usable_cores())
    return ClusterPool(scheduler, jobs, warn)
