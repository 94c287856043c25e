"""The baseline that needs to know nothing about the game."""

from __future__ import annotations

from random import Random

from .engine import PLAY, Analysis, Control, Engine, Focus, Limit
from .game import Position, Side
from .kinds import EngineKind


class RandomEngine(Engine):
    def __init__(self) -> None:
        self._random = Random(0)

    def new_game(self, seed: int) -> None:
        self._random.seed(seed)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        return Analysis(position, position.draw_move(side, self._random), nodes=0)


RANDOM = EngineKind(
    "random",
    "Any legal move, each as likely as any other",
    lambda game, spec, threads: RandomEngine(),
)
