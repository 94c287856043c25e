"""How likely it is that the opponent plays at random, judged from its moves in this game."""

from __future__ import annotations

import math
from collections.abc import Mapping

from solver.core.game import Side

from ..notation import Slot, inserted
from ..rules import ComplexityPosition

_FIRST_ODDS, _LEAST_ODDS, _MOST_ODDS = 0.15, 0.01, 1.0
# The model of a player who tries: it prefers the better moves, and now and then slips.
_TEMPERATURE, _SLIPS = 0.02, 0.15


class Opponent:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._odds = _FIRST_ODDS
        self._orders = b""
        self._estimates: Mapping[Slot, float] = {}

    def expect(self, position: ComplexityPosition, estimates: Mapping[Slot, float]) -> None:
        """Notes White's estimate for each move that the opponent may now make."""
        self._orders, self._estimates = position.orders(self._side), estimates

    def odds_of_random(self, position: ComplexityPosition) -> float:
        """By Bayes' rule, if `position` follows the one expected. Any other starts afresh."""
        weights = {
            inserted(self._orders, slot): math.exp(self._side.share(estimate) / _TEMPERATURE)
            for slot, estimate in self._estimates.items()
        }
        if (played := weights.get(position.orders(self._side))) is None:
            self._odds = _FIRST_ODDS
        else:
            ratio = _SLIPS + (1 - _SLIPS) * played * len(weights) / sum(weights.values())
            self._odds = min(max(self._odds / ratio, _LEAST_ODDS), _MOST_ODDS)
        return self._odds
