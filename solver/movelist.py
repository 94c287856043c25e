"""Move lists as people type them: any case, on many lines, numbered or not."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from .errors import BadInput, located, quoted
from .game import Position, Side

_SPACE_INSIDE_A_TURN = re.compile(r" ?([,/@]) ?")
_MOVE_NUMBER = re.compile(r"([0-9]{1,6})(?:(\.\.\.|…)|[.):]|\Z)(.*)")


@dataclass
class _NumberedTurns:
    number: int | None
    turns: list[str] = field(default_factory=list)


def play_moves(position: Position, text: str) -> Position:
    """The position after the move list `text`."""
    for turn in split_turns(text, position):
        position = play_turn(position, turn)
    return position


def play_turn(position: Position, turn: str) -> Position:
    with located(f"turn {len(position.history) + 1}"):
        return position.after(position.read_turn(turn))


def split_turns(text: str, start: Position) -> list[str]:
    """The turns of a list played from `start`, without their numbers. They may yet be illegal."""
    groups = [_NumberedTurns(None)]
    spaced = " ".join(text.replace(";", " ").split())
    for word in _SPACE_INSIDE_A_TURN.sub(r"\1", spaced).split():
        if numbered := _MOVE_NUMBER.fullmatch(word):
            number, resumes_round, word = int(numbered[1]), numbered[2], numbered[3]
            if not (resumes_round and number == groups[-1].number):
                groups.append(_NumberedTurns(number))
        if word := word.strip(".…"):
            groups[-1].turns.append(word)
    if len(groups) > 1:
        _check_numbers(groups, start)
    return [turn for group in groups for turn in group.turns]


def _check_numbers(groups: list[_NumberedTurns], start: Position) -> None:
    """Numbers count turns or rounds. Anything else hides a slip, such as a space for a comma."""
    if not groups[0].turns:
        groups = groups[1:]
    misfits = [_first_misfit(groups, start, 1, 1)]
    if len(start.movers) == 1:
        # Two turns to a number: it counts rounds, or only White's turns carry theirs.
        misfits += [_first_misfit(groups, start, 2, step) for step in (1, 2)]
    if max(misfits) == len(groups):
        return
    group = groups[max(misfits)]
    turn = len(start.history) + 1 + sum(len(before.turns) for before in groups[: max(misfits)])
    label = "" if group.number is None else f"{group.number}. "
    raise BadInput(
        f"turn {turn}: the move numbers count neither turns nor rounds at "
        f"{quoted(label + ' '.join(group.turns))}; write each turn as one word, with commas"
    )


def _first_misfit(groups: list[_NumberedTurns], start: Position, width: int, step: int) -> int:
    """The first group that breaks the pattern of `width` turns to a number, or `len(groups)`."""
    played = len(start.history)
    opens_mid_round = width == 2 and start.movers == (Side.BLACK,)
    first = groups[0].number
    expected_first = (1, 1 + played * step // width)
    if first is None or (start.origin is None and first not in expected_first):
        return 0
    room = width - opens_mid_round
    for index, (group, following) in enumerate(pairwise(groups)):
        if len(group.turns) != room:
            return index
        if following.number != first + (index + 1) * step:
            return index + 1
        room = width
    return len(groups) - (len(groups[-1].turns) > room)
