"""Players of a level: what they score from a position, how they move, and who plays like them."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from solver.core.engine import Control, Engine, Limit
from solver.core.game import Game, Move, Position, Side
from solver.core.options import Integer
from solver.core.seeds import derive_seed
from solver.games.registry import GAMES, create_engine, read_engine

LEVEL = Integer(1, 8)
DEFAULT_LEVEL = 4

_SAMPLES_THAT_DECIDE = 3  # A majority of five.
_EVIDENCE = 0.7  # The moves of one game are not independent.
_LEAST_CHANCE = 0.001  # An estimate must not look like a proof.


class Weights(NamedTuple):
    """A row for each level, from 1, with a weight for each of the game's `LevelFeatures`."""

    position: Sequence[Sequence[float]]
    secret_move: Sequence[Sequence[float]]
    skill: Sequence[Sequence[float]]


@cache
def shipped_weights(name: str) -> Weights:
    stored = json.loads(files(f"solver.games.{name}").joinpath("levels.json").read_bytes())
    return Weights(*(stored[field] for field in Weights._fields))


def quick_engine(text: str, game: Game) -> tuple[Engine, Limit]:
    spec = read_engine(f"{text}{',' if ':' in text else ':'}memory=4", game)
    return create_engine(spec, game), spec.limit(Limit(), math.inf)


class LevelModel:
    """Logistic regressions, fitted to games that each level played against itself."""

    def __init__(self, game: Game) -> None:
        self.features = GAMES[game.name].level_features(game)
        self.levels = range(1, len(self.features.quick_levels) + 1)
        """Those that it models. Higher ones are as good as best play."""
        self._weights = shipped_weights(game.name)
        self._engines = [quick_engine(text, game) for text in self.features.quick_levels]

    def chance(self, position: Position, level: int) -> float:
        """White's expected result between two players of the level."""
        if position.winner:
            return position.winner.score
        return _logistic(self._weights.position[level - 1], self.features.of_position(position))

    def chance_after(self, position: Position, side: Side, move: Move, level: int) -> float:
        """The same once `side` has chosen `move`, and before any secret reply is known."""
        if len(position.movers) == 1:
            return self.chance(position.after({side: move}), level)
        inputs = self.features.of_secret_move(position, side, move)
        return _logistic(self._weights.secret_move[level - 1], inputs)

    def level_of(self, side: Side, moves: Iterable[tuple[Position, Move]]) -> float | None:
        """The mean of the levels, each weighted by how likely it is to play like this."""
        skills = [self.features.of_skill(position, side, move) for position, move in moves]
        if not (skills := [each for each in skills if each]):
            return None
        evidence = [sum(_dot(row, each) for each in skills) for row in self._weights.skill]
        odds = [math.exp(_EVIDENCE * (each - max(evidence))) for each in evidence]
        return round(_dot(range(1, len(odds) + 1), odds) / sum(odds), 1)

    def lowest_level(
        self, position: Position, side: Side, will_do: Callable[[Move], bool]
    ) -> int | None:
        """The lowest of `levels` that usually plays a move that will do, found by bisection."""
        will_do = cache(will_do)
        low, high = self.levels.start, self.levels.stop
        while low < high:
            middle = (low + high) // 2
            if self._usually(position, side, middle, will_do):
                high = middle
            else:
                low = middle + 1
        return low if low in self.levels else None

    def _usually(
        self, position: Position, side: Side, level: int, will_do: Callable[[Move], bool]
    ) -> bool:
        engine, limit = self._engines[level - 1]
        votes = [0, 0]
        while max(votes) < _SAMPLES_THAT_DECIDE:
            engine.new_game(derive_seed(position, sum(votes)))
            move = engine.search(position, side, limit, Control()).best
            assert move is not None
            votes[will_do(move)] += 1
        return votes[True] > votes[False]


def _dot(weights: Iterable[float], inputs: Iterable[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, inputs, strict=True))


def _logistic(weights: Sequence[float], inputs: Sequence[float]) -> float:
    chance = (1 + math.tanh(_dot(weights, inputs) / 2)) / 2
    return round(min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE), 4)
