"""Search constants that a spec can set as `tune.NAME=value`, so that a match can vary them.

They are outside the public promise: their names, meanings and defaults change with the searches.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .errors import BadInput, quoted
from .options import Option

PREFIX = "tune."


@dataclass(frozen=True)
class Real:
    low: float
    high: float

    def read(self, text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            raise BadInput(f"{quoted(text)} is not a number") from None
        if not self.low <= value <= self.high:
            raise BadInput(f"{quoted(text)} is out of range; it must be {self}")
        return value

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


def parameter(name: str, default: float, low: float, high: float, help: str) -> Option[float]:
    """Declares a tunable constant. The search must be safe with any value in the range."""
    return Option(PREFIX + name, Real(low, high), default, help)


def tuned(parameters: Iterable[Option[float]], values: Mapping[str, Any]) -> dict[str, float]:
    """Each parameter's value by its bare name: a spec's, or else the default."""
    return {each.name.removeprefix(PREFIX): each.of(values) for each in parameters}
