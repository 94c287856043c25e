"""The one value of a review: White's expected result between two players of a level."""

from __future__ import annotations

import math

from solver.core.engine import Candidate
from solver.core.game import Game, Position
from solver.core.levels import TOP_LEVEL, at_level
from solver.games.level_data import level_data
from solver.games.registry import GAMES

from .verdicts import Outlook, score_of

_SUREST = 0.996  # A proof counts as an estimate this sure, since people can still go wrong.
_STONES_PER_LOGIT = 0.7  # Stands in for the margin, with an engine that gives none.
_LEAST_CHANCE = 0.001


def as_estimate(chance: float) -> float:
    """An estimate must not look like a proof."""
    return min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)


def inputs(figures: Candidate | Outlook, position: Position) -> tuple[float, float, float]:
    """The log odds of the engine's win chance, its margin, and how empty the board is,
    from -1 to 2."""
    score = min(max(score_of(figures), 1 - _SUREST), _SUREST)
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
        self._weights = [at_level(row, level) for row in fit.levels]
        self._offsets = fit.variants.get(game.spec, (0, 0))
        self._share_of_best_play = max(level - (TOP_LEVEL - 1), 0)

    def of(self, figures: Candidate | Outlook, position: Position) -> float:
        """`figures` are those of `position`, or of a move in it."""
        if position.winner:
            return position.winner.score
        odds, margin, emptiness = inputs(figures, position)
        odds_weight, odds_slope, margin_weight, margin_slope = self._weights
        odds *= math.exp(odds_weight + self._offsets[0] + odds_slope * emptiness)
        odds += margin * math.exp(margin_weight + self._offsets[1] + margin_slope * emptiness)
        chance = as_estimate((1 + math.tanh(odds / 2)) / 2)
        return round(chance + self._share_of_best_play * (score_of(figures) - chance), 6)
