"""Groups on a Catchup board, and how many stones it takes to join them."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterable, Mapping

from solver.core.game import Side

from ..rules import Catchup, CatchupPosition

Group = frozenset[str]


def stones(position: CatchupPosition, side: Side) -> Group:
    return frozenset(position.game.cells.names(position.stones_of(side)))


def regions(names: Iterable[str], game: Catchup) -> list[Group]:
    """The connected parts of a set of cells, largest first."""
    cells = sum(game.cells.bit[name] for name in set(names))
    return [Group(game.cells.names(part)) for part in game.board.groups(cells)]


def groups(position: CatchupPosition, side: Side) -> list[Group]:
    return regions(stones(position, side), position.game)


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
