"""A training run's folder. training.json names the generations that are complete, and is written
after their files, so a run can be killed at any moment."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from solver.core.errors import BadInput, located
from solver.games.complexity.model import Model, read_model
from solver.io.reading import read_text
from solver.io.stored_json import parse_stored

from ..run_files import (
    BEST_FILE,
    STATE_FILE,
    check_numbering,
    refuse_if_taken,
    write_bytes,
    write_progress,
)
from .plan import Plan
from .selfplay import LabelledGame

FORMAT = 1


class Generation(Struct, frozen=True):
    """A row of progress.csv. The error is a root mean square, on games that no fit has seen."""

    generation: int
    games: int
    samples: int
    error: float
    play_seconds: float
    fit_seconds: float


class _State(Struct):
    format: int
    game: Literal["complexity"]
    plan: Plan
    generations: list[Generation]


@dataclass
class Folder:
    path: Path
    plan: Plan
    history: list[Generation] = field(default_factory=list)

    @staticmethod
    def read(path: Path) -> Folder:
        text = read_text(file := str(path / STATE_FILE))
        with located(file):
            state = parse_stored(text, _State, FORMAT)
            state.plan.check()
            check_numbering(row.generation for row in state.generations)
        return Folder(path, state.plan, state.generations)

    def write(self) -> None:
        state = _State(FORMAT, "complexity", self.plan, self.history)
        write_bytes(self.path / STATE_FILE, msgspec.json.format(msgspec.json.encode(state)) + b"\n")
        rows = [msgspec.structs.asdict(row) for row in self.history]
        write_progress(self.path, Generation.__struct_fields__, rows)
        if self.history:
            write_bytes(self.best_file, self.model(self.best).as_bytes())

    @property
    def best(self) -> int:
        """Value iteration needs no gate, so this is the latest generation."""
        return len(self.history)

    @property
    def best_file(self) -> Path:
        return self.path / BEST_FILE

    def refuse_if_taken(self) -> None:
        refuse_if_taken(self.path, "games-*.msgpack")

    def model(self, generation: int) -> Model:
        return read_model(self.path / f"model-{generation:04}.net")

    def write_model(self, generation: int, model: Model) -> None:
        write_bytes(self.path / f"model-{generation:04}.net", model.as_bytes())

    def games_file(self, generation: int) -> Path:
        return self.path / f"games-{generation:04}.msgpack"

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
