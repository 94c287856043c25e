"""A caller's arguments, checked by the readers that check the command's flags."""

from __future__ import annotations

from typing import TypeVar

from .errors import BadInput, located
from .options import ValueType

T = TypeVar("T")


def checked(name: str, value: object, reader: ValueType[T]) -> T | None:
    """The argument `name` as `reader` reads its text, or None for None. Bad input if invalid."""
    if value is None:
        return None
    if isinstance(value, float) and value.is_integer():  # Such as nodes=1e6.
        value = int(value)
    with located(name):
        return reader.read(str(value))


def text(name: str, value: object) -> str:
    """Returns `value` if it is a str. Otherwise it is bad input, which names the argument."""
    if not isinstance(value, str):
        raise BadInput(f"{name} must be a str, not {type(value).__name__}")
    return value
