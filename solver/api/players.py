"""Players written in Python, as the public API takes them."""

from __future__ import annotations

import inspect
from hashlib import sha256

import cloudpickle

from solver.core.errors import BadInput
from solver.core.game import Game
from solver.players.engine import PythonEngine
from solver.players.request import Player, Request

__all__ = ["Player", "Request"]


class PackedPlayer:
    """A player that can travel to a worker, even from a notebook. A call makes its engine."""

    def __init__(self, player: Player) -> None:
        try:
            self._pickled: bytes = cloudpickle.dumps(player)
        except Exception as error:
            raise BadInput(f"it cannot be sent to a worker process: {error}") from None
        self._identity = _source_digest(player)

    def __call__(self, game: Game) -> PythonEngine:
        return PythonEngine(game, self._pickled, self._identity)


def _source_digest(player: Player) -> str:
    try:
        source = inspect.getsource(player if inspect.isroutine(player) else type(player))
    except (OSError, TypeError):
        source = ""
    return sha256(source.encode()).hexdigest()[:32]
