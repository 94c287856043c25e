"""Orders, moves and lists, as text and as the numbers that the C code uses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TypeAlias

from solver.core.errors import BadInput, located, quoted
from solver.core.game import Move, Side

WAYS = "UDLR"
ORDERS = tuple(tank + way for tank in "12" for way in WAYS)

Lists: TypeAlias = tuple[bytes, bytes]
"""White's orders and Black's, each order as its index in `ORDERS`."""

Slot: TypeAlias = int
"""A move as a number: 8 * its place, counted from 0, + its order."""

_POSITION = re.compile(r"(?:-|[0-9] ?[a-z]\b|[12][udlr])[^@]*/[^@]*|[12][udlr](?:, ?[12][udlr])*")
_ORDER_WORD = re.compile(r"[0-9]\s*[A-Z](?![A-Z])|[^\s,;]+")


def looks_like_position(text: str) -> bool:
    return _POSITION.fullmatch(" ".join(text.lower().split())) is not None


def read_order(text: str) -> int:
    name = "".join(text.upper().split())
    if name not in ORDERS:
        raise BadInput(
            f"unknown order {quoted(text.strip())}; "
            "an order is a tank (1 or 2) and a direction (U, D, L or R), like 2L"
        )
    return ORDERS.index(name)


def read_lists(text: str) -> Lists:
    if text.count("/") != 1:
        raise BadInput(
            f"{quoted(text)} is not a position; "
            "write White's orders, one slash and Black's, like 1U,2R/1D,1L"
        )
    white, black = map(_read_list, Side, text.split("/"))
    if len(white) != len(black):
        raise BadInput(
            f"the lists must be of equal length, but White's has {len(white)} "
            f"and Black's {len(black)}"
        )
    return white, black


def _read_list(side: Side, text: str) -> bytes:
    if text.strip() == "-":
        return b""
    with located(f"{side.label}'s list"):
        return bytes(map(read_order, _ORDER_WORD.findall(text.upper())))


def write_lists(lists: Lists) -> str:
    return "/".join(",".join(ORDERS[order] for order in orders) or "-" for orders in lists)


def read_slot(text: str, orders: bytes, closed: int) -> Slot:
    """The insertion into `orders` that `text` names, at the lowest open place that gives its list.

    The first `closed` places are outside the window.
    """
    match = re.fullmatch(r"([^@]*)@\s*(-?[0-9]{1,9})\s*", text)
    if not match:
        raise BadInput(f"{quoted(text)} is not a move; write an order and its place, like 1U@2")
    order, place = read_order(match[1]), int(match[2]) - 1
    in_list = 0 <= place <= len(orders)
    if not in_list or any(each != order for each in orders[place:closed]):
        cause = "closed by the window" if in_list else "out of range"
        allowed = write_places(closed + 1, len(orders) + 1)
        raise BadInput(f"the place in {quoted(text.strip())} is {cause}; it must be {allowed}")
    while place > closed and orders[place - 1] == order:
        place -= 1
    return len(ORDERS) * max(place, closed) + order


def write_places(first: int, last: int) -> str:
    return f"from {first} to {last}" if first < last else str(last)


def write_slot(slot: Slot) -> Move:
    place, order = divmod(slot, len(ORDERS))
    return Move(f"{ORDERS[order]}@{place + 1}")


def distinct_slots(orders: bytes, closed: int) -> Iterator[Slot]:
    for place in range(closed, len(orders) + 1):
        for order in range(len(ORDERS)):
            if place == closed or orders[place - 1] != order:
                yield len(ORDERS) * place + order


def inserted(orders: bytes, slot: Slot) -> bytes:
    """The list of orders after the move `slot` has put its order in."""
    place, order = divmod(slot, len(ORDERS))
    return orders[:place] + bytes([order]) + orders[place:]
