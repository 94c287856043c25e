"""What a job and a pool are. They know nothing of games."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")
T_contra = TypeVar("T_contra", contravariant=True)
R_co = TypeVar("R_co", covariant=True)


class Job(Protocol[T_contra, R_co]):
    """Picklable work. Each worker process has its own copy, which may keep state between tasks.

    A subclass needs only `__call__`.
    """

    def __call__(self, task: T_contra, /) -> R_co: ...

    def abort(self) -> None:
        """Called from another thread, where a worker cannot be killed: nobody wants this task."""
        return

    def close(self) -> None:
        """Called in the worker, once it has no more tasks for this copy."""
        return


class Pool(Protocol):
    def map(self, job: Job[T, R], tasks: Iterable[T]) -> Generator[R, None, None]:
        """The results as they finish. Close the generator to abandon the rest.

        Tasks are drawn only shortly before they run, so they may be endless. Keep them small: bulk
        belongs in the job. A task whose worker dies is run again; an exception is raised here.
        """

    def close(self) -> None: ...
