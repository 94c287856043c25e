"""Fits the power that turns a search's mean into a chance that comes true."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from solver.games.catchup.model import CALIBRATIONS

_GAMES_FOR_HALF_TRUST = 200


def fit_calibration(forecasts: Sequence[tuple[float, float]], games: int, earlier: float) -> float:
    """`forecasts` are means with their results. The fewer the games, the nearer to `earlier`."""
    if not forecasts:
        return earlier
    means, results = np.array(forecasts).T
    towards_the_result = np.log(means / (1 - means)) * (2 * results - 1)
    powers = np.geomspace(*CALIBRATIONS, 400)
    likeliest = min(powers, key=lambda power: np.logaddexp(0, -power * towards_the_result).sum())
    trust = games / (games + _GAMES_FOR_HALF_TRUST)
    return round(float(likeliest**trust * earlier ** (1 - trust)), 3)
