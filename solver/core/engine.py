"""The interface that every engine offers: one search call, what goes in and what comes out."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import _control
from .clock import Clock
from .errors import Failure
from .game import Move, Position, Side, Winner, write_turn

__all__ = [
    "PLAY",
    "Analysis",
    "Candidate",
    "Certificate",
    "Control",
    "Engine",
    "EngineFault",
    "Focus",
    "Limit",
    "Patience",
    "SupervisedEngine",
]

_SideKey: TypeAlias = Any  # A `Side`, which a caller may look up by its plain name.


@dataclass(frozen=True, slots=True)
class Limit:
    """A search stops at the first of these that it reaches. None sets no limit."""

    time: float | None = None
    nodes: int | None = None
    depth: int | None = None
    clocks: Mapping[Side, Clock] | None = None

    def seconds(self, position: Position, side: Side) -> float:
        """How long `side` should think now. Infinite without a time or a clock."""
        seconds = float("inf") if self.time is None else self.time
        if self.clocks is not None:
            seconds = min(seconds, self.clocks[side].allot(position.expected_moves))
        return seconds

    def allowed(self, side: Side) -> float:
        """The most seconds that `side` may take without overrunning."""
        seconds = float("inf") if self.time is None else self.time
        return seconds if self.clocks is None else min(seconds, self.clocks[side].remaining)


@dataclass(frozen=True, slots=True)
class Focus:
    """What the caller wants to learn, beyond a move."""

    top: int | None = 0
    """How many candidates to list. None lists, and tries to prove, every legal move."""
    turns: tuple[Mapping[Side, Move], ...] = ()
    """Turns to search as seriously as the best one, and to list."""
    broad: bool = False
    """Whether overlooking a strong move is worse than searching the likely ones less deeply."""


PLAY = Focus()
"""Only a move is needed, so the engine may skip whatever a report alone would use."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A move that the search considered."""

    move: Move
    score: float | None = None
    """White's expected result; None if the move was never searched."""
    winner: Winner | None = None
    """Set only when proven."""
    visits: int = 0
    probability: float = 0.0
    """The move's weight in a mixed strategy."""
    line: tuple[str, ...] = ()
    """The expected continuation, starting with the move."""
    margin: float | None = None
    """White's expected lead at the end, in a game that counts points."""
    same_as: tuple[Move, ...] = ()
    """The moves that are its mirror images in this position."""
    estimate: float | None = None
    """White's expected result in the whole game, where `score` looks only to a horizon."""
    asked: bool = False
    """Whether the caller named it, as the move that was played or one to compare."""

    def __post_init__(self) -> None:
        if not self.line:
            object.__setattr__(self, "line", (self.move,))


@dataclass(frozen=True, slots=True)
class Certificate:
    """How far a pair of mixed strategies can be from perfect play in the game cut at `horizon`."""

    horizon: int
    gap: float
    unfinished: float
    score_error: float = 0.0
    """The most by which the analysis's score can differ from that game's value."""
    mix_losses: tuple[float, float] = (0.0, 0.0)
    """The most by which White's strategy, and Black's, can fall short of that value."""


@dataclass(frozen=True, slots=True)
class Analysis:
    """What a search has found. `str` gives the text that the command prints."""

    position: Position
    best: Move | None
    """The move to play, for the side that was asked. None if the game is over, and while an
    outside program has yet to name one."""
    score: float | None = None
    """White's expected result, whoever is to move. None from an engine that has no opinion."""
    winner: Winner | None = None
    """Set only when proven."""
    nodes: int | None = None
    seconds: float = 0.0
    candidates: Mapping[_SideKey, tuple[Candidate, ...]] = field(default_factory=dict)
    """Each mover's moves, best first: those that the focus asked for."""
    heat: Mapping[str, float] = field(default_factory=dict)
    """For each cell, the share of the search that went to turns with a stone there."""
    strategies: Mapping[_SideKey, Mapping[Move, float]] = field(default_factory=dict)
    """In a simultaneous turn, every move that a side plays with a probability above 0."""
    certificate: Certificate | None = None
    notes: tuple[str, ...] = ()
    """What the user should be told, such as a limit that cut the search short."""
    margin: float | None = None
    """White's expected lead at the end, in a game that counts points."""
    ownership: Mapping[str, float] = field(default_factory=dict)
    """For each cell, the chance that it ends in White's largest group, less Black's."""
    estimate: float | None = None
    """White's expected result in the whole game, where `score` looks only to a horizon."""
    depth: int | None = None
    """The turns that a search by depth has looked ahead."""
    activity: str = ""
    """What a running search is busy with, if that is worth saying."""
    mixes: Mapping[Side, tuple[Candidate, ...]] = field(default_factory=dict)
    """The moves of `strategies` with their scores, where the engine has scored them."""
    book: bool = False
    """Whether the candidates come from an opening book."""

    @property
    def horizon(self) -> int | None:
        """The turns ahead that the strategies were solved for. None if they were only sampled."""
        return self.certificate.horizon if self.certificate else None

    @property
    def gap(self) -> float | None:
        """How far the strategies can be from perfect play, in the game cut at `horizon`."""
        return self.certificate.gap if self.certificate else None

    def as_json(self) -> dict[str, Any]:
        """The object that the command prints as JSON."""
        return self.position.game.renderer.as_json(self)

    def __str__(self) -> str:
        return self.position.game.renderer.as_text(self, False)

    @property
    def likeliest_turn(self) -> str | None:
        """The best move, or in a simultaneous turn the move that each side plays most often."""
        if not self.strategies:
            return self.best
        return write_turn(
            {side: max(odds, key=odds.__getitem__) for side, odds in self.strategies.items()}
        )

    @staticmethod
    def of_finished(position: Position) -> Analysis:
        """The analysis of a game that is over: its winner, and no move."""
        winner = position.winner
        assert winner is not None
        return Analysis(position, best=None, score=winner.score, winner=winner, nodes=0)


class Control(_control.Control):
    """Stops one search from any thread, counts its nodes, and passes on what it finds."""

    def __init__(
        self, watcher: Callable[[Callable[[], Analysis], bool], None] | None = None
    ) -> None:
        self.watcher = watcher

    def report(self, make: Callable[[], Analysis], milestone: bool = False) -> None:
        """Offer the analysis so far. It is made only if a watcher is ready for another, so `make`
        must change nothing that the search depends on, its random state included.

        A `milestone` is never skipped, since the next one may be far off.
        """
        if self.watcher:
            self.watcher(make, milestone)


class Engine(ABC):
    """A player of one game. It owns its memory and random state, and runs one search at a time."""

    @abstractmethod
    def new_game(self, seed: int) -> None:
        """Forget earlier searches, so that what follows depends on `seed` alone."""

    @abstractmethod
    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        """Choose for `side`, which must be a mover. A stopped search still gives a legal move."""

    def close(self) -> None:  # noqa: B027 (most engines hold nothing that needs it)
        """Release processes and files."""


class EngineFault(Failure):
    """The engine failed to give a legal move. `reason` is `time`, `illegal` or `crash`."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    def __reduce__(self) -> tuple[type[EngineFault], tuple[str, str]]:
        return EngineFault, (self.reason, str(self))


@dataclass(frozen=True)
class Patience:
    """How long to wait for an engine before giving it up."""

    margin: float = 5.0
    """Seconds past its time."""
    timeout: float = 60.0
    """Seconds of silence, when it has no time to keep to."""


class SupervisedEngine(Engine):
    """Someone else's code. It may crash or hang, which raises `EngineFault`."""

    def __init__(self) -> None:
        self.patience = Patience()
        self.identity = ""
        """Tells its versions apart, once it has started."""

    def files(self) -> list[str]:
        """The files that it consists of."""
        return []

    def warnings(self) -> list[str]:
        """What the user should be told, once it has started."""
        return []
