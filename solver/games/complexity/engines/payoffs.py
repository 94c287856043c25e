"""What each end of a replay is worth to a search."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from solver.core.game import Side

from ..native.constants import WIN
from ..rules import ComplexityPosition


@dataclass(frozen=True)
class Payoffs:
    """A side's score where a search stops. A win is 1 and a loss 0."""

    draw: float = 0.5
    open: float = 0.5
    tank: float = 0.0
    """Added to an open game for each tank more than the opponent has at the end of the replay."""

    def table(self, position: ComplexityPosition, horizon: int, side: Side = Side.WHITE) -> bytes:
        """White's payoff by outcome, for a search of `position` that values things as `side`."""
        at_turn_limit = horizon >= position.turns_left
        table = []
        for white, black in product(range(3), repeat=2):
            own, other = (white, black) if side is Side.WHITE else (black, white)
            if bool(own) != bool(other):
                score = float(bool(own))
            elif at_turn_limit or (not own and position.game.mutual == "draw"):
                score = self.draw
            else:
                score = self.open + self.tank * (own - other)
            table.append(round(side.share(score) * WIN))
        return bytes(table)


PLAIN = Payoffs()
"""The game as certificates define it."""

MATERIAL = Payoffs(tank=0.15)

ROUGH = Payoffs(tank=0.05)
"""What stands in for the learned value."""

NOT_LOSING = Payoffs(draw=1.0, open=0.0)
"""Worth 1 only where a side can be sure of a draw or better."""
