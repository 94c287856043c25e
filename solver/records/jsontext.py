"""JSON as it is pasted and saved, and values of it whose types cannot be trusted."""

from __future__ import annotations

import json
import re
from typing import Any

from solver.core.errors import BadInput

DEEPEST_NESTING = 100
_SNIFFED = 4096
_OPENING = re.compile(r'^[ \t]*"?(?:\{\s*(?:\\?["}]|\Z)|\[\s*(?:["\[\]{]|null|\Z))', re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"(?:\s|,|```)*")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


def find_json(text: str) -> int | None:
    """Where JSON starts, at the top of `text` or under a title."""
    first = len(text) - len(text.lstrip())
    opening = _OPENING.search(text[first : first + _SNIFFED])
    return first + opening.start() if opening else None


def read_values(text: str, start: int = 0) -> list[Any]:
    """The JSON values in `text`, which may hold several, one after another."""
    _check_nesting(text[start:])
    text = text.replace("\xa0", " ")  # A web page indents with these.
    decoder = json.JSONDecoder(strict=False)
    values = []
    while (start := _skip(text, start)) < len(text):
        try:
            value, start = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = "it is cut short" if error.pos >= len(text.rstrip()) else error.msg.lower()
            cause = cause.removesuffix(" starting at")
            raise BadInput(
                f"line {error.lineno}, column {error.colno}: the JSON is broken: {cause}"
            ) from None
        except RecursionError:
            raise _too_deep() from None
        except ValueError:
            raise BadInput("the JSON holds a number that is too long") from None
        values.append(value)
    return values


def _skip(text: str, start: int) -> int:
    between = _BETWEEN_VALUES.match(text, start)
    return between.end() if between else start


def _check_nesting(text: str) -> None:
    """Keeps only the brackets outside strings, then peels off one level of them at a time."""
    data = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(bytes.maketrans(b"{}", b"[]"), _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    if b"[" * (DEEPEST_NESTING + 1) in brackets:
        raise _too_deep()
    for _ in range(DEEPEST_NESTING):
        if b"[]" not in brackets:
            return
        brackets = brackets.replace(b"[]", b"")
    if b"[]" in brackets:
        raise _too_deep()


def _too_deep() -> BadInput:
    return BadInput(f"the JSON is nested deeper than the limit of {DEEPEST_NESTING} levels")


def fields(value: object) -> dict[str, Any]:
    """An object's fields by their names in lower case. Anything else has none."""
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
