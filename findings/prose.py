"""Figures as Markdown."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from solver.stats.samples import SampleEstimate

T = TypeVar("T")


@dataclass(frozen=True)
class Section:
    title: str
    question: str
    answer: str
    """The verdict in a line, for the top of the page."""
    blocks: Sequence[str]


def by_sign(sign: int, above: T, below: T, unclear: T) -> T:
    return above if sign > 0 else below if sign < 0 else unclear


def common_sign(signs: Iterable[int]) -> int:
    """0 unless all the measurements agree."""
    first, *others = set(signs)
    return 0 if others else first


def number(estimate: SampleEstimate, form: str = ".1f", sized: bool = True) -> str:
    """The value, and then its interval and, unless a table's column gives it, the sample size."""
    if math.isnan(estimate.value):
        return "no data"
    value, low, high = (
        format(each, form).replace("-", "−")
        for each in (estimate.value, estimate.low, estimate.high)
    )
    if estimate.proven:
        return f"{value} (proven)"
    size = f"; {estimate.n:,} games" if sized else ""
    return f"{value} ({low} to {high}{size})"


def percent(estimate: SampleEstimate, sized: bool = True) -> str:
    return number(estimate, ".1%", sized)


def points(estimate: SampleEstimate, sized: bool = True) -> str:
    """A difference of two shares, in percentage points."""
    return number(estimate, "+.1%", sized).replace("%", " points", 1).replace("%", "")


def elo(estimate: SampleEstimate, sized: bool = True) -> str:
    return number(estimate, "+.0f", sized)


def code(text: str) -> str:
    return f"`{text}`"


def listed(items: Iterable[str], none: str = "none") -> str:
    *others, last = list(items) or [none]
    return f"{', '.join(others)} and {last}" if others else last


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
