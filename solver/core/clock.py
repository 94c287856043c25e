"""A side's game clock, and how an engine shares it out."""

from __future__ import annotations

from dataclasses import dataclass

from .errors import BadInput, quoted
from .options import Duration

_RESERVE = 0.1  # Seconds kept back for the work around a search, and for a busy machine.
_MIN_SECONDS = 0.001


@dataclass(frozen=True, slots=True)
class Clock:
    remaining: float
    increment: float = 0.0

    @staticmethod
    def read(text: str) -> Clock:
        """A clock from `BASE+INC` or `BASE`."""
        base, plus, increment = text.partition("+")
        if not base.strip() or (plus and not increment.strip()):
            raise BadInput(f"{quoted(text)} is not a clock; write it like 10+0.1")
        return Clock(Duration().read(base), Duration(allow_zero=True).read(increment or "0"))

    def __str__(self) -> str:
        return f"{self.remaining:g}+{self.increment:g}"

    def allot(self, expected_moves: float) -> float:
        """Seconds to spend on this move: an even share of what is left and still to come."""
        usable = self.remaining - _RESERVE
        moves = max(expected_moves, 1.0)
        fair_share = (usable + self.increment * (moves - 1)) / moves
        return max(min(fair_share, usable / 2), _MIN_SECONDS)

    def after(self, seconds: float) -> Clock:
        """The clock after a move that took `seconds`."""
        return Clock(max(self.remaining - seconds, 0.0) + self.increment, self.increment)
