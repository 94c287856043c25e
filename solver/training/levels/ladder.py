"""Places engines between Catchup's levels 6 and 7, so that equal steps are equally steep."""

from __future__ import annotations

from itertools import accumulate, pairwise
from pathlib import Path

from tqdm import tqdm

from solver.games.registry import GAMES, read_game
from solver.stats.match import elo_of

from .games import match_score

_GAMES = 200  # For each step.
_LEAST_STEP = 10  # Elo.
_UP_TO_LEVEL_7 = (
    *("policy:temperature=1", "policy:temperature=0.6", "policy:temperature=0.2"),
    *("net:nodes=12,vary=yes", "net:nodes=35,vary=yes"),
)
_UP_TO_LEVEL_8 = [
    (7.25, "auto:nodes=350,vary=yes"),
    (7.5, "auto:nodes=1500,vary=yes"),
    (7.75, "auto:nodes=6000,vary=yes"),
]
"""Level 8 is too slow to measure with, so these are spaced by their nodes."""


def fit_ladder(folder: Path, name: str, share: float) -> list[tuple[float, str]]:
    """The engines between whole levels, each with its level. Complexity needs none."""
    if name != "catchup":
        return []
    levels, games = GAMES[name].levels, max(round(share * _GAMES), 2)
    steps = []
    for lower, upper in tqdm(list(pairwise([levels[5], *_UP_TO_LEVEL_7, levels[6]])), disable=None):
        score = match_score(folder, read_game(name), upper, lower, games)
        steps.append(max(elo_of((score * games + 0.5) / (games + 1)), _LEAST_STEP))
    heights = (round(6 + elo / sum(steps), 3) for elo in accumulate(steps))
    return [*zip(heights, _UP_TO_LEVEL_7, strict=False), *_UP_TO_LEVEL_8]
