"""A side's game clock, and how an engine shares it out."""

from __future__ import annotations

from dataclasses import dataclass

_RESERVE = 0.05  # Seconds kept back for the work around a search.
_SHORTEST = 0.001


@dataclass(frozen=True, slots=True)
class Clock:
    remaining: float
    increment: float = 0.0

    def allot(self, expected_moves: float) -> float:
        """Seconds to spend on this move."""
        usable = self.remaining - _RESERVE
        fair_share = usable / max(expected_moves, 1.0) + self.increment
        return max(min(fair_share, usable / 2), _SHORTEST)
