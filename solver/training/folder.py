"""What both games' training runs share: a folder of generations, and games played in a pool."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from solver.core.errors import BadInput
from solver.io.csv_tables import CsvWriter
from solver.io.run_folder import RunKind, write_bytes
from solver.io.writing import replacing
from solver.parallel.pool import Job, Pool

P = TypeVar("P")
R = TypeVar("R")
G = TypeVar("G", bound="Generation")

Progress = Callable[[str, int], AbstractContextManager[Callable[[], object]]]
"""Opens a task with a name and a number of steps, and gives what to call after each."""


def training_kind(format: int, *own_files: str) -> RunKind:
    """Describes a training run's folder: the files of every game, and `own_files`."""
    files = ("best.net", "progress.csv", "model-*.net", *own_files)
    return RunKind("training", "training run", format, files)


@dataclass(frozen=True)
class Generation:
    """A row of progress.csv. Each game adds its own columns."""

    generation: int


@dataclass
class TrainingFolder(ABC, Generic[P, G]):
    """training.json has the plan and the generations that are complete."""

    KIND: ClassVar[RunKind]
    ROW: ClassVar[type[Generation]]

    path: Path
    plan: P
    history: list[G] = field(default_factory=list)

    def __post_init__(self) -> None:
        if any(row.generation != place for place, row in enumerate(self.history, start=1)):
            raise BadInput("its generations are not numbered from 1")

    @property
    @abstractmethod
    def best(self) -> int:
        """The generation that is in best.net. Generation 0 is the start."""

    @abstractmethod
    def _settings(self) -> dict[str, Any]:
        """The fields of training.json, but for the generations."""

    @property
    def best_file(self) -> Path:
        return self.path / "best.net"

    def file(self, name: str, generation: int, ending: str) -> Path:
        return self.path / f"{name}-{generation:04}.{ending}"

    def write(self) -> None:
        rows = [asdict(row) for row in self.history]
        self.KIND.write_state(self.path, {**self._settings(), "generations": rows})
        with replacing(self.path / "progress.csv") as stream:
            writer = CsvWriter(stream)
            writer.write_header(column.name for column in fields(self.ROW))
            writer.write(rows)
        if self.history:
            write_bytes(self.best_file, self._best_model())

    @abstractmethod
    def _best_model(self) -> bytes: ...


def results_by_seed(
    pool: Pool, job: Job[int, tuple[int, R]], seeds: Sequence[int], progress: Progress, name: str
) -> list[R]:
    """Runs the job for each seed. The order of the results does not depend on the pool."""
    results = {}
    with progress(name, len(seeds)) as stepped, closing(pool.map(job, seeds)) as finished:
        for seed, result in finished:
            results[seed] = result
            stepped()
    return [results[seed] for seed in sorted(results)]
