"""The constants of the tree search, as in params.h. The defaults were tuned in matches."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from solver.core.tuning import parameter, tuned

RAVE = (
    parameter("rave_exploration", 0.1, 0, 10, "The weight of the priors"),
    parameter("rave_equivalence", 250, 1, 1e6, "Visits at which they weigh as much as RAVE"),
    parameter("rave_guess_weight", 12, 1, 1e4, "Of a new node's first guess, in RAVE visits"),
    parameter("end_turn_guess", 0.2, 0, 1, "The first guess for ending a turn early"),
)
GUIDED = (
    parameter("exploration", 0.6, 0.01, 10, "The weight of the priors"),
    parameter("fpu_reduction", 0.1, 0, 1, "An untried move is taken as this far below its node"),
    parameter("broad_exploration", 1.5, 0.01, 10, "The same weight in a broad search's first turn"),
    parameter("broad_prior", 0.02, 0, 1, "What a broad search adds to each prior there"),
)


def search_params(values: Mapping[str, Any] | None = None) -> dict[str, float]:
    """The defaults, under the values of a spec."""
    return tuned(RAVE + GUIDED, values or {})
