"""The one result that a game's headers, closing words and last comment give together."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from solver.core.endings import Ending, hints_at_result, read_ending, side_named
from solver.core.errors import BadInput, quoted
from solver.core.game import Side
from solver.core.movelist import plain_text

from .header import Header, key_of

_ASIDE = re.compile(r"[({][^(){}]*[)}]")
_BY_THE_RULES = ("normal", "rules", "adjudication")


def stated_ending(
    results: Sequence[Header], comment: Header | None, names: Mapping[Side, str], notes: list[str]
) -> Ending:
    """The ending that the headers and last comment state. Bad input if two headers disagree."""
    ending, source = Ending(), None
    for header in results:
        if key_of(header.key) == "termination" and header.value.lower() in _BY_THE_RULES:
            continue
        if (said := _read_result_header(header, names)) is None:
            notes.append(header.message("is not understood as a result"))
            continue
        if source and said.winner and ending.winner is not said.winner:
            raise BadInput(header.message(f"contradicts {quoted(source.text)}"))
        source = header if said.winner else source
        ending = Ending(ending.cause or said.cause, ending.winner or said.winner)
    if comment is None:
        return ending
    # A comment after the last move may tell the result, or how it came about.
    said = read_ending(plain_text(comment.value), names)
    is_open = bool(results) and ending == Ending()
    if said and not is_open and len({ending.winner, said.winner} - {None}) < 2:
        return Ending(ending.cause or said.cause, ending.winner or said.winner)
    if (said and said.winner) or (not results and hints_at_result(comment.value)):
        notes.append(comment.message("is taken for a comment, not for the result"))
    return ending


def _read_result_header(header: Header, names: Mapping[Side, str]) -> Ending | None:
    key = key_of(header.key)
    text = _ASIDE.sub(_keep_if_about_result, header.value)
    if side := side_named(text):  # Also a letter, which is no word in a sentence.
        text = text if text in names.values() else side.value
    said = read_ending(text, names, as_value=key in ("result", "winner"))
    if key == "winner" and said and said.cause == "draw":
        return Ending(None, said.winner)
    if key in ("winner", "loser") and (said is None or said.cause):
        return read_ending(f"{key} {text}", names)
    return said


def _keep_if_about_result(remark: re.Match[str]) -> str:
    words = remark[0][1:-1]
    return f"({words})" if hints_at_result(words) or read_ending(words) else ""
