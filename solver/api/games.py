"""Games and positions in the public API."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias

from solver.core import game
from solver.core.arguments import text
from solver.core.game import Game, Position
from solver.games.positions import read_position
from solver.games.registry import DEFAULT_GAME, GameSpec, read_game

__all__ = ["Game", "Position", "Side", "Winner"]

# Callers write plain words, and get back members of our enums, which equal and print as those.
if TYPE_CHECKING:
    Side: TypeAlias = game.SideLike
    Winner: TypeAlias = game.Winner | Literal["white", "black", "draw"]
else:
    Side = Literal["white", "black"]
    Winner = Literal["white", "black", "draw"]


def game_spec(game: Game | str | None) -> GameSpec:
    """The spec that a caller's `game` argument stands for."""
    if isinstance(game, Game):
        return GameSpec.read(game.spec)
    return GameSpec.read(None if game is None else text("game", game))


def _game_from_spec(spec: str = DEFAULT_GAME) -> Game:
    return read_game(text("spec", spec))


def _position_from_text(notation: str = "start", game: Game | str | None = None) -> Position:
    return read_position(text("notation", notation), game_spec(game))


game.TEXT_READERS.update({Game: _game_from_spec, Position: _position_from_text})
