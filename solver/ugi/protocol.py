"""The lines that both ends of UGI must agree on: `position`, `go` and `info`."""

from __future__ import annotations

import math
import re

from solver.core.engine import Limit
from solver.core.game import Position, Side, Winner

PLAYERS = {Side.WHITE: "p1", Side.BLACK: "p2"}
PROVEN_CENTIPAWNS = 30_000
_LARGEST_ESTIMATE = 0.99999  # 2,000 centipawns

_BOUND = re.compile(r"\b(lower|upper)bound\b", re.IGNORECASE)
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


def write_score(score: float, winner: Winner | None, side: Side) -> str:
    """White's expected result as `side`'s centipawns, on the Elo curve."""
    if winner in (Winner.WHITE, Winner.BLACK):
        return f"score cp {PROVEN_CENTIPAWNS if winner is Winner.of(side) else -PROVEN_CENTIPAWNS}"
    share = min(max(side.share(score), 1 - _LARGEST_ESTIMATE), _LARGEST_ESTIMATE)
    return f"score cp {round(400 * math.log10(share / (1 - share)))}"


def read_score(info: str, side: Side) -> float | None:
    """White's expected result in an `info` line of a search for `side`. A bound is none."""
    if _BOUND.search(info):
        return None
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
