"""What kind of player the opponent is, judged by Bayes' rule from its moves in this game."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from solver.core.game import Side

from ..notation import Slot, inserted
from ..rules import ComplexityPosition
from .strategies import Strategy


class Kinds(NamedTuple):
    """The chance that the opponent is of each kind."""

    random: float
    one_turn: float
    """It plays the equilibrium of the next turn alone."""
    strong: float
    """It prefers the moves that do best in the whole game, against the mix that it faces."""

    def weakness(self, doubt: float) -> float:
        """How far to play as against a weak opponent: 0 until its chance passes `doubt`, and 1 once
        it is certain. Leaning on a mere suspicion loses more to the strong than it gains."""
        return max(1 - self.strong - doubt, 0) / (1 - doubt)

    @property
    def contempt_factor(self) -> float:
        """Shunning draws gains much against a weak opponent, and is the chief thing that a strong
        one can exploit. So this goes from 0.2, against a strong one, to 3.2."""
        return 0.2 + 3 * (1 - self.strong)


_PRIOR = Kinds(random=0.1, one_turn=0.25, strong=0.65)
_MIN_CHANCE = 0.005  # So that a change of style is noticed.
_TEMPERATURE = 0.012  # Of the strong player's preference.
_SLIPS = 0.2  # The share of random moves that any kind is allowed.


class Opponent:
    def __init__(self, side: Side) -> None:
        self._side, self._kinds = side, _PRIOR
        self._orders = b""
        self._estimates: Mapping[Slot, float] = {}
        self._one_turn: Strategy = {}

    def expect(
        self, position: ComplexityPosition, estimates: Mapping[Slot, float], one_turn: Strategy
    ) -> None:
        """Notes White's estimate for each move that the opponent may now make, and the odds of a
        one-turn player."""
        self._orders, self._estimates = position.orders(self._side), estimates
        self._one_turn = one_turn

    def observe(self, position: ComplexityPosition) -> Kinds:
        """Learns from the move that led to `position`. An unexpected position starts afresh."""
        orders, estimates = position.orders(self._side), self._estimates
        played = next((slot for slot in estimates if inserted(self._orders, slot) == orders), None)
        if played is None:
            self._kinds = _PRIOR
            return self._kinds
        weights = {
            slot: math.exp(self._side.share(estimate) / _TEMPERATURE)
            for slot, estimate in estimates.items()
        }
        even = 1 / len(weights)
        odds = (even, self._one_turn.get(played, 0.0), weights[played] / sum(weights.values()))
        joint = [
            max(chance, _MIN_CHANCE) * (_SLIPS * even + (1 - _SLIPS) * each)
            for chance, each in zip(self._kinds, odds, strict=True)
        ]
        self._kinds = Kinds(*(each / sum(joint) for each in joint))
        return self._kinds
