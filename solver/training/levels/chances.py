"""Fits the practical chances to the results of each level against itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from solver.analysis.review.chances import inputs
from solver.analysis.review.searcher import for_the_whole_game, outlook_of
from solver.analysis.review.skill import quick_engine
from solver.core.engine import Control, Focus, Limit
from solver.core.game import Game
from solver.core.levels import TOP_LEVEL
from solver.games.level_data import ChanceFit

from .games import games_between, level_engine, variants

_LEVELS = TOP_LEVEL - 1
_GAMES, _GAMES_OF_A_VARIANT = 400, 24  # At each level.
_POSITIONS_A_GAME = 3  # All share one result, so more would add little.
_NODES = (150, 300, 300, 1000)  # A review may search for any time, so the fit sees several.
_SMOOTHNESS, _RIDGE, _VARIANT_RIDGE = 20.0, 0.3, 15.0
_STEPS = 100


class Observation(NamedTuple):
    """The engine's view of one position, with the players' level and White's result."""

    level: int
    variant: int
    odds: float
    margin: float
    emptiness: float
    result: float


def sample_positions(
    folder: Path, game: Game, variant: int, level: int, games: int
) -> Iterator[Observation]:
    """Yields the engine's view of a few positions of each game at `level`, with the result."""
    engine, _ = quick_engine("auto", game)
    spec, random = level_engine(game, level), Random(f"{game} {level}")
    for record in games_between(folder, game, spec, spec, games):
        assert record.winner
        positions = record.positions[:-1]
        for position in random.sample(positions, min(_POSITIONS_A_GAME, len(positions))):
            engine.new_game(0)
            limit, focus = Limit(nodes=random.choice(_NODES)), Focus(2, broad=True)
            found = engine.search(position, position.movers[0], limit, Control(), focus)
            figures = inputs(outlook_of(for_the_whole_game(found)), position)
            yield Observation(level, variant, *figures, record.winner.score)


def fit(observations: Sequence[Observation], games: Sequence[Game]) -> ChanceFit:
    """Maximum likelihood by Gauss-Newton steps. A penalty ties each level to its neighbours, and
    each variant to the default rules, so that they share their games."""
    level, variant, odds, margin, emptiness, result = np.array(observations).T
    levels = np.eye(_LEVELS)[level.astype(int) - 1]
    others = np.eye(len(games))[variant.astype(int)][:, 1:]
    terms = np.hstack([levels, levels * emptiness[:, None], others])
    bends = np.diff(np.eye(_LEVELS), axis=0)
    ridges = [_RIDGE] * 2 * _LEVELS + [_VARIANT_RIDGE] * others.shape[1]
    penalty = np.diag(ridges)
    penalty[: 2 * _LEVELS, : 2 * _LEVELS] += np.kron(np.eye(2), _SMOOTHNESS * bends.T @ bends)
    penalty = np.kron(np.eye(2), penalty)
    weights = np.zeros((2, terms.shape[1]))
    weights[:, :_LEVELS] = -1.5
    prior = weights.ravel().copy()
    for _ in range(_STEPS):
        parts = np.stack([odds, margin]) * np.exp(weights @ terms.T)
        chance = (1 + np.tanh(parts.sum(axis=0) / 2)) / 2
        slopes = np.hstack([terms * part[:, None] for part in parts])
        gradient = slopes.T @ (chance - result) + penalty @ (weights.ravel() - prior)
        curvature = (slopes.T * chance * (1 - chance)) @ slopes + penalty
        weights -= np.clip(np.linalg.solve(curvature, gradient) / 2, -0.3, 0.3).reshape(2, -1)
    weights = weights.round(3)
    offsets = zip(games[1:], weights[:, 2 * _LEVELS :].T.tolist(), strict=True)
    rows = weights[:, : 2 * _LEVELS].reshape(4, _LEVELS).tolist()
    return ChanceFit(rows, {game.spec: pair for game, pair in offsets})


def fit_chances(folder: Path, name: str, share: float) -> ChanceFit:
    games = variants(name)
    observations: list[Observation] = []
    for variant, game in enumerate(tqdm(games, unit="variant", disable=None)):
        count = max(round(share * (_GAMES_OF_A_VARIANT if variant else _GAMES)), 1)
        for level in range(1, _LEVELS + 1):
            observations += sample_positions(folder, game, variant, level, count)
    return fit(observations, games)
