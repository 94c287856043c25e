"""The folder of a training run of Complexity."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from solver.core.errors import BadInput
from solver.games.complexity.model import Model, read_model
from solver.io.run_folder import write_bytes

from .. import folder
from .plan import Plan
from .selfplay import LabelledGame


@dataclass(frozen=True)
class Generation(folder.Generation):
    """A row of progress.csv. The error is a root mean square, on games that no fit has seen."""

    games: int
    samples: int
    error: float
    play_seconds: float
    fit_seconds: float


class _State(Struct):
    game: Literal["complexity"]
    plan: Plan
    generations: list[Generation]


class Folder(folder.TrainingFolder[Plan, Generation]):
    KIND, ROW = folder.training_kind(1, "games-*.msgpack"), Generation

    @staticmethod
    def read(path: Path) -> Folder:
        with Folder.KIND.reading(path, _State) as state:
            state.plan.check()
            return Folder(path, state.plan, state.generations)

    def _settings(self) -> dict[str, Any]:
        return {"game": "complexity", "plan": self.plan}

    @property
    def best(self) -> int:
        """Value iteration needs no gate, so this is the latest generation."""
        return len(self.history)

    def _best_model(self) -> bytes:
        return self.model(self.best).as_bytes()

    def model(self, generation: int) -> Model:
        return read_model(self.file("model", generation, "net"))

    def write_model(self, generation: int, model: Model) -> None:
        write_bytes(self.file("model", generation, "net"), model.as_bytes())

    def games_file(self, generation: int) -> Path:
        return self.file("games", generation, "msgpack")

    def games(self, generation: int) -> list[LabelledGame]:
        file = self.games_file(generation)
        try:
            return msgspec.msgpack.decode(file.read_bytes(), type=list[LabelledGame])
        except OSError as error:
            raise BadInput(f"{file}: cannot read it: {error.strerror}") from None
        except msgspec.DecodeError:
            raise BadInput(f"{file}: the file is damaged") from None

    def write_games(self, generation: int, games: list[LabelledGame]) -> None:
        write_bytes(self.games_file(generation), msgspec.msgpack.encode(games))
