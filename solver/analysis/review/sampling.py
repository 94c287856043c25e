"""Asks the levels themselves what they would play."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from solver.core.engine import Control, Engine, Limit
from solver.core.game import Game, Move, Position, Side
from solver.core.seeds import derive_seed
from solver.games.registry import GAMES, create_engine, read_engine

_VOTES_THAT_DECIDE = 3  # A majority of five.


def quick_engine(text: str, game: Game) -> tuple[Engine, Limit]:
    """An engine with little memory, and the limit that its spec gives."""
    spec = read_engine(f"{text}{',' if ':' in text else ':'}memory=4", game)
    return create_engine(spec, game), spec.limit(Limit(), math.inf)


class LevelSampler:
    def __init__(self, game: Game) -> None:
        kind = GAMES[game.name]
        specs = kind.levels[: kind.level_traits.quick_levels]
        self.highest = len(specs)
        self._engine = cache(lambda level: quick_engine(specs[level - 1], game))

    def move(self, position: Position, side: Side, level: int, sample: int = 0) -> Move:
        engine, limit = self._engine(level)
        engine.new_game(derive_seed(position, sample))
        move = engine.search(position, side, limit, Control()).best
        assert move is not None
        return move

    def lowest_level(
        self, position: Position, side: Side, will_do: Callable[[Move], bool]
    ) -> int | None:
        """The lowest quick level that usually plays a move that will do, found by bisection."""
        will_do = cache(will_do)

        def usually_does(level: int) -> bool:
            votes = [0, 0]
            while max(votes) < _VOTES_THAT_DECIDE:
                votes[will_do(self.move(position, side, level, sum(votes)))] += 1
            return votes[True] > votes[False]

        level = 1 + bisect_left(range(1, self.highest + 1), True, key=usually_does)
        return level if level <= self.highest else None
