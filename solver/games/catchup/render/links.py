"""Groups on a Catchup board, and how many stones it takes to join them."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterable, Mapping

from solver.core.game import Side

from ..rules import CatchupPosition

Group = frozenset[str]


def stones(position: CatchupPosition, side: Side) -> Group:
    return frozenset(position.game.cells.names(position.stones_of(side)))


def regions(cells: Iterable[str], neighbours: Mapping[str, list[str]]) -> list[Group]:
    """The connected parts of `cells`, largest first."""
    found: list[Group] = []
    for cell in sorted(cells):
        touched = [part for part in found if not part.isdisjoint(neighbours[cell])]
        found = [part for part in found if part not in touched] + [Group([cell]).union(*touched)]
    return sorted(found, key=len, reverse=True)


def groups(position: CatchupPosition, side: Side) -> list[Group]:
    return regions(stones(position, side), position.game.cells.neighbours)


def distances(
    start: Collection[str],
    neighbours: Mapping[str, list[str]],
    free: Collection[str] = (),
    closed: Collection[str] = (),
) -> dict[str, int]:
    """For each cell that can be reached, the fewest cells on the way that are not `free`."""
    reached, queue = dict.fromkeys(start, 0), deque(start)
    while queue:
        cell = queue.popleft()
        for other in neighbours[cell]:
            cost = reached[cell] + (other not in free)
            if other not in closed and cost < reached.get(other, math.inf):
                reached[other] = cost
                queue.append(other)
    return reached


def stones_to_join(position: CatchupPosition, side: Side, first: Group, second: Group) -> float:
    """0 if they are one group, and infinite if the opponent has parted them for good."""
    own, theirs = stones(position, side), stones(position, side.other)
    return distances(first, position.game.cells.neighbours, own, theirs).get(min(second), math.inf)
