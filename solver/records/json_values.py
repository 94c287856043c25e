"""JSON as it is pasted and saved, and values of it whose types cannot be trusted."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from solver.core.errors import BadInput

_SNIFFED = 4096
_OPENING = re.compile(
    r'^[ \t]*"?(?:\{\s*(?:\\?"[^"\n]*"\s*:|\}\s*\Z|"?[^"}\s]*"?\s*\Z)|\[\s*(?:["\[\]{]|null|\Z))',
    re.MULTILINE,
)
_NEXT_VALUE = re.compile(r"[\s,`]*(?=[^\s,`])")


def find_json(text: str) -> int | None:
    """Where JSON starts, at the top of `text` or under a title."""
    first = space.end() if (space := re.match(r"\s*", text)) else 0
    opening = _OPENING.search(text[first : first + _SNIFFED])
    return first + opening.start() if opening else None


def read_values(text: str, start: int, convert: Callable[[dict[str, Any]], Any]) -> list[Any]:
    """The JSON values in `text`, one after another. Each object goes through `convert`."""
    text = text.replace("\xa0", " ")  # A web page indents with these.
    decoder = json.JSONDecoder(strict=False, object_hook=convert)
    values = []
    while found := _NEXT_VALUE.match(text, start):
        try:
            value, start = decoder.raw_decode(text, found.end())
        except json.JSONDecodeError as error:
            cause = "it is cut short" if error.pos >= len(text.rstrip()) else error.msg.lower()
            cause = cause.removesuffix(" starting at")
            raise BadInput(
                f"line {error.lineno}, column {error.colno}: the JSON is broken: {cause}"
            ) from None
        except RecursionError:
            raise BadInput("the JSON is nested too deeply") from None
        except BadInput:
            raise
        except ValueError:
            raise BadInput("the JSON holds a number that is too long") from None
        values.append(value)
    return values


def fields(value: object) -> dict[str, Any]:
    """An object's fields by their names in lower case. Anything else has none."""
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
