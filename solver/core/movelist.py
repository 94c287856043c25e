"""Move lists as people type them: any case, on many lines, numbered or not."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Generic, TypeVar

from .endings import Ending, read_ending
from .errors import BadInput, located, quoted
from .game import Position, Side

_SPACE_INSIDE_A_TURN = re.compile(r" ?([,/@]) ?")
_MOVE_NUMBER = re.compile(r"\(?([0-9]{1,6})(?:(\.\.\.)|\.?[.):]|\Z)(.*)")
_OTHER_PUNCTUATION = str.maketrans(
    "\u060c\u3001\u061b\u2044\u2013\u2014\u2212\u201c\u201d", ',,;/---""'
)
_UP_TO_LAST_MOVE = re.compile(r"(?:.*(?:\b[a-m]|@ ?)[0-9]+\b[!?.]*)?[\s;]*", re.I | re.DOTALL)
_LEADING_NUMBER = re.compile(r"\A[0-9]+(?:[.)]+|:?\s+(?![-:]))\s*(?=\D|[01]-)")

T = TypeVar("T")


@dataclass(slots=True)
class Numbered(Generic[T]):
    """The turns that follow one move number."""

    number: int | None
    turns: list[T] = field(default_factory=list)


def plain_text(text: str) -> str:
    """`text` with the digits and punctuation of other keyboards in ASCII, and nothing invisible."""
    if text.isascii():
        return text
    return "".join(
        str(unicodedata.decimal(character, character))
        for character in unicodedata.normalize("NFKC", text).translate(_OTHER_PUNCTUATION)
        if unicodedata.category(character) != "Cf"
    )


def split_ending(text: str) -> tuple[str, Ending]:
    """A move list without its closing words, such as `resign` or `0-1`, and what they say."""
    moves = _UP_TO_LAST_MOVE.match(text)
    end = moves.end() if moves else 0
    ending = read_ending(without_number(text[end:]))
    return (text, Ending()) if ending is None else (text[:end], ending)


def without_number(text: str) -> str:
    """`text` without a leading move number, which a result may have as if it were a move."""
    return _LEADING_NUMBER.sub("", text)


def play_moves(position: Position, text: str) -> Position:
    """The position after the move list `text`."""
    for turn in split_turns(split_ending(plain_text(text))[0], position):
        position = play_turn(position, turn)
    return position


def play_turn(position: Position, turn: str) -> Position:
    with located(f"turn {len(position.history) + 1}"):
        return position.after(position.read_turn(turn))


def split_turns(text: str, start: Position) -> list[str]:
    """The turns of a list played from `start`, without their numbers. They may yet be illegal."""
    groups = [Numbered[str](None)]
    spaced = " ".join(text.replace(";", " ").split())
    for word in _SPACE_INSIDE_A_TURN.sub(r"\1", spaced).split():
        if numbered := _MOVE_NUMBER.fullmatch(word):
            number, resumes_round, word = int(numbered[1]), numbered[2], numbered[3]
            if not (resumes_round and number == groups[-1].number):
                groups.append(Numbered(number))
        if word := word.strip(".").rstrip("!?"):
            groups[-1].turns.append(word)
    if len(groups) > 1:
        groups = in_numbered_order(groups)
        if misfit := misnumbered(groups, start):
            raise BadInput(misfit[1])
    elif ";" in text:
        _check_semicolons(text, start)
    return [turn for group in groups for turn in group.turns]


def in_numbered_order(groups: list[Numbered[T]]) -> list[Numbered[T]]:
    """The groups sorted by number, unless that shows a gap. A table may list them otherwise."""
    if not groups[0].turns:
        groups = groups[1:]
    ordered = sorted(groups, key=lambda group: group.number or 0)
    first = ordered[0].number or 0
    gapless = [group.number for group in ordered] == list(range(first, first + len(groups)))
    return ordered if gapless else groups


def _check_semicolons(text: str, start: Position) -> None:
    """Refuses a space inside a turn where semicolons part the turns: it is a slip for a comma."""
    parts = [" ".join(part.split()) for part in re.split("[;\n]", text) if part.strip()]
    parts = [_SPACE_INSIDE_A_TURN.sub(r"\1", part) for part in parts]
    for index, part in enumerate(parts):
        if " " in part and " " not in parts[0]:
            raise BadInput(
                f"turn {len(start.history) + index + 1}: {quoted(part)} stands between semicolons "
                "as one turn; write each turn as one word, with commas"
            )


def misnumbered(groups: list[Numbered[T]], start: Position) -> tuple[int, str] | None:
    """The first group whose number is wrong, and a message.

    Numbers count turns or rounds. Anything else hides a slip, such as a space for a comma.
    """
    misfits = [_first_misfit(groups, start, 1, 1, 1)]
    if len(start.movers) == 1:
        # Two turns to a number: it counts rounds, or only White's turns carry theirs.
        opening = {2 - (start.movers == (Side.BLACK,)), 2 if start.origin else 0} - {0}
        misfits += [_first_misfit(groups, start, 2, step, n) for step in (1, 2) for n in opening]
    if (index := max(misfits)) == len(groups):
        return None
    group = groups[index]
    turn = len(start.history) + 1 + sum(len(before.turns) for before in groups[:index])
    label = "" if group.number is None else f"{group.number}. "
    return index, (
        f"turn {turn}: the move numbers count neither turns nor rounds at "
        f"{quoted(label + ' '.join(map(str, group.turns)))}; "
        "write each turn as one word, with commas"
    )


def _first_misfit(
    groups: list[Numbered[T]], start: Position, width: int, step: int, room: int
) -> int:
    """The first group that breaks the pattern, or `len(groups)`.

    There are `width` turns to a number, but `room` to the first. The numbers rise by `step`.
    """
    first = groups[0].number
    expected_first = (1, 1 + len(start.history) * step // width)
    if first is None or (start.origin is None and first not in expected_first):
        return 0
    for index, (group, following) in enumerate(pairwise(groups)):
        if len(group.turns) != room:
            return index
        if following.number != first + (index + 1) * step:
            return index + 1
        room = width
    return len(groups) - (len(groups[-1].turns) > room)
