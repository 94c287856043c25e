"""What calling the public `Game` and `Position` does."""

from __future__ import annotations

from solver.core.arguments import text
from solver.core.game import Game, Position

from .positions import read_position
from .registry import DEFAULT_GAME, GameSpec, read_game


def game(spec: str = DEFAULT_GAME) -> Game:
    return read_game(text("spec", spec))


def position(notation: str = "start", game: Game | str | None = None) -> Position:
    return read_position(text("notation", notation), game_spec(game))


def game_spec(game: Game | str | None) -> GameSpec:
    if isinstance(game, Game):
        return GameSpec.read(game.spec)
    return GameSpec.read(None if game is None else text("game", game))
