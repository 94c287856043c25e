"""Players written in Python, behind the engine interface."""

from __future__ import annotations

import inspect
import math
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from random import Random

import cloudpickle

from solver.core import game as inner
from solver.core.engine import PLAY, Analysis, Control, EngineFault, Focus, Limit, SupervisedEngine
from solver.core.errors import BadInput

from .games import Position, Side

__all__ = ["Player", "Request"]

_LONGEST_ALARM = 1e8  # Seconds. The system's timer overflows somewhere above.


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a player is told when it must move."""

    position: Position
    side: Side
    seconds: float
    """How long to think: the time per turn, or a fair share of the clock. It may be infinite."""
    nodes: int | None
    random: Random
    """Seeded for each game. A player that draws only from this plays repeatable games."""


Player = Callable[[Request], str]
"""A function, or any other callable, that answers a request with its move."""


class PackedPlayer:
    """A player that can travel to a worker, even from a notebook. A call makes its engine."""

    def __init__(self, player: Player) -> None:
        try:
            self._pickled: bytes = cloudpickle.dumps(player)
        except Exception as error:
            raise BadInput(f"it cannot be sent to a worker process: {error}") from None
        self._identity = _source_digest(player)

    def __call__(self) -> PythonEngine:
        return PythonEngine(self._pickled, self._identity)


def _source_digest(player: Player) -> str:
    try:
        source = inspect.getsource(player if inspect.isroutine(player) else type(player))
    except (OSError, TypeError):
        source = ""
    return sha256(source.encode()).hexdigest()[:32]


class PythonEngine(SupervisedEngine):
    def __init__(self, pickled: bytes, identity: str) -> None:
        super().__init__()
        self.identity = identity
        self._pickled = pickled
        self._player: Player | None = None
        self._random = Random()

    def new_game(self, seed: int) -> None:
        self._random.seed(seed)
        if self._player is None:
            with _blamed_on_the_player():
                self._player = pickle.loads(self._pickled)

    def search(
        self,
        position: inner.Position,
        side: inner.Side,
        limit: Limit,
        control: Control,
        focus: Focus = PLAY,
    ) -> Analysis:
        assert self._player is not None
        request = Request(
            position=position,
            side=side.value,
            seconds=limit.seconds(position, side),
            nodes=limit.nodes,
            random=self._random,
        )
        allowed = limit.allowed(side)
        seconds = allowed + self.patience.margin if allowed < math.inf else self.patience.timeout
        with _blamed_on_the_player(), _alarm(seconds):
            move = self._player(request)
        if not isinstance(move, str):
            raise EngineFault("illegal", f"it returned a {type(move).__name__}, not a move's text")
        return Analysis(position, inner.Move(move))


class _Overdue(BaseException):
    """Not an Exception, so that a player's own `except` lets it through."""


@contextmanager
def _blamed_on_the_player() -> Iterator[None]:
    try:
        yield
    except _Overdue as overdue:
        raise EngineFault("time", str(overdue)) from None
    except (Exception, SystemExit) as error:
        trace = traceback.format_exc(limit=-30, chain=False)
        raise EngineFault("crash", f"{type(error).__name__}: {error}\n{trace}") from None


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Interrupts the block after `seconds`. Only a main thread can be, and Dask plays on others."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise _Overdue(f"it gave no move in {seconds:.3g} s")

    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, min(seconds, _LONGEST_ALARM))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
