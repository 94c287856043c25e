"""The declaration of `python:player=FILE.py:NAME`. It loads the rest only to make an engine."""

from __future__ import annotations

import os
from typing import NamedTuple

from solver.core.engine import Engine
from solver.core.errors import BadInput, quoted
from solver.core.game import Game
from solver.core.kinds import EngineKind, EngineSpec
from solver.core.options import Option

_EXAMPLE = "python:player=my_player.py:choose"


class PlayerFile(NamedTuple):
    path: str
    name: str


class _FileAndName:
    def read(self, text: str) -> PlayerFile:
        path, _, name = map(str.strip, text.rpartition(":"))
        if not (path and all(part.isidentifier() for part in name.split("."))):
            raise BadInput(f"{quoted(text)} is not a file and a name in it; write like {_EXAMPLE}")
        return PlayerFile(os.path.expanduser(path), name)

    def __str__(self) -> str:
        return "FILE.py:NAME"


PLAYER: Option[PlayerFile | None] = Option(
    "player", _FileAndName(), None, "The file, and the function in it that chooses a move"
)


def _create_engine(game: Game, spec: EngineSpec, threads: int) -> Engine:
    from .engine import PythonEngine

    if (source := PLAYER.of(spec.values)) is None:
        raise BadInput(f"python: player is missing; write it like {_EXAMPLE}")
    return PythonEngine(game, source)


PYTHON = EngineKind("python", "A player written in Python", _create_engine, (PLAYER,))
