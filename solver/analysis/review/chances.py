"""The one value of a review: White's expected result between two players of a level."""

from __future__ import annotations

import math
from typing import Protocol

from solver.core.game import Game, Position
from solver.core.levels import TOP_LEVEL, at_level
from solver.games.level_data import level_data
from solver.games.registry import GAMES

_SUREST = 0.996  # A proof counts as an estimate this sure, since people can still go wrong.
_STONES_PER_LOGIT = 0.7  # Stands in for the margin, with an engine that gives none.
_LEAST_CHANCE = 0.001  # An estimate must not look like a proof.


class Figures(Protocol):
    """An engine's opinion of a position or a move. Both figures are White's."""

    @property
    def score(self) -> float | None: ...

    @property
    def margin(self) -> float | None: ...


def inputs(figures: Figures, position: Position) -> tuple[float, float, float]:
    """The log odds of the engine's win chance, its margin, and how empty the board is,
    from -1 to 2."""
    assert figures.score is not None
    score = min(max(figures.score, 1 - _SUREST), _SUREST)
    odds = math.log(score / (1 - score))
    empty = GAMES[position.game.name].level_traits.empty_share(position)
    margin = _STONES_PER_LOGIT * odds if figures.margin is None else figures.margin
    return (odds, margin, 3 * empty - 1) if empty else (odds, 0, 0)


class Chances:
    """Its log odds add up the engine's log odds and margin, each with a positive weight. So the
    chance never falls when those rise. The top level's chance is the engine's own."""

    def __init__(self, game: Game, level: float) -> None:
        self.level = level
        fit = level_data(game.name).chances
        odds, odds_slope, margin, margin_slope = (at_level(row, level) for row in fit.levels)
        more_odds, more_margin = fit.variants.get(game.spec, (0, 0))
        self._odds = odds + more_odds, odds_slope
        self._margin = margin + more_margin, margin_slope
        self._share_of_best_play = max(level - (TOP_LEVEL - 1), 0)

    def of(self, figures: Figures, position: Position) -> float:
        """`figures` are those of `position`, or of a move in it."""
        if position.winner:
            return position.winner.score
        *values, emptiness = inputs(figures, position)
        odds = sum(
            value * math.exp(weight + slope * emptiness)
            for value, (weight, slope) in zip(values, (self._odds, self._margin), strict=True)
        )
        chance = min(max((1 + math.tanh(odds / 2)) / 2, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        assert figures.score is not None
        return round(chance + self._share_of_best_play * (figures.score - chance), 6)
