"""The lines that both ends of UGI must agree on: `position`, `go` and `info`."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from solver.core.clock import Clock
from solver.core.engine import Limit
from solver.core.errors import BadInput, located, unknown
from solver.core.game import Position, Side, Winner
from solver.core.kinds import NODE_COUNT
from solver.core.options import Choice, Integer

PLAYERS = {Side.WHITE: "p1", Side.BLACK: "p2"}
PROVEN_CENTIPAWNS = 30_000
_LARGEST_ESTIMATE = 0.99999  # 2,000 centipawns

_MILLISECONDS = Integer(-(10**12), 10**12)  # Some runners let a clock go below zero.
_GO_NUMBERS = {
    "movetime": _MILLISECONDS,
    "nodes": NODE_COUNT,
    "depth": Integer(1, 10**6),
    "movestogo": Integer(0, 10**6),
    **{player + what: _MILLISECONDS for what in ("time", "inc") for player in PLAYERS.values()},
}
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([+-]?[0-9]{1,9})\b")
_WDL = re.compile(r"\swdl\s+([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})\b")
_NODES = re.compile(r"\snodes\s+([0-9]{1,15})\b")


def write_position(position: Position) -> str:
    origin = "startpos" if position.origin is None else f"fen {position.origin}"
    moves = ["moves", *position.history] if position.history else []
    return " ".join(["position", origin, *moves])


def write_go(position: Position, side: Side, limit: Limit) -> str:
    words = []
    if limit.clocks is not None:
        clocks = [(PLAYERS[owner], limit.clocks[owner]) for owner in Side]
        words += [f"{name}time {max(int(clock.remaining * 1000), 1)}" for name, clock in clocks]
        words += [f"{name}inc {round(clock.increment * 1000)}" for name, clock in clocks]
    if limit.time is not None and limit.time < math.inf:
        words.append(f"movetime {max(round(limit.time * 1000), 1)}")
    if limit.nodes is not None:
        words.append(f"nodes {limit.nodes}")
    if limit.depth is not None:
        words.append(f"depth {limit.depth}")
    player = [f"player {PLAYERS[side]}"] if len(position.movers) > 1 else []
    return " ".join(["go", *player, *(words or ["infinite"])])


@dataclass(frozen=True)
class Go:
    side: Side | None
    limit: Limit
    infinite: bool


def read_go(words: Sequence[str]) -> Go:
    """The request in the words after `go`."""
    side, infinite = None, False
    numbers: dict[str, int] = {}
    rest = map(str.lower, words)
    for word in rest:
        if word == "infinite":
            infinite = True
            continue
        if word != "player" and word not in _GO_NUMBERS:
            raise unknown("word", word, ["player", "infinite", *_GO_NUMBERS])
        with located(word):
            if (value := next(rest, None)) is None:
                raise BadInput("its value is missing")
            if word == "player":
                side = Side.WHITE if Choice(("p1", "p2")).read(value) == "p1" else Side.BLACK
            else:
                numbers[word] = _GO_NUMBERS[word].read(value)
    time = max(numbers["movetime"], 1) / 1000 if "movetime" in numbers else None
    limit = Limit(time, numbers.get("nodes"), numbers.get("depth"), _clocks(numbers))
    return Go(side, limit, infinite)


def _clocks(numbers: dict[str, int]) -> dict[Side, Clock] | None:
    either = numbers.get("p1time", numbers.get("p2time"))
    if either is None:
        return None
    return {
        side: Clock(
            max(numbers.get(f"{player}time", either), 0) / 1000,
            max(numbers.get(f"{player}inc", 0), 0) / 1000,
        )
        for side, player in PLAYERS.items()
    }


def write_score(score: float, winner: Winner | None, side: Side) -> str:
    """White's expected result as `side`'s centipawns, on the Elo curve."""
    if winner in (Winner.WHITE, Winner.BLACK):
        return f"score cp {PROVEN_CENTIPAWNS if winner is Winner.of(side) else -PROVEN_CENTIPAWNS}"
    share = min(max(side.share(score), 1 - _LARGEST_ESTIMATE), _LARGEST_ESTIMATE)
    return f"score cp {round(400 * math.log10(share / (1 - share)))}"


def read_score(info: str, side: Side) -> float | None:
    """White's expected result in an `info` line of a search for `side`."""
    if wdl := _WDL.search(info):
        wins, draws, losses = map(int, wdl.groups())
        if total := wins + draws + losses:
            return side.share((wins + draws / 2) / total)
    if not (score := _SCORE.search(info)):
        return None
    value = int(score[2])
    if score[1] == "mate":
        return side.share(float(value > 0))
    return side.share((1 + math.tanh(value * math.log(10) / 800)) / 2)


def read_nodes(info: str) -> int | None:
    return int(match[1]) if (match := _NODES.search(info)) else None
