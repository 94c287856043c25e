"""Move lists as people type them: any case, on many lines, numbered or not."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

from .errors import BadInput, located, quoted
from .game import Position, Side, Winner

_SPACE_INSIDE_A_TURN = re.compile(r" ?([,/@]) ?")
_MOVE_NUMBER = re.compile(r"\(?([0-9]{1,6})(?:(\.\.\.)|\.?[.):]|\Z)(.*)")
_OTHER_PUNCTUATION = str.maketrans(
    "\u060c\u3001\u061b\u2044\u2013\u2014\u2212\u201c\u201d", ',,;/---""'
)
_SCORES = {"1-0": Winner.WHITE, "0-1": Winner.BLACK, "1/2-1/2": Winner.DRAW, "*": None}
_CAUSES = {
    **dict.fromkeys(("resign", "resigns", "resigned", "resignation"), "resign"),
    **dict.fromkeys(("timeout", "time-out", "time", "timed"), "timeout"),
    **dict.fromkeys(("draw", "drawn"), "draw"),
    "abandoned": "abandoned",
}
_WINS, _LOSES = {"wins", "won"}, {"loses", "lost"}
_FILLERS = {"white", "black", "by", "on", "out", "agreed", "agreement", "result", "game", "-", ""}
_ENDING_WORDS = {*_SCORES, *_CAUSES, *_WINS, *_LOSES, *_FILLERS}
_LONGEST_ENDING = 12  # Words.


@dataclass(frozen=True)
class Ending:
    """What a record says after its last move."""

    cause: str | None = None
    """resign, timeout, draw or abandoned."""
    winner: Winner | None = None

    def result(self, last: Position) -> Winner | None:
        """The winner, in a game that stopped at `last`. Unless named, the mover gave up."""
        if self.winner or last.winner:
            return self.winner or last.winner
        if self.cause in ("resign", "timeout") and len(last.movers) == 1:
            return Winner.of(last.movers[0].other)
        return None


@dataclass
class _NumberedTurns:
    number: int | None
    turns: list[str] = field(default_factory=list)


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
    moves, words = text.rstrip(), list[str]()
    for word in reversed(text.replace(";", " ").rsplit(maxsplit=_LONGEST_ENDING)):
        if (bare := word.lower().strip(".,:!()[]")) not in _ENDING_WORDS:
            number, dot, bare = bare.replace(")", ".").partition(".")
            if not (number.isdecimal() and dot and bare in _ENDING_WORDS):
                break
        words.insert(0, bare)
        moves = moves[: moves.rindex(word)]
    if _FILLERS.issuperset(words):
        return text, Ending()
    cause = next((_CAUSES[word] for word in words if word in _CAUSES), None)
    return moves, Ending(cause, Winner.DRAW if cause == "draw" else _named_winner(words))


def _named_winner(words: list[str]) -> Winner | None:
    for word, following in pairwise(words):
        if word in ("white", "black") and following not in _FILLERS:
            won = following in _WINS or following in _SCORES
            return Winner.of(Side(word) if won else Side(word).other)
    return next((_SCORES[word] for word in words if word in _SCORES), None)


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
    groups = [_NumberedTurns(None)]
    spaced = " ".join(text.replace(";", " ").split())
    for word in _SPACE_INSIDE_A_TURN.sub(r"\1", spaced).split():
        if numbered := _MOVE_NUMBER.fullmatch(word):
            number, resumes_round, word = int(numbered[1]), numbered[2], numbered[3]
            if not (resumes_round and number == groups[-1].number):
                groups.append(_NumberedTurns(number))
        if word := word.strip(".").rstrip("!?"):
            groups[-1].turns.append(word)
    if len(groups) > 1:
        groups = _in_numbered_order(groups)
        _check_numbers(groups, start)
    elif ";" in text:
        _check_semicolons(text, start)
    return [turn for group in groups for turn in group.turns]


def _in_numbered_order(groups: list[_NumberedTurns]) -> list[_NumberedTurns]:
    """A table may run down its columns, or list the newest turn first."""
    if not groups[0].turns:
        groups = groups[1:]
    ordered = sorted(groups, key=lambda group: group.number or 0)
    first = ordered[0].number or 0
    gapless = [group.number for group in ordered] == list(range(first, first + len(groups)))
    return ordered if gapless else groups


def _check_semicolons(text: str, start: Position) -> None:
    """Where semicolons part the turns, a space inside one is a slip for a comma."""
    parts = [" ".join(part.split()) for part in re.split("[;\n]", text) if part.strip()]
    parts = [_SPACE_INSIDE_A_TURN.sub(r"\1", part) for part in parts]
    for index, part in enumerate(parts):
        if " " in part and " " not in parts[0]:
            raise BadInput(
                f"turn {len(start.history) + index + 1}: {quoted(part)} stands between semicolons "
                "as one turn; write each turn as one word, with commas"
            )


def _check_numbers(groups: list[_NumberedTurns], start: Position) -> None:
    """Numbers count turns or rounds. Anything else hides a slip, such as a space for a comma."""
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
