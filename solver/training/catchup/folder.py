"""A training run's folder. training.json names the generations that are complete, and is written
after their files, so a run can be killed at any moment."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray

from solver.core.errors import BadInput, located
from solver.games.catchup.model import Model, read_model
from solver.io.reading import read_text
from solver.io.stored_json import parse_stored
from solver.io.writing import replacing

from ..run_files import (
    BEST_FILE,
    STATE_FILE,
    check_numbering,
    refuse_if_taken,
    write_bytes,
    write_progress,
)
from .layout import layout_of
from .optimiser import Optimiser
from .plan import Plan
from .samples import SAMPLE, Samples

FORMAT = 2


@dataclass(frozen=True)
class Generation:
    """A row of progress.csv. The losses are on games that the fit has not seen."""

    generation: int
    games: int
    nodes: int
    samples: int
    value_loss: float
    policy_loss: float
    gate_games: int
    gate_wins: int
    promoted: bool
    play_seconds: float
    fit_seconds: float
    gate_seconds: float


@dataclass
class _Stored:
    plan: dict[str, Any]
    generations: list[Generation]


@dataclass
class Folder:
    path: Path
    plan: Plan
    history: list[Generation] = field(default_factory=list)

    @staticmethod
    def read(path: Path) -> Folder:
        file = path / STATE_FILE
        if not file.exists():
            raise BadInput(f"{path} holds no training run: it has no {STATE_FILE}")
        with located(str(file)):
            stored = parse_stored(read_text(str(file)), _Stored, FORMAT)
            history = stored.generations
            folder = Folder(path, Plan.of_json(stored.plan), history)
            check_numbering(row.generation for row in history)
        return folder

    def write(self) -> None:
        rows = [asdict(generation) for generation in self.history]
        with replacing(self.path / STATE_FILE) as stream:
            stored = {"format": FORMAT, "plan": self.plan.as_json(), "generations": rows}
            print(json.dumps(stored, indent=2), file=stream)
        write_progress(self.path, [column.name for column in fields(Generation)], rows)
        if self.history:
            write_bytes(self.best_file, self.model(self.best).as_bytes())

    @property
    def best(self) -> int:
        """The last generation that passed the gate. Generation 0 is the start."""
        return max((row.generation for row in self.history if row.promoted), default=0)

    @property
    def best_file(self) -> Path:
        return self.path / BEST_FILE

    def refuse_if_taken(self) -> None:
        refuse_if_taken(self.path, "samples-*.npz", "fit-*.npz")

    def model(self, generation: int) -> Model:
        return read_model(self._file("model", generation, "net"))

    def write_model(self, generation: int, model: Model) -> None:
        write_bytes(self._file("model", generation, "net"), model.as_bytes())

    def write_fit(self, generation: int, by_phase: Sequence[Optimiser]) -> None:
        """What the next generation's fit goes on from."""
        states = [optimiser.state for optimiser in by_phase]
        joined = {name: np.concatenate([state[name] for state in states]) for name in states[0]}
        _write_arrays(self._file("fit", generation), joined)

    def fit(self, generation: int) -> list[Optimiser] | None:
        """Generation 0 has none, and nor has one of format 1, whose network was another."""
        if not (path := self._file("fit", generation)).exists():
            return None
        layout, stored = layout_of(self.plan.shape), _read_arrays(path)
        by_phase = [Optimiser(layout, layout.neutral) for _ in range(self.plan.phases)]
        for name, array in by_phase[0].state.items():
            wanted = (len(by_phase) * len(array),), array.dtype
            if name not in stored or (stored[name].shape, stored[name].dtype) != wanted:
                raise BadInput(f"{path}: these numbers do not fit this run's network")
            for optimiser, part in zip(
                by_phase, np.split(stored[name], len(by_phase)), strict=True
            ):
                optimiser.state[name][:] = part
        return by_phase

    def has_samples(self, generation: int) -> bool:
        return self._file("samples", generation).exists()

    def write_samples(
        self, generation: int, games: list[bytes], nodes: int, seconds: float
    ) -> None:
        samples = np.frombuffer(b"".join(games), dtype=SAMPLE)
        cost = np.array([len(games), nodes, seconds])
        _write_arrays(self._file("samples", generation), {"samples": samples, "cost": cost})

    def samples(self, generation: int) -> tuple[Samples, int, int, float]:
        """With the games, the nodes and the seconds that they took."""
        path = self._file("samples", generation)
        arrays = _read_arrays(path)
        if arrays.keys() != {"samples", "cost"} or arrays["samples"].dtype != SAMPLE:
            raise BadInput(f"{path}: it holds no samples")
        games, nodes, seconds = arrays["cost"].tolist()
        return arrays["samples"], int(games), int(nodes), seconds

    def _file(self, name: str, generation: int, ending: str = "npz") -> Path:
        return self.path / f"{name}-{generation:04}.{ending}"


def _write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as stream:
        np.savez_compressed(stream.buffer, **arrays)


def _read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            return dict(arrays)
    except OSError as error:
        raise BadInput(f"{path}: cannot read it: {error.strerror}") from None
    except (BadZipFile, ZlibError, EOFError, TypeError, ValueError):
        raise BadInput(f"{path}: the file is damaged") from None
