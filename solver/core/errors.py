"""The two ways in which a job ends early, and helpers to word them.

A message names one of the caller's settings in backticks, as in "`time` and `clock` exclude each
other". That is the argument's name in Python, and the command line shows it as its flag.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MAX_QUOTE = 60


class BadInput(ValueError):
    """The user's input is wrong. The message is one line that names the cause and the place."""


class Failure(RuntimeError):
    """The input was fine, but the job could not be done."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as "turn 7", in front of any bad input raised inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None


def quoted(text: str) -> str:
    """A user's text, made short and safe for a one-line message."""
    return repr(text if len(text) <= _MAX_QUOTE else text[:_MAX_QUOTE] + "...")


def unknown(what: str, name: str, known: Iterable[str]) -> BadInput:
    """The error for a name that is not in `known`. It offers the nearest one, or else all."""
    from difflib import get_close_matches

    names = list(known)
    if nearest := get_close_matches(name[:_MAX_QUOTE].lower(), names, n=1):
        advice = f"did you mean {nearest[0]}?"
    else:
        advice = f"choose from {', '.join(names)}" if names else "there are none"
    return BadInput(f"unknown {what} {quoted(name)}; {advice}")
