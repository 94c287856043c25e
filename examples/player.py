"""A small Catchup player, to start your own from.

solver tournament python:player=examples/player.py:cautious,name=cautious random
"""

import solver


def cautious(request: solver.Request) -> str:
    """Of ten random turns, the one that gives the opponent the fewest stones."""
    position = request.position
    moves = [position.random_move(random=request.random) for _ in range(10)]
    return min(moves, key=lambda move: position.play(move).counts()["stones_to_place"])
