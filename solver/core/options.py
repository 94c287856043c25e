"""Options of games and engines. One declaration feeds the parser, `solver list` and UGI."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from .errors import BadInput, located, quoted, unknown

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_SECONDS_PER_UNIT = {"": 1.0, "ms": 0.001, "s": 1.0, "m": 60.0, "min": 60.0, "h": 3600.0}


class ValueType(Protocol[T_co]):
    """What an option accepts. Its `str` describes that to a user."""

    def read(self, text: str) -> T_co: ...


@dataclass(frozen=True)
class Integer:
    low: int
    high: int

    def read(self, text: str) -> int:
        match = re.fullmatch(r"([+-]?[0-9][0-9_]{0,30})(?:e([0-9]{1,2}))?", text.strip().lower())
        if not match:
            raise BadInput(f"{quoted(text)} is not a whole number")
        value: int = int(match[1].replace("_", "")) * 10 ** int(match[2] or 0)
        if not self.low <= value <= self.high:
            raise BadInput(f"{text.strip()} is out of range; it must be {self}")
        return value

    def __str__(self) -> str:
        return f"{self.low:,} to {self.high:,}"


@dataclass(frozen=True)
class Choice:
    values: tuple[str, ...]

    def read(self, text: str) -> str:
        value = text.strip().lower()
        if value not in self.values:
            raise unknown("value", text, self.values)
        return value

    def __str__(self) -> str:
        return "|".join(self.values)


@dataclass(frozen=True)
class Duration:
    """Seconds, or a number with a unit."""

    allow_zero: bool = False
    allow_infinite: bool = False

    def read(self, text: str) -> float:
        word = text.strip().lower()
        match = re.fullmatch(
            r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?) *([a-z]*)", word
        )
        if word in ("inf", "infinite", "infinity"):
            seconds = math.inf
        elif match and match[2] in _SECONDS_PER_UNIT:
            seconds = float(match[1]) * _SECONDS_PER_UNIT[match[2]]
        else:
            raise BadInput(f"{quoted(text)} is not a time; write it like 0.5, 200ms or 2m")
        if seconds < 0 or (seconds == 0 and not self.allow_zero):
            bound = "0 or more" if self.allow_zero else "above 0"
            raise BadInput(f"a time must be {bound}, not {quoted(text)}")
        if math.isinf(seconds) and not self.allow_infinite:
            raise BadInput(f"this time must be finite, not {quoted(text)}")
        return seconds

    def __str__(self) -> str:
        return "time"


@dataclass(frozen=True)
class Text:
    label: str = "text"

    def read(self, text: str) -> str:
        if not text.strip():
            raise BadInput("the value is empty")
        return text

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Option(Generic[T]):
    """A key of a spec. A name that ends in a dot, like `option.`, takes any ending."""

    name: str
    type: ValueType[T]
    default: T
    help: str

    def of(self, values: Mapping[str, Any]) -> T:
        """This option's value among those that `read_options` gave."""
        value: T = values.get(self.name, self.default)
        return value


def read_options(options: Iterable[Option[Any]], texts: Mapping[str, str]) -> dict[str, Any]:
    """The typed values of the keys in `texts`. Keys that were left out stay out."""
    declared = {option.name: option for option in options}
    values = {}
    for key, text in texts.items():
        family, dot, _ = key.partition(".")
        if (option := declared.get(key.lower()) or declared.get(family + dot)) is None:
            raise unknown("option", key, declared)
        with located(key):
            values[key if option.name.endswith(".") else option.name] = option.type.read(text)
    return values
