"""Games and positions in the public API."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias

from solver.core import game
from solver.core.game import Game, Position

__all__ = ["Game", "Position", "Side", "Winner"]

# Callers write plain words, and get back members of our enums, which equal and print as those.
if TYPE_CHECKING:
    Side: TypeAlias = game.SideLike
    Winner: TypeAlias = game.Winner | Literal["white", "black", "draw"]
else:
    Side = Literal["white", "black"]
    Winner = Literal["white", "black", "draw"]
