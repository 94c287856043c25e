"""JSON that this program stored, with a format version, checked against its type."""

from __future__ import annotations

import json
from typing import TypeVar

import msgspec

from solver.core.errors import BadInput

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


def parse_stored(text: str, kind: type[T], newest_format: int) -> T:
    try:
        # Unlike msgspec's parser, this one names the line, and reads paths that are not UTF-8.
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(f"line {error.lineno}: it is not JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise BadInput("a number in it is too large, or it is nested too deeply") from None
    try:
        if (version := msgspec.convert(data, _Versioned).format) > newest_format:
            raise BadInput(f"it is from a later release (format {version}); upgrade")
        return msgspec.convert(data, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        # In a message, backticks would mark a setting of the caller's.
        cause = str(error).replace("`", "'")
        raise BadInput(f"a field is missing or has the wrong type or value: {cause}") from None
