"""Random openings, which keep games between the same players apart."""

from __future__ import annotations

from random import Random

from solver.core.errors import BadInput
from solver.core.game import Game, Position

_ATTEMPTS, _ATTEMPTS_PER_TURN = 200, 10


def random_opening(game: Game, turns: int, seed: int) -> Position:
    """A position after `turns` random turns in which the game goes on."""
    if not turns:
        return game.start()
    random = Random(seed)
    for _ in range(_ATTEMPTS):
        position = game.start()
        while following := _open_successor(position, random):
            position = following
            if len(position.history) == turns:
                return position
    raise BadInput(f"{turns} random turns end a game of {game.spec}; ask for fewer")


def _open_successor(position: Position, random: Random) -> Position | None:
    for _ in range(_ATTEMPTS_PER_TURN):
        moves = {side: position.random_move(side, random) for side in position.movers}
        if (following := position.after(moves)).movers:
            return following
    return None
