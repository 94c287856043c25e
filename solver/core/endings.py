"""How a game ended, in the words that people and programs use: `0-1`, `Black wins on time`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from .game import Position, Side, Winner

SIDE_WORDS = r"white|black|red|blue|player ?(?:1|2|one|two)|(?:first|second|1st|2nd) player|p[12]"
"""Abstract Play's first player is red, and its second blue."""
SCORE = r"(?:1 ?[-:] ?0|0 ?[-:] ?1|(?:1/2|½|0?[.,]5) ?[-:] ?(?:1/2|½|0?[.,]5))(?![\w/:-]|[.,][0-9])"
_MAX_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Ending:
    """What a record says of the end of its game."""

    cause: str | None = None
    """resign, timeout, forfeit, draw or abandoned."""
    winner: Winner | None = None

    def result(self, last: Position) -> Winner | None:
        """The winner, in a game that stopped at `last`. Unless named, the mover gave up."""
        if self.winner or last.winner:
            return self.winner or last.winner
        if self.cause in ("resign", "timeout") and len(last.movers) == 1:
            return Winner.of(last.movers[0].other)
        return None


class _Part(Enum):
    """A part of speech."""

    SIDE = auto()
    SCORE = auto()
    WINS = auto()
    LOSES = auto()
    QUITS = auto()  # A verb that names a cause, and whose subject loses: resigns.
    CAUSE = auto()  # Its noun, which may go with either side: resignation.
    NO_WINNER = auto()
    BY = auto()
    TO = auto()
    OPINION = auto()
    PAUSE = auto()
    FIGURE = auto()
    FILLER = auto()


class _Word(NamedTuple):
    part: _Part
    text: str
    cause: str | None


_VOCABULARY = (
    (_Part.FILLER, None, "(?:on|at|in) (?:move|turn) [0-9]+|(?:after|in) [0-9]+ (?:move|turn)s"),
    (_Part.OPINION, None, "to (?:win|lose)|is (?:lost|won)(?! by| on)"),
    (_Part.TO, None, "to|against"),
    (_Part.SCORE, None, SCORE),
    (_Part.SIDE, None, SIDE_WORDS),
    (_Part.WINS, None, "wins?|won|winner|victory|beats?|defeats"),
    (_Part.LOSES, None, "loses?|lost|loser|loss"),
    (_Part.QUITS, "resign", "resign(?:s|ed)?|(?:gives?|gave) up|concede[sd]?|surrender(?:s|ed)?"),
    (_Part.QUITS, "timeout", "time[sd] out|out of time|flag(?:s|ged)"),
    (_Part.QUITS, "forfeit", "forfeit(?:s|ed)"),
    (_Part.CAUSE, "resign", "resignation"),
    (_Part.CAUSE, "timeout", "time(?:[- ]?out| forfeit)?"),
    (_Part.CAUSE, "forfeit", "forfeit|rules infraction|illegal move"),
    (_Part.NO_WINNER, "draw", "draw[ns]?|tied?|agreement"),
    (_Part.NO_WINNER, "abandoned", "abandon(?:s|ed)?|aborted"),
    (_Part.NO_WINNER, None, r"\*|no(?:ne| result)|un(?:finished|terminated)|ongoing|in progress"),
    (_Part.BY, None, "by|on|via|after|through"),
    (_Part.FIGURE, None, "[0-9]+(?: ?[-:] ?[0-9]+)?"),
    (_Part.PAUSE, None, r"[-,;(]|vs?|versus"),
    (_Part.FILLER, None, "the|an?|and|is|has|for|over|ran|runs|agreed?|mutual|final"),
    (_Part.FILLER, None, "game|result|score|end(?:s|ed)?|in|points?|adjudication|normal|'s|[.:!)]"),
)
_WORD = re.compile(
    r"\s*(?:(?:{})(?:(?<![^\W_])|(?![^\W_])))".format(
        "|".join(f"({pattern})" for _, _, pattern in _VOCABULARY)
    )
)
_GO_STYLE = re.compile(r"\b([wb])(?:hite|lack)?\+(?:([rtf])[a-z]*|[0-9]*)")  # B+R
_RESULT_HINT = re.compile(
    rf"(?<![\w/:.-]){SCORE}|\b[wb]\+|\b(?:w[io]ns?|winner|victor|beat|defeat|los[est]|resign"
    r"|conced|surrender|forfeit|time[sd]?[- ]?out|o[nf] time|dr[ae]wn?\b|abandon|g[ai]ves? up)",
    re.IGNORECASE,
)
_VERBS = (_Part.WINS, _Part.LOSES, _Part.QUITS, _Part.CAUSE)


def side_named(text: str) -> Side | None:
    """The side that a word like `white`, `red`, `W` or `Player 1` names."""
    text = text.lower()
    if text not in ("w", "b") and not re.fullmatch(SIDE_WORDS, text):
        return None
    return Side.WHITE if re.search("^w|red|1|one|first", text) else Side.BLACK


def hints_at_result(text: str) -> bool:
    return _RESULT_HINT.search(text) is not None


def read_ending(
    text: str, names: Mapping[Side, str] | None = None, as_value: bool = False
) -> Ending | None:
    """What `text` says, or None unless all its words fit together in one sense.

    `as_value` is for what follows `result:`, where a side on its own is the winner.
    """
    words = _tag_words(text, names or {}) if len(text) <= _MAX_LENGTH else None
    if not words or not (winners := _claimed_winners(words, as_value)):
        return None
    causes = {word.cause for word in words if word.cause}
    if "draw" in causes:
        winners = winners - {None} | {Winner.DRAW}
    if "timeout" in causes:  # As in "forfeits on time".
        causes.discard("forfeit")
    if len(winners) > 1 or len(causes) > 1:
        return None
    ending = Ending(next(iter(causes), None), winners.pop())
    parts = [word.part for word in words]
    if _Part.FIGURE in parts and not (ending.winner and parts[0] is not _Part.FIGURE):
        return None  # A figure can only be the margin.
    is_open = _Part.NO_WINNER in parts and not {_Part.WINS, _Part.LOSES} & set(parts)
    return ending if ending != Ending() or is_open else None


def _tag_words(text: str, names: Mapping[Side, str]) -> list[_Word] | None:
    text = _names_to_sides(" ".join(text.casefold().replace("\u2019", "'").split()), names)
    text = _GO_STYLE.sub(_spell_out_go_result, text)
    words, start = [], 0
    while start < len(text):
        if not (match := _WORD.match(text, start)) or not match.lastindex:
            return None
        part, cause, _ = _VOCABULARY[match.lastindex - 1]
        if part is _Part.OPINION:
            return None
        if part is not _Part.FILLER:
            words.append(_Word(part, match[match.lastindex], cause))
        start = match.end()
    return [word for word in _with_subject_first(words) if word.part is not _Part.TO]


def _with_subject_first(words: list[_Word]) -> list[_Word]:
    """Makes `lost to Black` into `White lost`. But `victory to Black` is Black's."""
    parts = [word.part for word in words]
    place = parts.index(_Part.SIDE) if _Part.SIDE in parts else 0
    if place and parts[place - 1] is _Part.TO and set(_VERBS) & set(parts[:place]):
        side = side_named(words[place].text)
        if side and (words[place - 1].text == "against" or _Part.WINS not in parts[:place]):
            return [_Word(_Part.SIDE, side.other.value, None), *words[:place], *words[place + 1 :]]
    return words


def _spell_out_go_result(match: re.Match[str]) -> str:
    cause = {"r": "resignation", "t": "time", "f": "forfeit"}.get(match[2], "")
    return f"{'white' if match[1] == 'w' else 'black'} wins {cause}".strip()


def _names_to_sides(text: str, names: Mapping[Side, str]) -> str:
    """Puts a side for each name, or part of one, that fits only that side."""
    aliases: dict[str, set[Side]] = {}
    for side, name in names.items():
        name = " ".join(name.casefold().split())
        for alias in (name, *re.findall(r"[^\W\d_]{3,}", name)):
            is_name = alias in ("red", "blue") or not _WORD.fullmatch(alias)
            if alias and alias in text and is_name:
                aliases.setdefault(alias, set()).add(side)
    sides = {alias: side.pop() for alias, side in aliases.items() if len(side) == 1}
    if not sides:
        return text
    choices = "|".join(map(re.escape, sorted(sides, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{choices})(?!\w)", lambda name: sides[name[0]].value, text)


def _claimed_winners(words: Sequence[_Word], as_value: bool) -> set[Winner | None]:
    """Each winner that the words claim. `{None}` if they name none, and empty if it is unclear."""
    places = [place for place, word in enumerate(words) if word.part is _Part.SIDE]
    sides = [side_named(words[place].text) or Side.WHITE for place in places]
    scores = {_winner_by_score(word.text) for word in words if word.part is _Part.SCORE}
    claims: set[Winner | None] = set()
    for side, place, end in zip(sides, places, [*places[1:], len(words)], strict=False):
        after = words[place + 1 : end]
        # White wins. White resigns. White: timeout.
        verdicts = {word.part is _Part.WINS for word in after[:1] if word.part in _VERBS}
        if place == places[0]:
            verdicts |= _verdict_before(words[:place], bool(verdicts))
            verdicts = verdicts or _verdict_after_pause(after, as_value)
        claims |= {Winner.of(side if wins else side.other) for wins in verdicts}
    if claims:
        is_against_itself = len(sides) == 2 and len(set(sides)) == 1
        return set() if is_against_itself else claims | scores
    if not sides or Winner.DRAW in scores or any(w.part is _Part.NO_WINNER for w in words):
        return {*scores} or {None}
    if sides == [Side.WHITE, Side.BLACK]:  # White - Black 0-1.
        return {*scores}
    is_bare = not any(word.part in _VERBS for word in words)
    if len(sides) == 1 and (scores or (as_value and is_bare)):
        return {Winner.of(sides[0]), *scores}
    return set()


def _verdict_before(words: Sequence[_Word], has_own_verb: bool) -> set[bool]:
    """Whether a side wins, by the words before it: `winner: Black`, `resignation by White`."""
    parts = [word.part for word in words]
    if _Part.PAUSE in parts and words[0].text not in ("winner", "loser"):
        return set()
    for part in parts:
        if part in (_Part.WINS, _Part.LOSES):  # But who is White in "won by White's timeout"?
            is_clear = not {_Part.QUITS, _Part.CAUSE} & set(parts)
            return {part is _Part.WINS} if is_clear else {True, False}
    return {False} if parts and parts[0] in _VERBS and not has_own_verb else set()


def _verdict_after_pause(words: Sequence[_Word], as_value: bool) -> set[bool]:
    """Whether a side wins, by later words: `Black by resignation` does, `Black, resigns` not."""
    if len(words) < 2 or not (verb := next((w.part for w in words if w.part in _VERBS), None)):
        return {True} if [word.part for word in words] == [_Part.BY, _Part.FIGURE] else set()
    if verb in (_Part.WINS, _Part.LOSES):
        return {verb is _Part.WINS}
    if _Part.BY in (words[0].part, words[1].part):
        return {True}
    if words[0].part is _Part.PAUSE and as_value == (verb is _Part.CAUSE):
        return {as_value}
    return set()


def _winner_by_score(text: str) -> Winner:
    return {"10": Winner.WHITE, "01": Winner.BLACK}.get(re.sub("[-: ]", "", text), Winner.DRAW)
