"""What a search may still spend, and how it shares that between guessing and proving.

There is one unit of work, the engine's node, and every part of a search counts towards it. Only
the forecast that a watcher is shown does not, so that watching changes no result.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from time import perf_counter as clock
from typing import TYPE_CHECKING

from solver.core.engine import Control

from ..native import native_module
from ..rules import Catchup

if TYPE_CHECKING:
    from ..native._native import Step

UNLIMITED = 2**53


class Budget:
    def __init__(
        self,
        game: Catchup,
        control: Control | None = None,
        seconds: float = math.inf,
        nodes: int | None = None,
    ) -> None:
        self.control = control or Control()
        self._started, self._first_node = clock(), self.control.nodes
        self._deadline, self._node_limit = self._started + seconds, nodes or UNLIMITED
        self._make_step = native_module(game.size).Step

    @property
    def nodes(self) -> int:
        """Spent so far."""
        return self.control.nodes - self._first_node

    @property
    def nodes_left(self) -> int:
        return max(self._node_limit - self.nodes, 0)

    @property
    def seconds(self) -> float:
        """Spent so far."""
        return clock() - self._started

    @property
    def going(self) -> bool:
        is_within = self.nodes < self._node_limit and clock() < self._deadline
        return is_within and not self.control.stopped

    def step(self, nodes: int = UNLIMITED, share: float = 1) -> Step:
        """The limits for the next piece of work: `nodes`, within a share of what is left."""
        nodes = min(nodes, math.ceil(share * self.nodes_left))
        step: Step = self._make_step(self.control, share * (self._deadline - clock()), nodes)
        return step


def proof_share(params: Mapping[str, float], empties: int, positions: int, chance: float) -> float:
    """How much work a proof of the root gets for each unit that the other search has had, when that
    amounts to so many of the exact search's `positions`. It gets more as a typical proof comes in
    reach, and less while the `chance` is in doubt: then a proof that may not finish costs games."""
    typical_proof = params["proof_cost_at_20"] * params["proof_cost_growth"] ** (empties - 20)
    doubt = chance * (1 - chance)
    nearness = params["proof_eagerness"] * positions / typical_proof
    share = nearness / (1 + params["doubt_delays_proof"] * doubt)
    share = min(max(share, params["min_proof_share"]), params["max_proof_share"])
    return share / (1 + params["doubt_slows_proof"] * doubt)
