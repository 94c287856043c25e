"""Measures what each level gives away in a move, in games against other levels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from solver.analysis.review.skill import evidence, given_away
from solver.core.game import Game, Side
from solver.core.levels import TOP_LEVEL
from solver.games.level_data import SkillFit

from .games import games_between, level_engine, variants

_GAMES, _GAMES_OF_A_VARIANT = 12, 1  # For each pair of levels, with each colour.
_LEAST_FALL = 0.02  # Each level gives away at least this share less than the one below.
_RIDGE = 3.0

Losses = Mapping[int, Sequence[Sequence[float]]]
"""For each level, the losses of each of its sides."""


def measure_losses(folder: Path, game: Game, games: int, top: int, gap: int) -> Losses:
    losses = defaultdict(list)
    for white in range(1, top + 1):
        for black in range(max(white - gap, 1), min(white + gap, top) + 1):
            specs = level_engine(game, white), level_engine(game, black)
            for record in games_between(folder, game, *specs, games):
                found = given_away(record)
                for side, level in zip(Side, (white, black), strict=True):
                    if found[side]:
                        losses[level].append(evidence(found[side].values()))
    return losses


def _mean_and_deviation_by_level(losses: Losses) -> tuple[list[float], list[float]]:
    means, deviations = [], []
    for _, sides in sorted(losses.items()):
        totals, counts = np.array([(sum(side), len(side)) for side in sides]).T
        means.append(totals.sum() / counts.sum())
        deviations.append(np.sqrt(((totals - means[-1] * counts) ** 2).sum() / counts.sum()))
    # Halfway between the falling curves from below and from above.
    falling = np.minimum.accumulate(means) + np.maximum.accumulate(means[::-1])[::-1]
    means = (falling / 2).tolist()
    for index in range(1, len(means)):
        means[index] = min(means[index], means[index - 1] * (1 - _LEAST_FALL))
    return [round(each, 4) for each in means], [round(float(each), 4) for each in deviations]


def _fit_factors(losses: Losses, means: Sequence[float]) -> list[float]:
    """A variant's factors on `means` at the lowest and top level, by least squares drawn to 1."""
    moves = [(level, loss) for level, sides in losses.items() for side in sides for loss in side]
    level, loss = np.array(moves).reshape(-1, 2).T
    usual, height = np.array(means)[level.astype(int) - 1], (level - 1) / (TOP_LEVEL - 1)
    terms = np.stack([usual * (1 - height), usual * height], axis=1)
    change = np.linalg.solve(terms.T @ terms + _RIDGE * np.eye(2), terms.T @ (loss - usual))
    return [round(max(1 + float(each), 0.1), 3) for each in change]


def fit_skill(folder: Path, name: str, share: float) -> SkillFit:
    default, *others = variants(name)
    games = max(round(share * _GAMES), 1)
    # Every level meets every other, since a rout ends before a weak side's costliest moves.
    means, deviations = _mean_and_deviation_by_level(
        measure_losses(folder, default, games, TOP_LEVEL, TOP_LEVEL)
    )
    factors = {}
    for game in tqdm(others, unit="variant", disable=None):
        games = max(round(share * _GAMES_OF_A_VARIANT), 1)
        factors[game.spec] = _fit_factors(
            measure_losses(folder, game, games, TOP_LEVEL - 1, 2), means
        )
    return SkillFit(means, deviations, factors)
