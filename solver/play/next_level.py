"""After a game against a level, the level that would give an even game."""

from __future__ import annotations

from solver.analysis.review.skill import skills_in
from solver.core.game import Side
from solver.core.levels import LOWEST_LEVEL, TOP_LEVEL
from solver.records.record import Record

STEP = 0.25
_NOISE = 0.75  # One game's moves easily suggest a level that is this far out.


def next_level(record: Record, side: Side, level: float) -> float:
    """A step up after a win and down after a loss, which settles where half of the games are won.
    It goes further if the moves of `side` were far from `level` in the same direction."""
    direction = 2 * side.share(record.winner.score) - 1 if record.winner else 0
    skill = skills_in(record)[side]
    further = max(direction * (skill.value - level) - _NOISE, 0) if skill else 0
    suggested = STEP * round((level + direction * (STEP + further)) / STEP)
    return min(max(suggested, LOWEST_LEVEL), TOP_LEVEL)
