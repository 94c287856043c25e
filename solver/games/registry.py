"""Every game and engine by name, and the reading of their specs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from solver.core import tuning
from solver.core.engine import Engine
from solver.core.errors import BadInput, located, quoted, unknown
from solver.core.game import Game
from solver.core.kinds import COMMON_OPTIONS, EngineKind, EngineSpec, GameKind
from solver.core.options import read_options
from solver.core.specs import split_spec
from solver.players.kind import PYTHON
from solver.ugi.kind import UGI

from .catchup import CATCHUP
from .complexity import COMPLEXITY

GAMES: dict[str, GameKind] = {kind.name: kind for kind in (CATCHUP, COMPLEXITY)}
DEFAULT_GAME = CATCHUP.name
DEFAULT_ENGINE = "auto"
ENGINES_FOR_ANY_GAME: tuple[EngineKind, ...] = (UGI, PYTHON)


@dataclass(frozen=True)
class GameSpec:
    """What is known of a game so far. Whatever stays open takes its default."""

    name: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def read(text: str | None) -> GameSpec:
        if text is None:
            return GameSpec()
        name, texts = split_spec(text)
        if name not in GAMES:
            raise unknown("game", name, GAMES)
        with located(name):
            return GameSpec(name, read_options(GAMES[name].options, texts))

    def merged(self, shown: GameSpec) -> GameSpec:
        """This spec, with what the input shows filled in. A conflict is bad input."""
        if self.name and shown.name and self.name != shown.name:
            raise BadInput(f"the input is {shown.name}, but the game was given as {self.name}")
        for key, value in shown.values.items():
            if (given := self.values.get(key, value)) != value:
                raise BadInput(f"the input has {key}={value}, but the game has {key}={given}")
        return GameSpec(self.name or shown.name, {**self.values, **shown.values})

    def create(self) -> Game:
        return GAMES[self.name or DEFAULT_GAME].create(self.values)


def read_game(text: str | None = None) -> Game:
    return GameSpec.read(text).create()


def engine_kinds(game: Game) -> dict[str, EngineKind]:
    return {kind.name: kind for kind in GAMES[game.name].engines + ENGINES_FOR_ANY_GAME}


def game_of_engines(texts: Iterable[str]) -> str | None:
    """The game of the first of these engines that plays only one."""
    for name, _ in map(split_spec, texts):
        games = [game.name for game in GAMES.values() if any(k.name == name for k in game.engines)]
        if len(games) == 1:
            return games[0]
    return None


def read_engine(text: str, game: Game) -> EngineSpec:
    name, texts = split_spec(text)
    kinds = engine_kinds(game)
    if name not in kinds:
        for other in GAMES.values():
            if any(kind.name == name for kind in other.engines):
                raise BadInput(f"the engine {name} plays {other.name}, not {game.name}")
        if name.endswith(".py"):
            raise BadInput(
                "name a Python player like python:player=FILE.py:NAME, "
                "and an outside program like ugi:cmd=./engine.py"
            )
        if "/" in name:
            raise BadInput(f"name an outside program like {quoted('ugi:cmd=' + text.strip())}")
        raise unknown("engine", name, kinds)
    options = kinds[name].options + COMMON_OPTIONS
    if any(key.startswith(tuning.PREFIX) for key in texts):
        options += kinds[name].tuning
    with located(name):
        values = read_options(options, texts)
    return EngineSpec(text.strip(), name, values, kinds[name].default_time)


def without_book(spec: EngineSpec, game: Game) -> EngineSpec:
    """The spec with its opening book turned off, unless it names one."""
    kind = engine_kinds(game).get(spec.kind)
    options = [option for option in kind.options if option.name == "book"] if kind else []
    if not options:
        return spec
    return replace(spec, values={**read_options(options, {"book": "none"}), **spec.values})


def create_engine(spec: EngineSpec, game: Game, default_threads: int = 1) -> Engine:
    """A new engine. Call its `new_game` before the first search."""
    return engine_kinds(game)[spec.kind].create(game, spec, spec.threads(default_threads))
