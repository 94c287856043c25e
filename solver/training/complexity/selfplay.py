"""Self-play. Each position is labelled with the value of its matrix game, as in DORA."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from msgspec import Struct

from solver.core.engine import Control
from solver.games.complexity.engines.greedy import against_random
from solver.games.complexity.engines.payoffs import MATERIAL
from solver.games.complexity.engines.strategies import SIDES, SearchContext, drawn
from solver.games.complexity.engines.value_search import ValueSearch, ValueTask
from solver.games.complexity.model import Model
from solver.games.complexity.notation import Lists, Slot
from solver.games.complexity.rules import ComplexityPosition
from solver.parallel.pool import Job

from .plan import Plan

_MEMORY = 64 << 20
_SPREAD = 0.045  # Wider than in play, so that the games vary more.
_OPTIMISM = 0.2  # More labels are worth more than exact ones.
_LAMBDA = 0.8  # The share of a later position's correction that is passed back a turn.
_RANDOM_MOVES = 0.1  # The share of turns in which one side plays at random.
_GREEDY_GAMES, _GREEDY_MOVES = 0.3, 0.5  # In these games one side often goes for quick kills.
_TEMPERATURE = 0.02
_TRIES_TO_PLAY_ON = 12
_MAX_OPEN_PLAYED_ON, _MAX_OPEN = 24, 34  # Lists with more open orders are slow, and rare in play.


class LabelledGame(Struct, array_like=True):
    spec: str
    positions: list[Lists]
    labels: list[float]
    """White's."""


@dataclass(frozen=True)
class SelfPlay(Job[int, tuple[int, LabelledGame]]):
    plan: Plan
    model: Model

    def __call__(self, seed: int) -> tuple[int, LabelledGame]:
        random = Random(seed)
        game = self.plan.choose_game(random)
        search, position = ValueSearch(game, self.model, _MEMORY, 1), game.start()
        greedy_side = random.randrange(2) if random.random() < _GREEDY_GAMES else None
        positions, turns = [], []
        while position.movers and position.turn - position.closed <= _MAX_OPEN:
            task = ValueTask(position.lists, _SPREAD, _OPTIMISM)
            search.start(task, SearchContext(Control(), math.inf, self.plan.nodes))
            positions.append(position.lists)
            prior = search.network.value(position.lists)
            position, on_policy = _play_turn(position, search, greedy_side, random)
            turns.append((prior, search.estimate, on_policy))
        return seed, LabelledGame(game.spec, positions, labels_of(turns))


def labels_of(turns: Sequence[tuple[float, float, bool]]) -> list[float]:
    """TD(lambda) from each turn's (network's value, searched value, whether both kept to their
    strategies). Only corrections are passed back, so the luck of the draws stays out."""
    labels, correction = [], 0.0
    for prior, searched, on_policy in reversed(turns):
        labels.append(searched + _LAMBDA * correction * on_policy)
        correction = labels[-1] - prior
    return labels[::-1]


def _play_turn(
    position: ComplexityPosition, search: ValueSearch, greedy_side: int | None, random: Random
) -> tuple[ComplexityPosition, bool]:
    """The next position, and whether it is a fair draw from the two strategies."""
    strategies = [search.strategy(side) for side in (0, 1)]

    def draw_next(side: int = 0, odds: Mapping[Slot, float] | None = None) -> ComplexityPosition:
        both = [odds if odds and each == side else strategies[each] for each in (0, 1)]
        return position.after_slots([drawn(each, random) for each in both])

    def softmax_odds(side: int, greed: float) -> dict[Slot, float]:
        means, own = against_random(position, MATERIAL)[side], SIDES[side]
        return {
            slot: math.exp((own.share(estimate) + greed * means[slot]) / _TEMPERATURE)
            for slot, estimate in search.move_estimates(side).items()
        }

    side, explored = random.randrange(2), None
    if greedy_side is not None and random.random() < _GREEDY_MOVES:
        explored = draw_next(greedy_side, softmax_odds(greedy_side, 1))
    elif random.random() < _RANDOM_MOVES:
        explored = draw_next(side, dict.fromkeys(position.slots(SIDES[side]), 1))
    if explored and explored.movers:
        return explored, False
    following = draw_next()
    if (
        following.ending != "both sides out"
        or position.turn - position.closed > _MAX_OPEN_PLAYED_ON
    ):
        return following, True
    # Good play soon trades all the tanks, which would leave nothing to learn long games from.
    for tries in range(_TRIES_TO_PLAY_ON):
        following = draw_next() if tries < 3 else draw_next(side, softmax_odds(side, 0))
        if following.ending != "both sides out":
            break
    return following, False
