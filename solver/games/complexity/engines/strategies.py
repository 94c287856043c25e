"""What the engines share: a search's limits, and from odds and scores to an analysis."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeAlias

from solver.core.engine import Candidate, Control, Engine, Focus, Limit
from solver.core.game import Move, Position, Side

from ..notation import Slot, write_slot
from ..rules import ComplexityPosition

Strategy: TypeAlias = Mapping[Slot, float]

SIDES = tuple(Side)
"""A side's index here is its number in the C code."""

_NO_NODE_LIMIT = 2**63


@dataclass
class SearchContext:
    """What one search may spend, counted from now."""

    control: Control
    seconds: float
    nodes: int | None
    started: float = field(default_factory=time.perf_counter)

    def __post_init__(self) -> None:
        self._earlier_nodes = self.control.nodes  # A control may have served other searches.

    @staticmethod
    def of(position: Position, side: Side, limit: Limit, control: Control) -> SearchContext:
        return SearchContext(control, limit.seconds(position, side), limit.nodes)

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    @property
    def seconds_left(self) -> float:
        return self.seconds - self.elapsed

    @property
    def nodes_used(self) -> int:
        return self.control.nodes - self._earlier_nodes

    @property
    def nodes_left(self) -> int:
        return max((self.nodes or _NO_NODE_LIMIT) - self.nodes_used, 0)

    @property
    def spent(self) -> bool:
        return self.control.stopped or self.seconds_left <= 0 or not self.nodes_left

    @property
    def cause_of_end(self) -> str:
        if self.control.stopped:
            return "The search was stopped"
        return "Time ran out" if self.nodes_left else "The node limit was reached"


class SamplingEngine(Engine):
    """Each side draws from a stream of its own, so one's choice says nothing of the other's."""

    def __init__(self) -> None:
        self.new_game(0)

    def new_game(self, seed: int) -> None:
        self._random = {side: Random(f"{seed} {side.value}") for side in Side}

    def _sample(self, strategy: Strategy, side: Side) -> Move:
        return write_slot(self._draw(strategy, side))

    def _draw(self, strategy: Strategy, side: Side) -> Slot:
        (slot,) = self._random[side].choices(list(strategy), list(strategy.values()))
        return slot


def likeliest(strategy: Strategy) -> Slot:
    return max(strategy, key=strategy.__getitem__)


def named(strategies: Sequence[Strategy]) -> dict[Side, dict[Move, float]]:
    """Both sides' strategies by move, the likeliest first."""
    return {
        side: {write_slot(slot): odds for slot, odds in sorted(strategy.items(), key=_likelier)}
        for side, strategy in zip(Side, strategies, strict=True)
    }


def _likelier(entry: tuple[Slot, float]) -> tuple[float, Slot]:
    return -entry[1], entry[0]


def listed_slots(position: ComplexityPosition, side: Side, focus: Focus) -> list[Slot]:
    return [position.slot(side, turn[side]) for turn in focus.turns if side in turn]


def ranked(
    position: ComplexityPosition,
    side: Side,
    scores: Mapping[Slot, float],
    strategy: Strategy,
    focus: Focus,
) -> tuple[Candidate, ...]:
    """The candidates that `focus` asks for, best first. `scores` are White's."""
    order = sorted(scores, key=lambda slot: (-side.share(scores[slot]), -strategy.get(slot, 0)))
    listed = listed_slots(position, side, focus)
    top = math.inf if focus.top is None else focus.top
    return tuple(
        Candidate(write_slot(slot), scores[slot], probability=strategy.get(slot, 0.0))
        for rank, slot in enumerate(order)
        if rank < top or slot in listed
    )
