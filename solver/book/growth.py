"""Chooses where a book grows: along the lines on which a change of value would matter most."""

from __future__ import annotations

import heapq
import math
from collections.abc import Container, Iterator
from itertools import count

from solver.games.catchup.book import Book, Page
from solver.games.catchup.rules import CatchupPosition
from solver.games.catchup.states import State, canonical

# A line's cost is the sum of these over its turns, and the cheapest line is followed first.
_PER_TURN = 1.0
_PER_POINT_LOST = 0.3  # For each point of win chance by which a turn falls short of the best.
_FOR_A_PERSONS_TURN = 1.0  # A popular turn loses at most this, less the log of its popularity.
_FIRST_TURN_AT_MOST = 2.0  # People try every first move.
_PER_POINT_DECIDED, _DECIDED_FROM = 0.3, 0.8


def is_too_narrow(page: Page) -> bool:
    """Whether deeper searches have put all its turns below the last that its own search listed.
    The next on that list may then be the best, and without it the page's value is too low."""
    listed = [turn.searched.chance for turn in page.turns if not turn.popularity]
    return max(turn.value.chance for turn in page.turns) < min(listed, default=0)


def missing_positions(book: Book, in_progress: Container[State]) -> Iterator[CatchupPosition]:
    """The open positions just outside the book, cheapest first, by Dijkstra's method."""
    game, order, seen = book.game, count(), set()
    queue = [(0.0, next(order), game.start())]
    while queue:
        cost, _, position = heapq.heappop(queue)
        if (key := canonical(game, position.state)) in seen or not position.movers:
            continue
        seen.add(key)
        if not (turns := book.turns(position.state)) and key not in in_progress:
            yield position
        for turn in turns:
            detour = 100 * _PER_POINT_LOST * (turns[0].value.chance - turn.value.chance)
            if turn.popularity:
                detour = min(detour, _FOR_A_PERSONS_TURN - math.log(turn.popularity))
            if not position.history:
                detour = min(detour, _FIRST_TURN_AT_MOST)
            decided = max(turn.value.chance, 1 - turn.value.chance) - _DECIDED_FROM
            step = _PER_TURN + detour + 100 * _PER_POINT_DECIDED * max(decided, 0)
            later = position.after({position.layout.side: game.cells.write(turn.stones)})
            heapq.heappush(queue, (cost + step, next(order), later))
