"""What the text and the picture of an analysis both say of its figures."""

from __future__ import annotations

import math
from collections.abc import Sequence

from solver.core.engine import Candidate
from solver.core.game import Move, Side, Winner

_ROUGH_SHARE = 0.01  # Of the most visits.


def describe_margin(margin: float) -> str:
    if abs(margin) < 0.05:
        return "the largest groups are level"
    return f"{'White' if margin > 0 else 'Black'}'s largest group leads by {abs(margin):.1f}"


def rough_scores(candidates: Sequence[Candidate], side: Side) -> set[Move]:
    """The estimates with very few visits, and those that rank below a lower one for want of any."""
    rough, lowest = set(), math.inf
    most_visits = max((each.visits for each in candidates), default=0)
    for each in candidates:
        if each.score is not None and not each.winner:
            chance = round(side.share(each.score), 3)
            if chance > lowest or 0 < each.visits < _ROUGH_SHARE * most_visits:
                rough.add(each.move)
            else:
                lowest = chance
    return rough


def rough_margins(candidates: Sequence[Candidate], side: Side) -> set[Move]:
    """The proven turns whose margins are too little searched to rank them by."""
    rough, lowest = set(), dict[Winner, float]()
    for each in candidates:
        if each.winner and each.margin is not None:
            margin = round(each.margin if side is Side.WHITE else -each.margin, 1)
            if margin > lowest.get(each.winner, math.inf):
                rough.add(each.move)
            else:
                lowest[each.winner] = margin
    return rough
