"""What the engines share: a search's limits, and from odds and scores to an analysis."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeAlias, TypeVar

from solver.core.engine import Analysis, Candidate, Control, Engine, Focus, Limit
from solver.core.game import Move, Position, Side

from ..notation import Slot, write_slot
from ..rules import ComplexityPosition, complexity_position

T = TypeVar("T")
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

    @staticmethod
    def unlimited() -> SearchContext:
        return SearchContext(Control(), math.inf, None)

    def part(self, share: float, seconds: float | None = None) -> SearchContext:
        """A `share` of what is left, and at most `seconds`."""
        nodes = None if self.nodes is None else int(share * self.nodes_left)
        return SearchContext(
            self.control, min(share * self.seconds_left, seconds or math.inf), nodes
        )

    @property
    def is_limited(self) -> bool:
        return self.nodes is not None or math.isfinite(self.seconds)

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
        return _NO_NODE_LIMIT if self.nodes is None else max(self.nodes - self.nodes_used, 0)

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
        return drawn(strategy, self._random[side])


def drawn(strategy: Strategy, random: Random) -> Slot:
    (slot,) = random.choices(list(strategy), list(strategy.values()))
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


def only_for(side: Side, value: T, nothing: T) -> list[T]:
    return [value if each is side else nothing for each in Side]


def best_first(side: Side, scores: Mapping[Slot, float], strategy: Strategy) -> list[Slot]:
    return sorted(scores, key=lambda slot: (-side.share(scores[slot]), -strategy.get(slot, 0)))


def with_moves(
    analysis: Analysis,
    focus: Focus,
    strategies: Sequence[Strategy],
    scores: Sequence[Mapping[Slot, float]],
    estimates: Sequence[Mapping[Slot, float]] = ({}, {}),
    by_estimate: bool = False,
) -> Analysis:
    """Adds the strategies, and the candidates that `focus` asks for. Figures are White's."""
    position, candidates, mixes = complexity_position(analysis.position), {}, {}
    top = math.inf if focus.top is None else focus.top
    for side, odds, scored, estimated in zip(Side, strategies, scores, estimates, strict=True):
        listed = listed_slots(position, side, focus)
        order = best_first(side, estimated if by_estimate else scored, odds)
        asked = [slot for rank, slot in enumerate(order) if rank < top or slot in listed]
        played = [slot for slot, _ in sorted(odds.items(), key=_likelier)]
        candidates[side], mixes[side] = (
            tuple(
                Candidate(
                    write_slot(slot),
                    scored.get(slot),
                    probability=odds.get(slot, 0.0),
                    estimate=estimated.get(slot),
                    asked=slot in listed,
                )
                for slot in slots
            )
            for slots in (asked, played)
        )
    return replace(analysis, candidates=candidates, strategies=named(strategies), mixes=mixes)
