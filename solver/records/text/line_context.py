"""Corrects a line's role by the lines around it, as for a name that looks like a cell."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from solver.core.endings import side_named

from .lines import VALID_MOVE, Line, Role, scan
from .tokens import Kind, Source, Token

_MAX_HELD = 100  # Lines.


def read_lines(text: str, first: int | None = None) -> Iterator[Line]:
    """The lines of `text`. Several tags or headers on one line come one by one.

    They are numbered from `first`. By default that is 1, or 0 if there is only one line.
    """
    if first is None:
        first = int(text.find("\n", 0, -1) >= 0)
    lines = _join_numbers_to_moves(scan(Source(text), first))
    lines = _reclassified(lines, _is_labelled_cell, _names_as_headers)
    return _reclassified(lines, _is_lone_cell, _as_titles)


def _join_numbers_to_moves(lines: Iterable[Line]) -> Iterator[Line]:
    """Joins a number to the move on the next line. A number without a move says nothing."""
    pending: list[Token] = []
    for line in lines:
        if line.role is Role.NUMBER:
            yield from _comments_in(pending)
            pending = list(line.tokens)
        elif not pending:
            yield line
        elif line.role is Role.COMMENT:
            pending += line.tokens
        elif line.role is Role.MOVES and line.first_number is None and not line.key:
            yield replace(line, tokens=[*pending, *line.tokens])
            pending = []
        elif line.role is not Role.BLANK or pending[-1].text == "\t":
            yield from _comments_in(pending)
            yield line
            pending = []
    yield from _comments_in(pending)


def _comments_in(tokens: Sequence[Token]) -> Iterator[Line]:
    for token in tokens:
        if token.kind is Kind.COMMENT:
            yield Line(Role.COMMENT, token.line, token.text, [token])


def _reclassified(
    lines: Iterable[Line],
    is_doubtful: Callable[[Line], bool],
    settle: Callable[[list[Line], Line, Line], list[Line]],
) -> Iterator[Line]:
    """Holds up to two doubtful lines back until the next line of moves lets `settle` decide."""
    held: list[Line] = []
    above = previous = Line(Role.BLANK, 0)
    for line in lines:
        if held and line.role is Role.MOVES:
            doubtful = [each for each in held if each.role is Role.MOVES]
            if len(doubtful) == 2 or not is_doubtful(line):
                yield from (held := settle(held, above, line))
                previous, held = held[-1], []
        if held or (previous.role is not Role.MOVES and is_doubtful(line)):
            above = above if held else previous
            held.append(line)
            if len(held) == _MAX_HELD:
                yield from held
                held = []
        else:
            yield line
        previous = line
    yield from held


def _is_labelled_cell(line: Line) -> bool:
    if line.role is not Role.MOVES or not line.value or len(line.tokens) > 4:
        return False
    moves = [token for token in line.words if token.kind is not Kind.LABEL]
    return len(moves) == 1 and moves[0].text.isalnum()


def _names_as_headers(held: list[Line], above: Line, following: Line) -> list[Line]:
    """Makes a header of `white: A1` if the moves have no such labels, or more headers follow."""
    is_labelled = following.key or any(token.kind is Kind.LABEL for token in following.tokens)
    last = max(index for index, line in enumerate(held) if line.role is Role.MOVES)
    if is_labelled and not any(line.role is Role.HEADER for line in held[last:]):
        is_second_name = above.role is Role.HEADER and side_named(held[0].tokens[0].text)
        if not is_second_name or is_second_name.value != "black":
            return held
        last = 0
    return [
        replace(line, role=Role.HEADER, key=line.key or line.tokens[0].text, tokens=())
        if line.role is Role.MOVES and index <= last
        else line
        for index, line in enumerate(held)
    ]


def _is_lone_cell(line: Line) -> bool:
    if line.role is not Role.MOVES or line.key or len(line.tokens) > 4:
        return False
    return len(line.words) <= 2 and all(
        token.kind is not Kind.NUMBER and token.kind is not Kind.LABEL and token.text.isalnum()
        for token in line.words
    )


def _as_titles(held: list[Line], above: Line, following: Line) -> list[Line]:
    """Makes titles of lone cells that stand above move 1."""
    is_headed = any(line.role in (Role.HEADER, Role.TAG, Role.POSITION) for line in held)
    if following.first_number != 1 or (is_headed and VALID_MOVE.match(held[0].text)):
        return held
    return [replace(line, role=Role.TEXT) if line.role is Role.MOVES else line for line in held]
