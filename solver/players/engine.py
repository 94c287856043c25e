"""A Python player as an engine. Whatever the player does, we can kill its process and go on."""

from __future__ import annotations

import math
import select
from contextlib import closing, suppress
from multiprocessing import Pipe
from subprocess import DEVNULL
from typing import Any

from solver.core.engine import (
    PLAY,
    Analysis,
    Candidate,
    Control,
    EngineFault,
    Focus,
    Limit,
    SupervisedEngine,
)
from solver.core.errors import BadInput
from solver.core.game import Game, Position, Side
from solver.core.stopwatch import TICK_SECONDS, Stopwatch
from solver.parallel.child_process import ChildProcess, describe_exit
from solver.parallel.interpreter import python_command

from . import host
from .kind import PlayerFile

_MIN_START_SECONDS = 20.0  # Its imports may be heavy.
_GRACE = 1.0  # Seconds to exit, or to move once the search is stopped.


class PythonEngine(SupervisedEngine):
    """Starts the player, a pickle or a name in a file, in `new_game`, and again after any fault."""

    def __init__(self, game: Game, source: bytes | PlayerFile, identity: str = "") -> None:
        super().__init__()
        self.identity = identity
        self._game, self._source = game, source
        self._process: _PlayerProcess | None = None

    def files(self) -> list[str]:
        return [] if isinstance(self._source, bytes) else [self._source.path]

    def new_game(self, seed: int) -> None:
        seconds = max(self.patience.timeout, _MIN_START_SECONDS)
        if self._process is not None:
            with suppress(EngineFault):  # It failed between games, which costs it none.
                self._call_host("new_game", (seed,), seconds)
                return
        self._process = _PlayerProcess()
        self._call_host("load", (self._source, self._game.start()), seconds)
        self._call_host("new_game", (seed,), seconds)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        if self._process is None:
            self.new_game(0)
        allowed = limit.allowed(side)
        seconds = allowed + self.patience.margin if allowed < math.inf else self.patience.timeout
        request = position, side, limit.seconds(position, side), limit.nodes
        (text, score), taken = self._call_host("choose", request, seconds, control)
        try:
            move = position.read_move(side, text)
        except BadInput as error:
            raise EngineFault("illegal", str(error)) from None
        listed = {side: (Candidate(move, score, probability=1.0, line=(move,)),)}
        return Analysis(
            position, move, score, seconds=taken, candidates={} if focus == PLAY else listed
        )

    def _call_host(
        self, method: str, arguments: object, seconds: float, control: Control | None = None
    ) -> tuple[Any, float]:
        assert self._process is not None
        try:
            return self._process.call(method, arguments, seconds, control)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.end(_GRACE)


class _PlayerProcess:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        with closing(theirs):
            command = python_command(host.__name__, theirs.fileno())
            self._child = ChildProcess(command, stdin=DEVNULL, pass_fds=[theirs.fileno()])
        self._poll = select.poll()
        self._poll.register(self._connection, select.POLLIN)
        self._status: int | None = None

    def call(
        self, method: str, arguments: object, seconds: float, control: Control | None
    ) -> tuple[Any, float]:
        """The result of a method of the host, and the seconds that it took."""
        try:
            self._connection.send((method, arguments))
            stopwatch, deadline = Stopwatch(), seconds
            while not self._poll.poll(TICK_SECONDS * 1000):
                if self._child.poll() is not None:
                    raise EOFError  # A child of its own is holding the connection open.
                if control is not None and control.stopped:
                    deadline = min(deadline, stopwatch.read() + _GRACE)
                if stopwatch.read() > deadline:
                    self.end(0)
                    late = "it gave no move" if control else "it was not ready"
                    raise EngineFault("time", f"{late} in {deadline:.3g} s")
            reply = self._connection.recv()
        except (EOFError, OSError):
            raise EngineFault("crash", f"it {describe_exit(self.end(_GRACE))}") from None
        if isinstance(reply, Exception):
            raise reply
        return reply, stopwatch.read()

    def end(self, grace: float) -> int:
        if self._status is None:
            self._connection.close()
            self._status = self._child.end(grace)
        return self._status
