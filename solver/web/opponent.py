"""The engine's moves in a game against a person. Each is kept here until the person's is in."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from threading import Lock

from solver.core.errors import BadInput
from solver.core.game import Move, Position, Side, write_turn

_MAX_KEPT = 64


class SealedMoves:
    def __init__(self) -> None:
        self._moves: dict[str, tuple[Position, Side, Move]] = {}
        self._lock = Lock()

    def seal(self, position: Position, side: Side, move: Move) -> str:
        """A ticket that tells nothing of the move."""
        ticket = secrets.token_hex(16)
        with self._lock:
            self._moves[ticket] = position, side, move
            if len(self._moves) > _MAX_KEPT:
                del self._moves[next(iter(self._moves))]
        return ticket

    def reveal(self, ticket: str, answers: Mapping[Side, str]) -> str:
        """The whole turn, once `answers` has a legal move for every other mover. Only once."""
        with self._lock:
            if ticket not in self._moves:
                raise BadInput("the engine's move has lapsed; play yours again")
            position, sealed_side, sealed = self._moves[ticket]
            turn = {
                side: sealed
                if side is sealed_side
                else position.read_move(side, answers.get(side, ""))
                for side in position.movers
            }
            del self._moves[ticket]
        return write_turn(turn)
