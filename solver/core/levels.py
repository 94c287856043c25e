"""What a game brings so that a review can speak of players of a level, beside best play."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Protocol

from .game import Move, Position, Side

_SUREST = 0.996


class LevelFeatures(Protocol):
    """The inputs of a game's level model. They come from quick searches with a fixed seed, so they
    depend on the position alone."""

    quick_levels: Sequence[str]
    """Engine specs for the first levels, which are quick and repeatable enough to be sampled.
    The levels above them are about as strong as a review's own search, or stronger."""
    stand_ins: Sequence[str]
    """For fitting, specs that play much like the next levels, in far less time."""

    def of_position(self, position: Position) -> Sequence[float]:
        """For White's expected result in an open game."""

    def of_secret_move(self, position: Position, side: Side, move: Move) -> Sequence[float]:
        """For White's expected result once `side` has chosen its move in a simultaneous turn."""

    def of_skill(self, position: Position, side: Side, move: Move) -> Sequence[float]:
        """For the level of the player who made this move."""

    def promising_moves(self, position: Position, side: Side) -> Sequence[Move]:
        """A few moves that the quick searches like."""


def logit(chance: float) -> float:
    """Log odds, kept finite."""
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))
