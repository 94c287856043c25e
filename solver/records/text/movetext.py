"""From the tokens of one game to its turns, comments and variations."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from solver.core.endings import side_named
from solver.core.errors import BadInput, quoted
from solver.core.game import Position, Side
from solver.core.movelist import Numbered, in_numbered_order, misnumbered, plain_text

from ..parsed import Movetext, Remarks, at_line
from ..record import GLYPHS
from .tokens import BRANCH, MOVES, PROSE, Kind, Token, number_of, resumes_round


@dataclass(slots=True)
class _Turn:
    text: str
    line: int
    cell: int
    """Counts the line ends, tabs, numbers and the like before it."""
    side: Side | None = None
    remarks: Remarks | None = None
    variations: list[Token] = field(default_factory=list)

    def __str__(self) -> str:
        return self.text

    def remark(self) -> Remarks:
        self.remarks = self.remarks or Remarks()
        return self.remarks

    def absorb(self, other: _Turn, text: str) -> None:
        self.text = text
        self.variations += other.variations
        if other.remarks:
            self.remark().comments += other.remarks.comments
            self.remark().glyphs += other.remarks.glyphs


@dataclass(frozen=True)
class Context:
    start: Position | None
    """The position that tells who moves first. A variation has none, and goes unchecked."""
    is_pgn: bool
    notes: list[str]


def read_movetext(tokens: Sequence[Token], context: Context) -> Movetext:
    tokens = list(_branches_as_variations(_join_words(tokens)))
    opening, groups = _group_turns(tokens)
    turns = [turn for group in groups for turn in group.turns]
    if any("@" in turn.text for turn in turns):
        for group in groups:
            group.turns = _pair_simultaneous_moves(group.turns)
    elif context.start and _has_spaces_for_commas(tokens, groups, context):
        for group in groups:
            group.turns = _join_stones_into_turns(group.turns)
    if len(groups) > 1:
        groups = in_numbered_order(groups)
    turns = [turn for group in groups for turn in group.turns]
    if context.start:
        _check_turn_boundaries(tokens, groups, context.start, context.is_pgn)
    for group in groups:
        for turn in group.turns:
            for variation in turn.variations:
                _add_variation(turn, group.number, variation, context)
    return Movetext(
        [sys.intern(turn.text) for turn in turns],
        [turn.line for turn in turns],
        {index: turn.remarks for index, turn in enumerate(turns) if turn.remarks},
        " ".join(opening.remark().comments),
    )


def _join_words(tokens: Sequence[Token]) -> Iterator[Token]:
    """Each run of words becomes one token, so that a message quotes it whole."""
    for is_words, run in groupby(tokens, lambda token: token.kind in (Kind.WORD, Kind.SCORE)):
        words = list(run)
        yield from (
            [Token(Kind.WORD, " ".join(map(str, words)), words[0].line)] if is_words else words
        )


def _branches_as_variations(tokens: Iterator[Token]) -> Iterator[Token]:
    """Makes variations of the choices that Abstract Play letters b, c and so on for one turn."""
    expected, is_variation, previous = "a", False, None
    for token in tokens:
        letter = token.kind in (Kind.WORD, Kind.LABEL) and BRANCH.fullmatch(token.text)
        if letter and letter[1].lower() == expected and (expected > "a" or previous is Kind.NUMBER):
            is_variation, expected = expected > "a", chr(ord(expected) + 1)
            continue
        if token.kind is Kind.NUMBER:
            expected, is_variation = "a", False
        if token.kind is not Kind.BREAK:
            previous = token.kind
        if is_variation and token.kind in MOVES:
            yield Token(Kind.VARIATION, token.text, token.line, [token])
        else:
            yield token


def _group_turns(tokens: Sequence[Token]) -> tuple[_Turn, list[Numbered[_Turn]]]:
    """What stands before the first turn, and the turns under their numbers."""
    last = opening = _Turn("", 0, 0)
    groups = [Numbered[_Turn](None)]
    commas = [index for index, token in enumerate(tokens) if token.kind is Kind.COMMA]
    is_csv = any(token.kind is Kind.QUOTED_MOVE for n in commas for token in tokens[n - 1 : n + 2])
    commas_join = not is_csv and not _has_commas_between_turns(tokens)
    cell, side, has_comma = 0, None, False
    for index, token in enumerate(tokens):
        kind, text = token.kind, token.text
        if kind in MOVES or (kind is Kind.WORD and " " not in text):
            if kind is Kind.WORD and PROSE.search(text):
                raise _stray_token_error(token)
            text = text.replace(" ", "").strip('"')
            if has_comma and commas_join and "@" not in text:
                last.text += f",{text}"
            else:
                for part in text.split(",") if is_csv and kind is Kind.MOVE else (text,):
                    groups[-1].turns.append(last := _Turn(part, token.line, cell, side))
            has_comma = False
        elif kind is Kind.NUMBER:
            if has_comma and text.isdecimal() and _is_last_token(tokens, index) and not is_csv:
                raise _stray_token_error(token)  # c4,5 is a typo for c4,c5.
            if number_of(token) != groups[-1].number or not _is_reply(tokens, index):
                groups.append(Numbered(number_of(token)))
            cell, side, has_comma = cell + 1, None, False
        elif kind is Kind.BREAK:
            cell, side = cell + 1, None if text == "\n" else side
            has_comma = has_comma and text == "\n"
        elif kind is Kind.LABEL:
            side = side_named(re.sub(r"(?i) ?(?::|plays)$", "", text))
            cell, has_comma = cell + 1, False
        elif kind is Kind.COMMA:
            has_comma = bool(groups[-1].turns) and last.cell == cell and last.side is side
        elif kind is Kind.COMMENT:
            if text:
                last.remark().comments.append(text)
        elif kind is Kind.FAULT:
            raise BadInput(f"{at_line(token.line)}{text}")
        elif last is opening or kind is Kind.WORD:
            raise _stray_token_error(token)
        elif kind is Kind.GLYPH:
            last.remark().glyphs.append(_glyph_number(text))
        else:
            last.variations.append(token)
    if has_comma and commas_join and len(commas) == 1 and _is_last_token(tokens, commas[0]):
        last.text += ","  # The turn is cut short.
    return opening, groups


def _is_last_token(tokens: Sequence[Token], index: int) -> bool:
    return len(tokens) - index <= 2 and all(token.text == "\n" for token in tokens[index + 1 :])


def _is_reply(tokens: Sequence[Token], index: int) -> bool:
    """Whether a number goes before Black's half of a round."""
    following = (token for token in tokens[index + 1 : index + 4] if token.kind is not Kind.BREAK)
    label = next(following, tokens[index])
    is_black = label.kind is Kind.LABEL and side_named(label.text.rstrip(": ")) is Side.BLACK
    return is_black or resumes_round(tokens[index])


def _has_commas_between_turns(tokens: Sequence[Token]) -> bool:
    """Whether a comma and a space part the turns, as in `e5, c4,g4, d6,f3`."""
    kinds = [token.kind for token in tokens if token.kind in (Kind.MOVE, Kind.COMMA, Kind.NUMBER)]
    first = kinds.index(Kind.MOVE) if Kind.MOVE in kinds else 0
    return kinds[first + 1 : first + 3] == [Kind.COMMA, Kind.MOVE] and any(
        token.kind is Kind.MOVE and "," in token.text for token in tokens
    )


def _stray_token_error(token: Token) -> BadInput:
    text = f"({token.text})" if token.kind is Kind.VARIATION else token.text
    return BadInput(
        f"{at_line(token.line)}{quoted(text)} is not understood as a move or a result; "
        "a comment goes in {braces}"
    )


def _glyph_number(text: str) -> int:
    return int(text[1:]) if text[0] == "$" else GLYPHS.get(text) or GLYPHS[plain_text(text)[:2]]


def _pair_simultaneous_moves(turns: list[_Turn]) -> list[_Turn]:
    """Joins White's and Black's simultaneous moves where they stand apart, as in two columns."""
    paired: list[_Turn] = []
    for turn in turns:
        first = paired[-1] if paired else None
        if first and all("@" in half.text and "/" not in half.text for half in (first, turn)):
            if first.side and first.side is turn.side:
                raise BadInput(f"{at_line(turn.line)}{first.side.label} moves twice in a row")
            is_swapped = first.side is Side.BLACK or turn.side is Side.WHITE
            first.absorb(turn, f"{turn}/{first}" if is_swapped else f"{first}/{turn}")
        else:
            paired.append(turn)
    return paired


def _has_spaces_for_commas(
    tokens: Sequence[Token], groups: Sequence[Numbered[_Turn]], context: Context
) -> bool:
    """Whether numbers, labels, tabs or line ends part the turns, and spaces only the stones."""
    turns = [turn for group in groups for turn in group.turns]
    if len(turns) < 2 or any("," in turn.text for turn in turns):
        return False
    if context.is_pgn and context.start and context.start.origin:
        return False  # Black may start there, so the first round may be one stone.
    if any(token.kind is Kind.NUMBER and resumes_round(token) for token in tokens):
        return False
    first = next(group for group in groups if group.turns)
    if first.number is not None and len(first.turns) > 1 and turns[0].line != turns[1].line:
        return turns[1].side is not None  # Or else the line is merely wrapped.
    return turns[0].cell != turns[1].cell


def _join_stones_into_turns(stones: list[_Turn]) -> list[_Turn]:
    turns: list[_Turn] = []
    for stone in stones:
        if turns and turns[-1].cell == stone.cell:
            turns[-1].absorb(stone, f"{turns[-1]},{stone}")
        else:
            turns.append(stone)
    return turns


def _check_turn_boundaries(
    tokens: Sequence[Token], groups: list[Numbered[_Turn]], start: Position, is_pgn: bool
) -> None:
    """Bad input unless the numbers, the labels and the layout agree on where each turn ends."""
    turns = [turn for group in groups for turn in group.turns]
    if groups[-1].number is None:
        _check_layout(turns, any(token.text == ";" for token in tokens))
    elif (misfit := misnumbered(groups, start)) and not (is_pgn and _counts_rounds(groups, start)):
        near = [turn for group in groups[: misfit[0] + 1] for turn in group.turns]
        advice = "; if the numbers count games, leave them out" if len(groups[0].turns) > 2 else ""
        raise BadInput(f"{at_line(near[-1].line if near else 0)}{misfit[1]}{advice}")
    if len(start.movers) == 1:
        for index, turn in enumerate(turns):
            mover = start.movers[0].other if index % 2 else start.movers[0]
            if turn.side is mover.other:
                raise BadInput(
                    f"{at_line(turn.line)}turn {index + 1}: {quoted(turn.text)} is marked as "
                    f"{mover.other.label}'s, but it is {mover.label}'s turn"
                )


def _counts_rounds(groups: Sequence[Numbered[_Turn]], start: Position) -> bool:
    """Whether the numbers count rounds. PGN may leave out any of them."""
    played, offsets = int(start.movers == (Side.BLACK,)), set()
    for group in groups:
        if group.number is not None:
            offsets.add(group.number - played * len(start.movers) // 2)
        played += len(group.turns)
    return offsets == {1} or (start.origin is not None and len(offsets) == 1)


def _check_layout(turns: Sequence[_Turn], has_semicolons: bool) -> None:
    """Refuses a space inside a turn, if the other turns each have a line or a cell of their own."""
    cells = [list(run) for _, run in groupby(turns, lambda turn: turn.cell)]
    crowded = [index for index, cell in enumerate(cells) if len(cell) > 1]
    if not crowded or crowded[0] == 0:
        return
    cell = cells[crowded[0]]
    is_odd = 2 * len(crowded) < len(cells) and all(turn.text.isalnum() for turn in cell)
    if has_semicolons or is_odd:
        where = "between semicolons" if has_semicolons else "by itself"
        raise BadInput(
            f"{at_line(cell[0].line)}turn {crowded[0] + 1}: {quoted(' '.join(map(str, cell)))} "
            f"stands {where} as one turn; write each turn as one word, with commas"
        )


def _add_variation(turn: _Turn, number: int | None, variation: Token, context: Context) -> None:
    """Adds an alternative to `turn`. One that cannot be read is left out, with a warning."""
    first = next(token for token in variation.inner if token.kind in (Kind.NUMBER, *MOVES))
    try:
        if first.kind is Kind.NUMBER and number is not None and number_of(first) != number:
            raise BadInput(f"{at_line(first.line)}it starts at {first}, but follows move {number}")
        moves = read_movetext(variation.inner, replace(context, start=None))
    except BadInput as error:
        context.notes.append(f"{error}; that variation is left out")
    else:
        turn.remark().variations.append(moves)
