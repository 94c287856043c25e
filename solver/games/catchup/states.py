"""Positions as the searches see them: the mover's stones, the opponent's, and the stones to place.

A turn is an int with a bit for each of its cells.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import TypeAlias

from .rules import Catchup

State: TypeAlias = tuple[int, int, int]

WIN, UNKNOWN, LOSS = 1, 0, -1
"""What is proven, for the mover."""
IDENTITY = 0


def after(game: Catchup, state: State, turn: int) -> State:
    return state[1], state[0] | turn, game.board.stones_after(state, turn)


def canonical(game: Catchup, state: State) -> State:
    """The one image that stands for a state and its rotations and flips."""
    return game.board.canonical(state)[0]


def count_empty(game: Catchup, state: State) -> int:
    return (game.cells.full ^ state[0] ^ state[1]).bit_count()


def empty_cells(game: Catchup, state: State) -> list[int]:
    return [bit for bit in game.cells.bit.values() if not bit & (state[0] | state[1])]


def count_turns(game: Catchup, state: State) -> int:
    return sum(comb(count_empty(game, state), stones + 1) for stones in range(state[2]))


def legal_turns(game: Catchup, state: State) -> Iterator[int]:
    """Every legal turn, those with the most stones first."""
    empty = empty_cells(game, state)
    for stones in range(state[2], 0, -1):
        yield from map(sum, combinations(empty, stones))


class Mirrors:
    """Turns that are the same but for a rotation or a flip of a symmetric position."""

    def __init__(self, game: Catchup, state: State) -> None:
        self.mirrored = game.board.mirrored
        self.symmetries = game.board.symmetries(state)

    def images(self, turn: int) -> dict[int, int]:
        """The turn and its different images, each with a symmetry that gives it."""
        images = {turn: IDENTITY}
        for symmetry in self.symmetries:
            images.setdefault(self.mirrored(symmetry, turn), symmetry)
        return images

    def key(self, turn: int) -> int:
        """A number that is the same for a turn and all its mirror images."""
        return min(self.images(turn)) if self.symmetries else turn
