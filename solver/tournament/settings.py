"""What decides a tournament's games, checked."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from solver.core.clock import Clock
from solver.core.engine import Engine, Limit
from solver.core.errors import BadInput
from solver.core.game import Game, Side
from solver.core.kinds import EngineSpec
from solver.core.options import Integer
from solver.games.registry import read_engine
from solver.stats.sprt import Sprt, SprtProgress

from .openings import Openings

DEFAULT_ENGINES = ("auto", "greedy", "random")
DEFAULT_GAMES = 20
DEFAULT_TIME = 0.1
DEFAULT_TIMEOUT = 60.0
GAME_COUNT = Integer(1, 10**9)
MAX_ENGINES = 100
PYTHON_PLAYER = "python"  # The stored spec of a player that the API entered.
_TURN_MARGIN, _CLOCK_MARGIN = 1.0, 0.05
_SPRT_PATIENCE = 50  # Pairs.


@dataclass(frozen=True)
class Entrant:
    name: str
    spec: str
    player: Callable[[Game], Engine] | None = field(default=None, compare=False)
    """Makes the engine of a player that the API entered, which no spec can name."""

    def read_spec(self, game: Game) -> EngineSpec:
        if self.spec == PYTHON_PLAYER:
            return EngineSpec(self.name, PYTHON_PLAYER, {})
        return read_engine(self.spec, game)


def name_entrants(specs: Sequence[str], game: Game) -> tuple[Entrant, ...]:
    return named_apart([Entrant(read_engine(spec, game).name, spec) for spec in specs])


def named_apart(entrants: Sequence[Entrant]) -> tuple[Entrant, ...]:
    """The entrants with unique names: one that is already taken gets a number."""
    wanted = [entrant.name.strip() for entrant in entrants]
    named: dict[str, Entrant] = {}
    for base, entrant in zip(wanted, entrants, strict=True):
        name, number = base, 1
        while name in named or (number > 1 and name in wanted):
            number += 1
            name = f"{base} #{number}"
        named[name] = replace(entrant, name=name)
    return tuple(named.values())


@dataclass(frozen=True)
class TimeControl:
    """The limits of every engine whose spec sets none, and how strictly they are kept."""

    time: float | None = None
    nodes: int | None = None
    clock: Clock | None = None
    margin: float | None = None
    timeout: float = DEFAULT_TIMEOUT

    def __post_init__(self) -> None:
        if self.time is not None and self.clock is not None:
            raise BadInput("`time` and `clock` exclude each other; give one")

    def limit(self, spec: EngineSpec) -> Limit:
        """An engine's limit in the first turn."""
        clocks = dict.fromkeys(Side, self.clock) if self.clock else None
        return spec.limit(Limit(self.time, self.nodes, clocks=clocks), DEFAULT_TIME)

    def margin_under(self, limit: Limit) -> float:
        """The seconds by which an engine with this limit may overrun before it forfeits."""
        if self.margin is not None:
            return self.margin
        return _TURN_MARGIN if limit.clocks is None else _CLOCK_MARGIN


@dataclass(frozen=True)
class Settings:
    entrants: tuple[Entrant, ...]
    variants: tuple[Game, ...]
    seed: int
    games: int | None = DEFAULT_GAMES
    """For each pairing in each variant. None plays until the SPRT decides."""
    control: TimeControl = TimeControl()
    openings: Openings = Openings()  # noqa: RUF009
    gauntlet: bool = False
    sprt: Sprt | None = None
    varied: bool = True
    """Whether early moves are drawn among good ones: in self-play, unless `openings` is none."""
    searches_openings: bool = True
    """Whether the default openings come from a search. Folders of format 1 drew them at random."""
    uses_books: bool = True
    """Whether engines use their books by default. A book would favour one variant or one line."""

    def __post_init__(self) -> None:
        if not self.self_play or self.openings.random_turns == 0:
            object.__setattr__(self, "varied", False)
        if self.self_play or len(self.variants) > 1:
            object.__setattr__(self, "uses_books", False)
        if not 1 <= len(self.entrants) <= MAX_ENGINES:
            raise BadInput(f"a tournament has 1 to {MAX_ENGINES} engines")
        if len({entrant.name for entrant in self.entrants}) < len(self.entrants):
            raise BadInput("two engines have the same name")
        if not self.variants:
            raise BadInput("a tournament needs a game")
        for index, game in enumerate(self.variants):
            if game in self.variants[:index]:
                raise BadInput(f"the game {game.spec} is given twice")
        if self.gauntlet and self.self_play:
            raise BadInput("`gauntlet` needs at least two engines")
        if self.sprt and (len(self.entrants), len(self.variants)) != (2, 1):
            raise BadInput("`sprt` needs exactly two engines and one game")
        if self.games is None and not self.sprt:
            raise BadInput("only an SPRT can do without a number of games")
        for game in self.variants:
            for spec in self.specs(game):
                self._check_limit(spec)

    def _check_limit(self, spec: EngineSpec) -> None:
        if spec.kind == "ugi" and self.control.limit(spec) == Limit(time=math.inf):
            raise BadInput(f"{spec.name}: with time=inf alone it would never move; add nodes=")

    @property
    def self_play(self) -> bool:
        return len(self.entrants) == 1

    def new_test(self) -> SprtProgress | None:
        """A fresh SPRT, if one was asked for. With no limit on games, it also ends on repeats."""
        patience = math.inf if self.games else max(_SPRT_PATIENCE, len(self.openings.lines))
        return SprtProgress(self.sprt, patience) if self.sprt else None

    def specs(self, game: Game) -> list[EngineSpec]:
        return [entrant.read_spec(game) for entrant in self.entrants]
