"""Complexity's levels of play, and the inputs of its level model. The weights are in
`levels.json`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from solver.core.engine import Control, Focus, Limit
from solver.core.game import Game, Move, Position, Side
from solver.core.levels import logit

from .engines.greedy import against_random
from .engines.payoffs import MATERIAL, PLAIN
from .engines.regret import RegretEngine
from .notation import write_slot
from .rules import ComplexityPosition, complexity_game

LEVELS = (
    "random",
    "mcts:model=none,nodes=15",
    "greedy",
    "regret:horizon=1,time=1",
    "regret:horizon=2,time=1",
    "auto:model=none,time=0.05",
    "auto:time=0.5",
    "auto:time=3",
)

_MEMORY = 8 << 20
_POSITIONS_KEPT = 256
_PROMISING = 3


@dataclass(frozen=True)
class _Opinion:
    """White's expected result, in the position and after each move of each side."""

    value: float
    scores: Mapping[Side, Mapping[Move, float]]


class ComplexityFeatures:
    quick_levels: Sequence[str] = (*LEVELS[:3], "regret:horizon=1", "regret:horizon=2")
    stand_ins: Sequence[str] = ("auto:model=none,time=0.02",)

    def __init__(self, game: Game) -> None:
        self._solver = RegretEngine(complexity_game(game), _MEMORY, 1, None)
        self._opinions = lru_cache(_POSITIONS_KEPT)(self._search)

    def of_position(self, position: Position) -> Sequence[float]:
        return [logit(opinion.value) for opinion in self._opinions(position)]

    def of_secret_move(self, position: Position, side: Side, move: Move) -> Sequence[float]:
        scores = [logit(opinion.scores[side][move]) for opinion in self._opinions(position)]
        return [*scores, *self.of_position(position)]

    def of_skill(self, position: Position, side: Side, move: Move) -> Sequence[float]:
        inputs = []
        for opinion in self._opinions(position):
            scores = {each: side.share(score) for each, score in opinion.scores[side].items()}
            most = max(scores.values())
            tied = sum(score > most - 1e-3 for score in scores.values()) / len(scores)
            is_best, loss = scores[move] > most - 1e-3, most - scores[move]
            inputs += [-math.log(tied) * is_best, not is_best, math.sqrt(loss)]
        return [1, *inputs]

    def promising_moves(self, position: Position, side: Side) -> Sequence[Move]:
        opinions = self._opinions(position)

        def merit(move: Move) -> float:
            return sum(side.share(opinion.scores[side][move]) for opinion in opinions)

        return sorted(position.legal_moves(side), key=merit, reverse=True)[:_PROMISING]

    def _search(self, position: ComplexityPosition) -> list[_Opinion]:
        """Against a random reply, without and with tanks counted; and one and two turns deep."""
        opinions = []
        for payoffs in (PLAIN, MATERIAL):
            scores = {
                side: {write_slot(slot): side.share(mean) for slot, mean in means.items()}
                for side, means in zip(Side, against_random(position, payoffs), strict=True)
            }
            best = (max(scores[Side.WHITE].values()), min(scores[Side.BLACK].values()))
            opinions.append(_Opinion(fmean(best), scores))
        for depth in (1, 2):
            self._solver.new_game(0)
            found = self._solver.search(
                position, Side.WHITE, Limit(depth=depth), Control(), Focus(None)
            )
            assert found.score is not None
            scores = {
                side: {each.move: each.score for each in listed if each.score is not None}
                for side, listed in found.candidates.items()
            }
            opinions.append(_Opinion(found.score, scores))
        return opinions
