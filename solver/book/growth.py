"""Chooses where a book grows: along the lines on which a change of value would matter most."""

from __future__ import annotations

import heapq
import math
from collections.abc import Container, Iterator
from itertools import count, islice

from solver.games.catchup.book import Book, Page
from solver.games.catchup.rules import CatchupPosition
from solver.games.catchup.states import State, canonical

# A line's cost is the sum of these over its turns, and the cheapest line is followed first.
_PER_TURN = 1.0
_PER_POINT_LOST = 0.3  # For each point of win chance by which a turn falls short of the best.
_FOR_A_PERSONS_TURN = 1.0  # A popular turn loses at most this, less the log of its popularity.
_FIRST_TURN_AT_MOST = 2.0  # People try every first move.
_PER_POINT_DECIDED, _DECIDED_FROM = 0.3, 0.8
# Choosing goes through the whole book, so a larger one does it less often.
_SHARE_CHOSEN_AT_ONCE = 0.02


class Growth:
    """Hands out the pages to search, until the book has `size` and none is too narrow."""

    def __init__(self, book: Book, size: int) -> None:
        self._book, self._size = book, size
        self._in_progress: set[State] = set()
        self._turns_when_searched: dict[State, int] = {}

    @property
    def has_work(self) -> bool:
        return bool(self._next_pages())

    def tasks(self) -> Iterator[Page]:
        """It ends when all work is handed out, so ask again after more has been recorded."""
        while pages := self._next_pages():
            for page in pages:
                self._in_progress.add(key := canonical(self._book.game, page.position.state))
                self._turns_when_searched[key] = len(page.turns)
                yield page

    def record(self, page: Page) -> None:
        self._in_progress.remove(canonical(self._book.game, page.position.state))
        self._book.add(page)

    def _next_pages(self) -> list[Page]:
        pages = self._book.pages
        self._book.back_up()
        narrow = [
            page
            for key, page in pages.items()
            if is_too_narrow(page) and self._turns_when_searched.get(key) != len(page.turns)
        ]
        room = max(self._size - len(pages.keys() | self._in_progress), 0)
        wanted = min(room, 1 + int(_SHARE_CHOSEN_AT_ONCE * len(pages)))
        missing = islice(_missing_positions(self._book, self._in_progress), wanted)
        return narrow or [Page(position, ()) for position in missing]


def is_too_narrow(page: Page) -> bool:
    """Whether deeper searches have put all its turns below the last that its own search listed.
    The next on that list may then be the best, and without it the page's value is too low."""
    listed = [turn.searched.chance for turn in page.engine_turns]
    return max(turn.value.chance for turn in page.turns) < min(listed, default=0)


def _missing_positions(book: Book, in_progress: Container[State]) -> Iterator[CatchupPosition]:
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
