"""The declaration of `ugi:cmd=...`. It loads the client only when such an engine is made."""

from __future__ import annotations

import shlex

from solver.core.engine import Engine
from solver.core.errors import BadInput, quoted
from solver.core.game import Game
from solver.core.kinds import EngineKind, EngineSpec
from solver.core.options import Choice, Option, Text


class _CommandLine:
    def read(self, text: str) -> tuple[str, ...]:
        try:
            words = tuple(shlex.split(text))
        except ValueError as error:
            raise BadInput(f"{str(error).lower()} in {quoted(text)}") from None
        if not words or not words[0]:
            raise BadInput("the command is empty")
        return words

    def __str__(self) -> str:
        return "command"


COMMAND: Option[tuple[str, ...] | None] = Option(
    "cmd",
    _CommandLine(),
    None,
    "The program and its arguments, quoted as in a shell, but without pipes or variables. "
    "It takes the rest of the spec, so put it last",
)
FOLDER: Option[str | None] = Option("dir", Text("folder"), None, "The folder that it runs in")
OWN_OPTION: Option[str | None] = Option(
    "option.", Text("value"), None, "Sets the program's own option NAME"
)
RESTART = Option("restart", Choice(("no", "yes")), "no", "Start it afresh for every game")


def _create_engine(game: Game, spec: EngineSpec, threads: int) -> Engine:
    from .client import UgiEngine

    return UgiEngine(game, spec, threads)


UGI = EngineKind(
    "ugi",
    "An outside program that speaks UGI",
    _create_engine,
    (OWN_OPTION, FOLDER, RESTART, COMMAND),
    node="unit that the program defines",
)
