"""The folder of a training run of Catchup."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.typing import NDArray

from solver.core.errors import BadInput
from solver.games.catchup.model import Model, read_model
from solver.io.run_folder import write_bytes
from solver.io.writing import replacing

from .. import folder
from .layout import layout_of
from .optimiser import Optimiser
from .plan import Plan
from .samples import SAMPLE, Samples


@dataclass(frozen=True)
class Generation(folder.Generation):
    """A row of progress.csv. The losses are on games that the fit has not seen."""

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


class Folder(folder.TrainingFolder[Plan, Generation]):
    KIND, ROW = folder.training_kind(2, "samples-*.npz", "fit-*.npz"), Generation

    @staticmethod
    def read(path: Path) -> Folder:
        with Folder.KIND.reading(path, _Stored) as stored:
            return Folder(path, Plan.of_json(stored.plan), stored.generations)

    def _settings(self) -> dict[str, Any]:
        return {"plan": self.plan.as_json()}

    @property
    def best(self) -> int:
        """The last generation that passed the gate."""
        return max((row.generation for row in self.history if row.promoted), default=0)

    def _best_model(self) -> bytes:
        return self.model(self.best).as_bytes()

    def model(self, generation: int) -> Model:
        return read_model(self.file("model", generation, "net"))

    def write_model(self, generation: int, model: Model) -> None:
        write_bytes(self.file("model", generation, "net"), model.as_bytes())

    def write_fit(self, generation: int, by_phase: Sequence[Optimiser]) -> None:
        """Stores the optimisers' state, from which the next generation's fit goes on."""
        states = [optimiser.state for optimiser in by_phase]
        joined = {name: np.concatenate([state[name] for state in states]) for name in states[0]}
        _write_arrays(self.file("fit", generation, "npz"), joined)

    def fit(self, generation: int) -> list[Optimiser] | None:
        """The stored optimisers. Generation 0 has none, and nor has a run of format 1."""
        if not (path := self.file("fit", generation, "npz")).exists():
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
        return self.file("samples", generation, "npz").exists()

    def write_samples(
        self, generation: int, games: list[bytes], nodes: int, seconds: float
    ) -> None:
        samples = np.frombuffer(b"".join(games), dtype=SAMPLE)
        cost = np.array([len(games), nodes, seconds])
        _write_arrays(self.file("samples", generation, "npz"), {"samples": samples, "cost": cost})

    def samples(self, generation: int) -> tuple[Samples, int, int, float]:
        """The samples, and the games, nodes and seconds that they took."""
        path = self.file("samples", generation, "npz")
        arrays = _read_arrays(path)
        if arrays.keys() != {"samples", "cost"} or arrays["samples"].dtype != SAMPLE:
            raise BadInput(f"{path}: it holds no samples")
        games, nodes, seconds = arrays["cost"].tolist()
        return arrays["samples"], int(games), int(nodes), seconds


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
