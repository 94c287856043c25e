"""Finds where each game of a text starts and ends, and which headers belong to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, takewhile

from solver.core.errors import BadInput
from solver.core.movelist import plain_text
from solver.games.registry import GameSpec

from ..header import RESULT_KEYS, Header, key_of
from ..metadata import Metadata, hints_at_names
from ..parsed import ParsedGame, at_line
from ..stated_rules import read_rules, states_options
from .block import Block, ends_paragraph_or_game
from .game_starts import count_turns, opens_game
from .line_context import read_lines
from .lines import Line, Role
from .tokens import Kind, resumes_round

MAX_LINES_WITHOUT_MOVES = 10_000
_MAX_FOOTER = 50  # Lines.
_HEADERS = (Role.TAG, Role.HEADER, Role.POSITION)


def read_text_games(text: str, given: GameSpec) -> Iterator[ParsedGame]:
    """The games of a text, one at a time. Any of them may be broken."""
    return games_in(read_lines(text), given)


def games_in(lines: Iterable[Line], given: GameSpec) -> Iterator[ParsedGame]:
    return _Splitter(given).games(lines)


def read_cell(text: str, headers: Sequence[Header], line: int, given: GameSpec) -> ParsedGame:
    """The game in a table's cell, under the headers that the other cells of its row give."""
    heading = [Line(Role.HEADER, line, h.text, key=h.key, value=h.value) for h in headers]
    games = list(games_in([*heading, *read_lines(" ".join(text.split()), line)], given))
    if len(games) != 1:
        return ParsedGame(fault=f"{at_line(line)}its moves are not those of one game")
    return games[0]


class _Splitter:
    def __init__(self, given: GameSpec) -> None:
        self._given = given
        self._block = Block()
        self._shared: list[Header] | None = None
        """Rules in a paragraph of their own at the top, which hold for every game."""

    def games(self, lines: Iterable[Line]) -> Iterator[ParsedGame]:
        gap: list[Line] = []
        for line in lines:
            if line.role is Role.MOVES:
                yield from self._take_gap(gap, line)
                gap = []
                yield from self._block.take_finished(self._given)
            elif self._ends_empty_game(gap, line):
                yield from self._take_gap([*gap, line] if line.role is Role.TEXT else gap, None)
                gap = [] if line.role is Role.TEXT else [line]
            elif line.role is not Role.BLANK or not gap or gap[-1].role is not Role.BLANK:
                gap.append(line)
                if len(gap) > MAX_LINES_WITHOUT_MOVES:
                    limit = f"{MAX_LINES_WITHOUT_MOVES:,}"
                    raise BadInput(f"{at_line(line.number)}over {limit} lines hold no move")
        has_tags = any(line.role is Role.TAG for line in gap)
        if (
            (has_tags and self._block.is_pgn)
            or (gap and not self._block.rows)
            or self._has_heading(gap)
        ):
            yield from self._take_gap(gap, None)
        else:
            self._block.add_footer(gap)
            yield from self._finish_block()

    def _ends_empty_game(self, gap: Sequence[Line], line: Line) -> bool:
        """Whether `line` ends a PGN game without moves, by being its result or a repeated tag."""
        if line.role is Role.TAG:
            keys = [key_of(each.key) for each in gap[-100:] if each.role is Role.TAG]
            if key_of(line.key) not in keys:
                return False
            return _is_blank(gap[-1]) or keys[0] == key_of(line.key) != keys[-1]
        is_score = line.role is Role.TEXT and [t.kind for t in line.words] == [Kind.SCORE]
        return is_score and any(each.role is Role.TAG for each in gap[-100:])

    def _has_heading(self, gap: Sequence[Line]) -> bool:
        """Whether the lines after the last moves head another game, which has none."""
        keys = {key_of(line.key) for line in gap if line.role is Role.HEADER}
        is_apart = any(line.role is Role.BLANK for line in gap)
        return is_apart and bool(keys & self._block.headers.by_key.keys() & {"white", "black"})

    def _take_gap(self, gap: list[Line], row: Line | None) -> Iterator[ParsedGame]:
        """Gives the lines between two rows of moves, and the second row, to the right games."""
        block = self._block
        if block.rows and row is not None and not self._starts_game(gap, row):
            block.add_interruption(gap, row)
            return
        inherited: list[Header] = []
        if block.rows:
            footer, inherited = self._footer(gap), list(block.headers.rules)
            block.add_footer(footer)
            gap = gap[len(footer) :]
            yield from self._finish_block()
        if row is not None and row.key:
            gap = [*gap, Line(Role.TEXT, row.number, row.key)]
            row = replace(row, key="")
        self._begin_block(gap, row, inherited)
        if row is None:
            yield from self._finish_block()

    def _starts_game(self, gap: Sequence[Line], row: Line) -> bool:
        block, number = self._block, row.first_number
        if not (gap or row.key or block.has_ended) and number != 1 and number not in block.numbers:
            return False
        if any(line.role is Role.TAG for line in gap):
            return True
        if number is not None and not row.key:
            words = row.words
            is_reply = resumes_round(words[0]) or (
                number == block.last_number and words[1].kind is Kind.LABEL
            )
            if number in block.numbers or (number == 1 and not block.numbers):
                if not is_reply and number in (1, next(iter(block.numbers), 1)):
                    return True
            elif block.numbers and not any(line.role is Role.POSITION for line in gap):
                return block.has_ended and opens_game(row) and count_turns(row) > 1
        if block.has_ended or any(map(block.is_result, gap)):
            return True
        if any(line.role in _HEADERS and not block.is_labelled_typo(line, gap) for line in gap):
            is_apart = any(line.role in (Role.BLANK, Role.POSITION) for line in gap)
            keys = {key_of(line.key) for line in gap}
            return is_apart or opens_game(row) or bool(keys & {"white", "black", "position"})
        titles = [line.text for line in gap if line.role is Role.TEXT]
        if row.key:
            titles.append(row.key)
        if not opens_game(row):
            return False
        if not titles:  # Unnumbered games may follow numbered ones.
            is_apart = any(line.role is Role.BLANK for line in gap) and not block.is_pgn
            return is_apart and number is None and bool(block.numbers) and count_turns(row) > 1
        return (
            any(line.role is Role.BLANK for line in gap)
            or any(is_heading(title) for title in titles)
            or min(count_turns(row), count_turns(block.rows[-1])) > 1
        )

    def _footer(self, gap: list[Line]) -> list[Line]:
        """The first lines of a gap between two games, as far as they belong to the earlier."""
        block, end = self._block, 0
        had_result = any(header.key for header in block.headers.results)
        for index, line in enumerate(gap[:_MAX_FOOTER]):
            is_adjacent = all(each.role is not Role.BLANK for each in gap[:index])
            rest = list(takewhile(lambda each: each.role is not Role.BLANK, gap[index:]))
            is_closed = index + len(rest) < len(gap)
            if line.role is Role.HEADER and key_of(line.key) in RESULT_KEYS:
                stands_alone = is_closed and all(key_of(e.key) in RESULT_KEYS for e in rest)
                is_theirs = key_of(line.key) in block.headers.by_key and had_result
                belongs = not is_theirs and (is_adjacent or stands_alone)
            elif line.role in (Role.BLANK, Role.COMMENT):
                is_theirs = block.is_pgn or ends_paragraph_or_game(line, gap[index:])
                if line.role is Role.BLANK or not (is_adjacent and is_theirs):
                    continue
                belongs = True
            elif line.role is Role.HEADER:
                belongs = block.is_result(line) or (is_adjacent and is_closed and block.is_bare)
            else:
                is_remark = line.role is Role.TEXT and is_adjacent and is_closed
                belongs = block.is_result(line) or is_remark
            if not belongs:
                break
            end = index + 1
        return gap[:end]

    def _begin_block(self, gap: list[Line], row: Line | None, earlier_rules: list[Header]) -> None:
        block = self._block
        block.add_heading(gap, row)
        if self._shared is None:
            heading = list(dropwhile(_is_blank, gap))
            top = list(takewhile(lambda line: not _is_blank(line), heading))
            has_more = any(line.role in (*_HEADERS, Role.TEXT) for line in heading[len(top) :])
            self._shared = rules_in(top) if has_more else []
        elif not block.is_pgn and not rules_in(gap):
            above = [line for line in gap if row is None or line.number != row.number]
            is_headed = any(line.role in (*_HEADERS, Role.TEXT) for line in above)
            stated = [header for header in earlier_rules if states_options(header)]
            if self._shared or not is_headed:
                block.headers.rules += self._shared or stated
            elif stated:
                block.headers.notes.append(stated[0].message("is taken to hold only for its game"))
        if row is not None:
            block.add_row(row, is_apart=False)

    def _finish_block(self) -> Iterator[ParsedGame]:
        block, self._block = self._block, Block()
        if block.rows or not block.is_bare or block.comments:
            yield from block.games(self._given)


def is_heading(title: str) -> bool:
    """Whether words among moves are surely a title, and no typo: `Game 2`, `Anna vs Ben`."""
    return bool(re.search(r"\s#?[0-9]+\b|:$", title)) or hints_at_names(title)


def _is_blank(line: Line) -> bool:
    return line.role is Role.BLANK


def rules_in(lines: Sequence[Line]) -> list[Header]:
    """The headers and titles among `lines` that state rules."""
    headers = Metadata()
    for line in lines:
        if line.role is Role.HEADER:
            headers.add(Header(line.key, line.value, line.text, line.number))
        elif line.role is Role.TEXT and read_rules(text := plain_text(line.text)[:300]).options:
            headers.rules.append(Header("", text, line.text, line.number))
    return headers.rules
