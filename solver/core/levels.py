"""The scale of playing strength, and what a game brings to it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .game import Position
from .tuning import Real

LOWEST_LEVEL, DEFAULT_LEVEL, TOP_LEVEL = 1, 4, 8
LEVEL = Real(LOWEST_LEVEL, TOP_LEVEL)


@dataclass(frozen=True)
class LevelTraits:
    """What a review must know of a game to speak of players of a level."""

    judge: str
    """The quick engine that measures skill. It is the same in every review, so that a player's
    level does not depend on how long the review searched."""
    quick_levels: int
    """How many of the first levels are quick and repeatable enough to be sampled in a review."""
    empty_share: Callable[[Position], float]
    """The share of the cells that are empty. 0 in a game that fills no board."""
    progress: Callable[[Position], float]
    """How far the game has come, from 0 to 1."""
    tells_skill: Callable[[Position], bool]
    """Whether what a move gives away there counts towards its player's level."""


def between(points: Sequence[float], value: float) -> tuple[int, float]:
    """The index of the interval of the rising `points` that holds `value`, and how far along."""
    index = min(max(bisect_right(points, value), 1), len(points) - 1) - 1
    return index, (value - points[index]) / (points[index + 1] - points[index])


def at_level(values: Sequence[float], level: float) -> float:
    """Interpolates between `values`, which are those of the levels 1, 2, 3 and so on."""
    index, share = between(range(1, len(values) + 1), min(level, len(values)))
    return values[index] + share * (values[index + 1] - values[index])
