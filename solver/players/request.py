"""What a player is told, and what it answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal

from solver.core.game import Position


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a player is told when it must move."""

    position: Position
    side: Literal["white", "black"]
    seconds: float
    """How long to think: the time per turn, or a fair share of the clock. It may be infinite."""
    nodes: int | None
    random: Random
    """Seeded for each game. A player that draws only from this plays repeatable games."""


Player = Callable[[Request], str | tuple[str, float | None]]
"""Any callable that answers a request with its move, or its move and White's expected result."""
