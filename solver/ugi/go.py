"""Reading `go`. No word in it may cost a game, so an odd one is reported and passed over."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from solver.core.clock import Clock
from solver.core.engine import Limit
from solver.core.errors import quoted
from solver.core.game import Side
from solver.core.kinds import NODE_COUNT

from .protocol import PLAYERS

_MIN_TIME = 0.001
_MAX_MILLISECONDS = 10**12
_RANGES = {
    "movetime": (1, _MAX_MILLISECONDS),
    "nodes": (1, NODE_COUNT.high),
    "depth": (1, 10**6),
    "movestogo": (0, 10**6),
    # Some runners let a clock go below zero.
    **{name + what: (0, _MAX_MILLISECONDS) for name in ("p1", "p2") for what in ("time", "inc")},
}
_UCI_NAMES = {"wtime": "p1time", "btime": "p2time", "winc": "p1inc", "binc": "p2inc"}
_KEYWORDS = {"infinite", "player", "searchmoves", "ponder", "mate", *_RANGES, *_UCI_NAMES}
_SIDES = {name: side for side, name in PLAYERS.items()} | {side.value: side for side in Side}
_NUMBER = re.compile(r"[+-]?[0-9]+(_[0-9]+)*(\.[0-9]*)?(e[+-]?[0-9]+)?")


@dataclass(frozen=True)
class Go:
    side: Side | None
    limit: Limit
    infinite: bool
    moves: tuple[str, ...] = ()
    """The words after `searchmoves`."""
    ignored: tuple[str, ...] = ()


def read_go(words: Sequence[str]) -> Go:
    """The request in the words after `go`. A number out of range counts as the nearest in range."""
    side, infinite = None, False
    numbers: dict[str, int] = {}
    moves: list[str] = []
    ignored: list[str] = []
    for keyword, values in _split_at_keywords(words):
        name, first = _UCI_NAMES.get(keyword, keyword), values[0].lower() if values else ""
        if name == "searchmoves":
            moves += values
            continue
        if name == "infinite":
            infinite, odd = True, values
        elif name == "player" and first in _SIDES:
            side, odd = _SIDES[first], values[1:]
        elif name in _RANGES and _NUMBER.fullmatch(first):
            low, high = _RANGES[name]
            numbers[name], odd = int(min(max(float(first), low), high)), values[1:]
        else:
            odd = [keyword, *values]
        if text := " ".join(odd).strip():
            ignored.append(quoted(text))
    time = numbers["movetime"] / 1000 if "movetime" in numbers else None
    limit = Limit(time, numbers.get("nodes"), numbers.get("depth"), _read_clocks(numbers))
    return Go(side, limit, infinite, tuple(moves), tuple(ignored))


def _split_at_keywords(words: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each keyword, with the words up to the next."""
    clauses: list[tuple[str, list[str]]] = [("", [])]
    for word in words:
        if word.lower() in _KEYWORDS:
            clauses.append((word.lower(), []))
        else:
            clauses[-1][1].append(word)
    return clauses


def _read_clocks(numbers: dict[str, int]) -> dict[Side, Clock] | None:
    either = numbers.get("p1time", numbers.get("p2time"))
    if either is None:
        return None
    return {
        side: Clock(numbers.get(f"{name}time", either) / 1000, numbers.get(f"{name}inc", 0) / 1000)
        for side, name in PLAYERS.items()
    }


def shortened(limit: Limit, overhead: float, spent: float) -> Limit:
    """`limit` less the seconds already `spent`, and less an `overhead` of up to half of it."""

    def less(seconds: float) -> float:
        return max(seconds - min(overhead, seconds / 2) - spent, _MIN_TIME)

    clocks = limit.clocks and {
        side: replace(clock, remaining=less(clock.remaining))
        for side, clock in limit.clocks.items()
    }
    return replace(limit, time=limit.time and less(limit.time), clocks=clocks)
