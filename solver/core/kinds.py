"""What a game or an engine declares about itself, and specs checked against those declarations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .board_data import BoardData
from .engine import Engine, Limit
from .game import Game
from .levels import LevelTraits
from .options import Duration, Integer, Option, Text
from .renderer import Renderer
from .traits import Traits

NODE_COUNT = Integer(1, 10**15)
THREAD_COUNT = Integer(1, 256)
SEED = Integer(0, 10**15 - 1)  # A spreadsheet keeps 15 digits.

NAME: Option[str | None] = Option(
    "name", Text(), None, "Its name in results (default: the engine as you typed it)"
)
TIME: Option[float | None] = Option(
    "time",
    Duration(allow_infinite=True),
    None,
    "Time per turn, like 0.5 or 200ms. It overrides the command's",
)
NODES: Option[int | None] = Option(
    "nodes", NODE_COUNT, None, "Nodes per turn. It overrides the command's limit"
)
THREADS: Option[int | None] = Option(
    "threads", THREAD_COUNT, None, "Threads to search with. It overrides the command's number"
)
MEMORY = Option("memory", Integer(1, 2**20), 256, "Memory for the search, in MiB")
COMMON_OPTIONS: tuple[Option[Any], ...] = (NAME, TIME, NODES, THREADS, MEMORY)


@dataclass(frozen=True)
class EngineSpec:
    """An engine's spec, with its keys checked and typed."""

    text: str
    kind: str
    values: Mapping[str, Any]
    """Only the keys that the spec gives."""
    default_time: float | None = None

    @property
    def name(self) -> str:
        return NAME.of(self.values) or self.text

    @property
    def memory_bytes(self) -> int:
        return MEMORY.of(self.values) << 20

    def threads(self, default: int) -> int:
        return THREADS.of(self.values) or default

    def limit(self, flags: Limit, default_time: float) -> Limit:
        """The command's `flags` under this spec's own keys; `default_time` if that is no limit."""
        limit = flags
        if (time := TIME.of(self.values)) is not None:
            limit = replace(limit, time=time, clocks=None)
        if (nodes := NODES.of(self.values)) is not None:
            limit = replace(limit, nodes=nodes)
        return Limit(time=self.default_time or default_time) if limit == Limit() else limit


@dataclass(frozen=True)
class EngineKind:
    name: str
    help: str
    create: Callable[[Game, EngineSpec, int], Engine]
    """Makes the engine from the game, the spec and the number of threads."""
    options: tuple[Option[Any], ...] = ()
    """Its keys beyond the common ones."""
    node: str | None = None
    """What it counts as a node. None if node limits mean nothing to it."""
    tuning: tuple[Option[float], ...] = ()
    """Its search constants. A spec can set them, but no list shows them."""
    default_time: float | None = None
    """Its seconds a turn when no limit is given, in place of the command's default."""


@dataclass(frozen=True)
class Measurement:
    """A row of `solver bench`."""

    key: str
    label: str
    value: float
    repeatable_nodes: int = 0
    """Nodes that are the same on every run and machine. They add up to the signature."""


@dataclass(frozen=True)
class GameKind:
    name: str
    help: str
    options: tuple[Option[Any], ...]
    create: Callable[[Mapping[str, Any]], Game]
    """Makes the game from typed values of `options`."""
    engines: tuple[EngineKind, ...]
    renderer: Renderer
    traits: Traits
    board_data: BoardData
    shown_by_position: Callable[[str], Mapping[str, Any] | None]
    """The option values that a text shows if it looks like a position of this game, or None."""
    shown_by_turns: Callable[[Sequence[str]], Mapping[str, Any]]
    """The option values that the words of a move list leave no doubt about."""
    looks_like_moves: Callable[[str], bool]
    joiner: str
    """The mark that joins the parts of a move. A person may type a space for it."""
    benchmarks: Callable[[], Iterator[Measurement]]
    levels: Sequence[str]
    """Engine specs with their limits, from one that a beginner can beat to the strongest."""
    level_traits: LevelTraits
    default_opening_turns: int = 0
    """Random turns that open a game between different engines, so that games do not repeat.
    A game that has any also has balanced and plausible openings, which tournaments prefer."""
