"""What runs in a player's process. It answers each call of a `_Host` method with its result."""

from __future__ import annotations

import faulthandler
import inspect
import os
import pickle
import sys
import traceback
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, cast

from solver.core.engine import EngineFault
from solver.core.errors import BadInput, located, unknown
from solver.core.game import Position, Side
from solver.io.streams import lossy_stream

from .kind import PlayerFile
from .request import Player, Request

_ROUNDING = 1e-6  # How far outside 0 to 1 a sum of floats may end up.


def serve(handle: int) -> None:
    os.set_inheritable(handle, False)
    # A player's `print` costs it no game when nobody reads, and is not lost when it is killed.
    sys.stdout, sys.stderr = lossy_stream(1), lossy_stream(2)
    faulthandler.enable(2)
    connection: Any = Connection(handle)
    host = _Host()
    with suppress(EOFError, ConnectionError):
        while True:
            method, arguments = connection.recv()
            try:
                reply = getattr(host, method)(*arguments)
            except _Refusal as refusal:
                reply = refusal.args[0]
            except BaseException as error:
                trace = traceback.format_exc(limit=-30, chain=False)
                reply = EngineFault("crash", f"{type(error).__name__}: {error}\n{trace}")
            connection.send(reply)


class _Refusal(Exception):
    """Carries our own error past the handler for the player's, which may be of any type."""


class _Host:
    def __init__(self) -> None:
        self._random = Random()

    def load(self, source: bytes | PlayerFile, start: Position) -> None:
        # The rules load on first use, which must not cost the player time on its clock.
        start.after({side: start.random_move(side, self._random) for side in start.movers})
        self._player: Player = pickle.loads(source) if isinstance(source, bytes) else _load(source)

    def new_game(self, seed: int) -> None:
        self._random.seed(seed)

    def choose(
        self, position: Position, side: Side, seconds: float, nodes: int | None
    ) -> tuple[str, float | None]:
        request = Request(
            position=position, side=side.value, seconds=seconds, nodes=nodes, random=self._random
        )
        answer: Any = self._player(request)
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        move, score = answer if is_pair else (answer, None)
        if not isinstance(move, str):
            raise _illegal_answer(f"it returned a {type(move).__name__}, not a move's text")
        return "".join(move), _read_score(score)  # A subclass of str may not travel.


def _read_score(score: Any) -> float | None:
    if score is None:
        return None
    if isinstance(score, str) or not hasattr(score, "__float__"):
        raise _illegal_answer(f"its score is a {type(score).__name__}, not a number")
    if not -_ROUNDING <= (value := float(score)) <= 1 + _ROUNDING:
        raise _illegal_answer(f"its score is {value:g}, but White's expected result is from 0 to 1")
    return min(max(0.0, value), 1.0)


def _illegal_answer(message: str) -> _Refusal:
    return _Refusal(EngineFault("illegal", message))


def _load(source: PlayerFile) -> Player:
    os.dup2(sys.stderr.fileno(), 1)  # Under a command, stdout is for the results.
    try:
        with located(source.path):
            return _find_player(_import_file(Path(source.path)), source.name)
    except BadInput as error:
        raise _Refusal(error) from None


def _import_file(path: Path) -> ModuleType:
    """Imports a file, which finds the modules beside it as a script would."""
    try:
        text = path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None
    name = f"{path.stem}_player" if path.stem in sys.modules else path.stem
    filename = str(path.absolute())
    spec = spec_from_loader(name, SourceFileLoader(name, filename))
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    sys.path.insert(0, str(path.resolve().parent))
    try:
        exec(compile(text, filename, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == filename]
        if isinstance(error, SyntaxError) and not lines:
            raise BadInput(f"line {error.lineno or 1}: {error.msg}") from None
        place = f"line {lines[-1]}: " if lines else ""
        raise BadInput(f"{place}{type(error).__name__}: {error}") from None
    return module


def _find_player(module: ModuleType, dotted_name: str) -> Player:
    found: Any = module
    for name in dotted_name.split("."):
        if not hasattr(found, name):
            known = [key for key in dir(found) if key[0] != "_" and callable(getattr(found, key))]
            raise unknown("player", name, known)
        found = getattr(found, name)
    player = found() if inspect.isclass(found) else found
    if not callable(player):
        raise BadInput(f"{dotted_name} is not a function")
    return cast(Player, player)
