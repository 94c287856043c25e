"""Complexity's levels of play, and the inputs of its level model. The weights are in
`levels.json`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from solver.core.engine import Analysis, Candidate, Control, Engine, Focus, Limit
from solver.core.game import Game, Move, Position, Side
from solver.core.kinds import EngineSpec
from solver.core.levels import logit

from .engines.auto import AUTO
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
    "auto:nodes=400",
    "auto:time=0.5",
)

_MEMORY = 8 << 20
_POSITIONS_KEPT = 256
_PROMISING = 3
_LEARNED_NODES = 100


@dataclass(frozen=True)
class _Opinion:
    """White's expected result, in the position and after each move of each side."""

    value: float
    scores: Mapping[Side, Mapping[Move, float]]


class ComplexityFeatures:
    quick_levels: Sequence[str] = (*LEVELS[:3], "regret:horizon=1", "regret:horizon=2")
    stand_ins: Sequence[str] = ("auto:model=none,time=0.02", LEVELS[6])

    def __init__(self, game: Game) -> None:
        self._solver = RegretEngine(complexity_game(game), _MEMORY, 1, None)
        self._learned = AUTO.create(game, EngineSpec("auto", "auto", {"memory": _MEMORY >> 20}), 1)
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
        """Against a random reply, without and with tanks counted; one and two turns deep; and
        by the learned value."""
        opinions = []
        for payoffs in (PLAIN, MATERIAL):
            scores = {
                side: {write_slot(slot): side.share(mean) for slot, mean in means.items()}
                for side, means in zip(Side, against_random(position, payoffs), strict=True)
            }
            best = (max(scores[Side.WHITE].values()), min(scores[Side.BLACK].values()))
            opinions.append(_Opinion(fmean(best), scores))
        searches = (
            (self._solver, Limit(depth=1)),
            (self._solver, Limit(depth=2)),
            (self._learned, Limit(nodes=_LEARNED_NODES)),
        )
        return [*opinions, *(_opinion(engine, limit, position) for engine, limit in searches)]


def _opinion(engine: Engine, limit: Limit, position: Position) -> _Opinion:
    engine.new_game(0)
    found = engine.search(position, Side.WHITE, limit, Control(), Focus(None))
    scores = {
        side: {each.move: _score(each) for each in listed}
        for side, listed in found.candidates.items()
    }
    return _Opinion(_score(found), scores)


def _score(found: Analysis | Candidate) -> float:
    score = found.score if found.estimate is None else found.estimate
    assert score is not None
    return score
