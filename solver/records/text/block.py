"""Rows of moves under one heading: one game, or several that only their lines part."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise

from solver.core.endings import hints_at_result, side_named
from solver.core.errors import BadInput, quoted
from solver.core.game import Side
from solver.games.positions import shown_by_moves, shown_by_position
from solver.games.registry import GameSpec

from ..header import KEYS, Header, key_of, located_at
from ..metadata import Metadata
from ..parsed import Movetext, ParsedGame, at_line
from .game_starts import GameStarts, find_game_starts, looks_like_game
from .lines import Line, Role
from .movetext import Context, read_movetext
from .tokens import MAX_GAME_WORDS, MOVES, PROSE, Kind, Token, number_of

_BATCH = 200  # Rows.
_TWO_TURNS = re.compile(r"\b[a-m][0-9]{1,2}\b.{0,20}[ ,][a-m][0-9]|[12][udlr]@", re.IGNORECASE)
_MENTIONS_RULES = re.compile(r"size|base|rule|=", re.IGNORECASE)
_SIDE_WORD = re.compile(r"white|black|red|blue", re.IGNORECASE)


def ends_paragraph_or_game(line: Line, gap: Sequence[Line]) -> bool:
    """Whether a comment under a row of moves is about those moves, and not about the next."""
    if line.role is not Role.COMMENT:
        return False
    return hints_at_result(line.text) or any(each.role is Role.BLANK for each in gap[1:9])


class Block:
    """Gathers a heading and the rows of moves under it, and then parses them into games."""

    def __init__(self) -> None:
        self.headers = Metadata()
        self.rows: list[Line] = []
        self.numbers: dict[int, None] = {}
        """The move numbers, in the order in which they first came."""
        self.comments: list[Token] = []
        """Comments that stand above the next row of moves."""
        self.is_pgn = False
        self.is_bare = True
        """Whether it has no header or title."""
        self.has_ended = False
        self._paragraphs: list[int] = []
        """The rows that follow a blank line."""
        self._has_columns = False
        self._words = 0
        self._next_check = _BATCH

    @property
    def last_number(self) -> int | None:
        return next(reversed(self.numbers), None)

    def add_heading(self, lines: Sequence[Line], row: Line | None) -> None:
        titles = [line for line in lines if line.role is Role.TEXT]
        if row is not None and len(titles) >= 2 and _is_site_table(titles[-2:], row):
            self.headers.likely_names = dict(zip(Side, (t.text for t in titles[-2:]), strict=True))
            lines = [line for line in lines if line not in titles[-2:]]
        for line in lines:
            if line.role is not Role.TEXT:
                self._add_other_line(line)
            elif row is not None and line.first_number == (row.first_number or 0) - 1 == 1:
                self.add_row(line, is_apart=False)  # The first move, with a typo in it.
            elif [token.kind for token in line.words] == [Kind.SCORE]:
                self._take_result(line)
            else:
                self.headers.add_title(line.text, line.number)
                self.is_bare = False
        self.has_ended = False
        self.headers.commentary += [Header("", c.text, c.text, c.line) for c in self.comments]

    def add_interruption(self, lines: Sequence[Line], row: Line) -> None:
        """Takes what stands between two rows of this game, and the second row."""
        for line in lines:
            header = Header(line.key, line.value, line.text, line.number)
            if self.is_result(line):
                self._take_result(line)
            elif line is lines[0] and ends_paragraph_or_game(line, lines):
                self.rows[-1].tokens = [*self.rows[-1].tokens, *line.tokens]
            elif line.role is not Role.TEXT and not self.is_labelled_typo(line, lines):
                self._add_other_line(line)
            elif row.first_number is not None and line.first_number is None:
                # The numbers would show a missing turn.
                self.headers.notes.append(header.message("is taken for a comment"))
                self.comments.append(Token(Kind.COMMENT, line.text, line.number))
            else:
                self.headers.fail(header.message("is not understood as a move or a result"))
        if row.key:
            cause = "is not a side; label a turn as White or Black, or not at all"
            self.headers.fail(f"{at_line(row.number)}{quoted(row.key)} {cause}")
        if self.has_ended and (row.first_number or 0) > max(self.numbers, default=0):
            self.headers.fail(f"{at_line(row.number)}{quoted(row.text)} comes after the result")
        self.add_row(row, Role.BLANK in [line.role for line in lines])

    def add_footer(self, lines: Sequence[Line]) -> None:
        for line in lines:
            header = Header(line.key, line.value, line.text, line.number)
            is_count = line.role is Role.HEADER and side_named(line.key) and line.value.isdecimal()
            if self.is_result(line):
                self._take_result(line)
            elif self.is_labelled_typo(line, lines) or self._is_numbered_next(line):
                self.headers.fail(header.message("is not understood as a move or a result"))
            elif line.role in (Role.TEXT, Role.COLUMNS) or is_count:
                self.headers.notes.append(header.message("is not understood, so it is left out"))
            elif line.role is Role.POSITION:
                self.headers.fail(header.message("is a position, but stands after the moves"))
            else:
                self._add_other_line(line)

    def add_row(self, row: Line, is_apart: bool) -> None:
        if self.comments or row.tokens[-1].kind is not Kind.MOVE:
            row = replace(row, tokens=[*self.comments, *self._without_result(row)])
            self.comments = []
        if is_apart:
            self._paragraphs.append(len(self.rows))
        self.rows.append(row)
        for token in row.tokens:
            if token.kind is Kind.NUMBER:
                self.numbers[number_of(token)] = None
        self._words += len(row.tokens)
        if self._words > MAX_GAME_WORDS:
            raise BadInput(f"{at_line(row.number)}a game has at most {MAX_GAME_WORDS:,} words")

    def is_result(self, line: Line) -> bool:
        return self._result_in(line) is not None

    def is_labelled_typo(self, line: Line, gap: Sequence[Line]) -> bool:
        """Whether `Black: xx` is a mistyped move, and not a name, since it follows `White: e5`."""
        if line.role is not Role.HEADER or not self.rows or gap[0] is not line:
            return False
        is_labelled = any(token.kind is Kind.LABEL for token in self.rows[-1].tokens)
        names = sum(each.role is Role.HEADER and bool(side_named(each.key)) for each in gap)
        return is_labelled and names == 1 and bool(side_named(line.key) and line.value)

    def take_finished(self, given: GameSpec) -> Iterator[ParsedGame]:
        """Yields the games so far of a long list, to save memory. The last three rows stay."""
        if len(self.rows) < self._next_check:
            return
        if (split := self._find_split()) and len(starts := split.starts[:-3]) > 1:
            yield from self._split_games(starts, given, is_last=False)
            self.rows = self.rows[starts[-1] :]
            self._paragraphs = [n - starts[-1] for n in self._paragraphs if n > starts[-1]]
            self._words = sum(len(row.tokens) for row in self.rows)
        self._next_check = max(_BATCH, 2 * len(self.rows))

    def games(self, given: GameSpec) -> Iterator[ParsedGame]:
        rows, headers = self.rows, self.headers
        if split := self._find_split():
            is_legal = self._parsed_game(rows, deepcopy(headers), given).is_legal(given)
            is_headed = headers.names or any(header.key for header in headers.results)
            if not (is_legal and (split.prefers_one_game or is_headed)):
                if is_legal:
                    doubt = "these lines are taken for several games; if they are one, number them"
                    headers.notes.append(at_line(rows[0].number) + doubt)
                yield from self._split_games([*split.starts, len(rows)], given, is_last=True)
                return
        paragraphs = [] if self.numbers else self._paragraphs
        starts = split.starts[1:] if split else paragraphs
        for start in starts:
            if split or looks_like_game(rows[start]):
                doubt = "this is taken to go on with the game; if it starts one, give it a title"
                headers.notes.append(at_line(rows[start].number) + doubt)
                break
        yield self._parsed_game(rows, headers, given)

    def _is_numbered_next(self, line: Line) -> bool:
        return self.last_number is not None and (line.first_number or 0) > self.last_number

    def _find_split(self) -> GameStarts | None:
        if self.is_pgn or self.headers.origin or len(self.rows) < 2:
            return None
        is_labelled = any(token.kind is Kind.LABEL for token in self.rows[0].tokens)
        return find_game_starts(self.rows, self._paragraphs, self._has_columns or is_labelled)

    def _split_games(
        self, bounds: Sequence[int], given: GameSpec, is_last: bool
    ) -> Iterator[ParsedGame]:
        """A game between each two bounds. All share the heading; the last gets the result."""
        shared = self.headers
        for stated in [header for header in shared.results if header.line < self.rows[0].number]:
            shared.results.remove(stated)
            shared.notes.append(stated.message("stands above several games, so it is left out"))
        for start, end in pairwise(bounds):
            headers = deepcopy(shared)
            if not (is_last and end == bounds[-1]):
                headers.results = []
            yield self._parsed_game(
                self.rows[start:end], headers, given, is_last and end == bounds[-1]
            )
            shared.notes = []

    def _parsed_game(
        self, rows: Sequence[Line], headers: Metadata, given: GameSpec, is_last: bool = True
    ) -> ParsedGame:
        tokens = [t for row in rows for t in (*row.tokens, Token(Kind.BREAK, "\n", row.number))]
        if is_last:
            tokens += self.comments
        for token in tokens:
            if token.kind is Kind.COMMENT and _MENTIONS_RULES.search(token.text):
                remark = Header("", token.text, token.text, token.line)
                if remark not in headers.commentary[-_BATCH:]:
                    headers.commentary.append(remark)
        listed = [token.text for token in tokens if token.kind in MOVES]
        moves, shown = Movetext(), shown_by_moves(" ".join(listed))
        origin = headers.by_key.get("position")
        try:
            with located_at(origin):
                spec = shown_by_position(headers.origin) if headers.origin else shown
                game = (spec or shown).create()
                start = game.read_position(headers.origin) if headers.origin else game.start()
            context = Context(start, self.is_pgn, headers.notes)
            moves = read_movetext(tokens, context)
        except BadInput as error:
            headers.fail(str(error))
        moves.game = shown.name
        parsed = headers.parsed_game(moves, _last_comment(tokens))
        unread = (each.text for each in (*headers.titles, *headers.commentary, *headers.rules))
        has_only_headers = not (parsed.notes or headers.titles or tokens)
        states_game = self.is_pgn or (has_only_headers and any(h.key for h in headers.rules))
        may_be_empty = origin or (states_game and not any(map(_TWO_TURNS.search, unread)))
        if not (listed or parsed.fault or may_be_empty):
            cause = "this is no record that solver reads: there are no moves in it"
            return replace(parsed, fault="; ".join([cause, *parsed.notes[:1]]))
        return parsed

    def _add_other_line(self, line: Line) -> None:
        if line.role is Role.COMMENT:
            self.comments += [token for token in line.tokens if token.kind is Kind.COMMENT]
        elif line.role is Role.COLUMNS:
            sides = [side_named(word) for word in _SIDE_WORD.findall(line.text)]
            self._has_columns = self._has_columns or len(sides) > 1
            header = Header("", "", line.text.strip(), line.number)
            if sides[:2] == [Side.BLACK, Side.WHITE]:
                self.headers.fail(header.message("has Black first, but White is the first player"))
            elif len(sides) == 1 and header.text.isalpha():
                self.headers.notes.append(header.message("is not understood, so it is left out"))
        elif line.role is Role.POSITION and "position" in self.headers.by_key:
            cause = f"a game starts from one position, but {quoted(line.text)} is another"
            self.headers.fail(f"{at_line(line.number)}{cause}")
        elif line.role is not Role.BLANK:
            key = "position" if line.role is Role.POSITION else line.key
            self.headers.add(Header(key, line.value, line.text, line.number))
            self.is_pgn = self.is_pgn or line.role is Role.TAG
            self.is_bare = False

    def _result_in(self, line: Line) -> str | None:
        """The words of a line that is a result. `White: resign` looks like a header."""
        if line.role is Role.HEADER and side_named(line.key):
            is_name = side_named(line.value) or line.value in self.headers.players.values()
            texts = [] if is_name else [line.text]
        elif line.role is Role.HEADER:
            texts = [] if key_of(line.key) in KEYS else [line.text]
        else:
            is_said = line.role is Role.TEXT and not line.text.rstrip().endswith("?")
            texts = [line.text, _plain_words(line.tokens)] if is_said else []
        return next((text for text in texts if self.headers.is_result(text)), None)

    def _take_result(self, line: Line) -> None:
        text = self._result_in(line) or line.text
        self.headers.add_result(text, line.number)
        self.has_ended = True
        if text != line.text:
            self.comments += [token for token in line.tokens if token.kind is Kind.COMMENT]

    def _without_result(self, row: Line) -> Sequence[Token]:
        """The row's tokens, less any words after its last move, which are read here."""
        tokens = row.tokens
        start, names = len(tokens), self.headers.players.values()
        for index in reversed(range(len(tokens))):
            token = tokens[index]
            is_name = start == index + 1 < len(tokens) and token.text in names
            if token.kind in (*MOVES, Kind.VARIATION, Kind.FAULT) and not is_name:
                break
            if token.kind in (Kind.WORD, Kind.SCORE, Kind.MOVE) or (
                token.kind is Kind.LABEL and start < len(tokens)
            ):
                start = index
        text = _plain_words(tokens[start:])
        comments = [token for token in tokens[start:] if token.kind is Kind.COMMENT]
        if text and self.headers.is_result(text):
            self.headers.add_result(text, tokens[start].line)
            self.has_ended = True
        elif row.first_number and start > 1 and (PROSE.search(text) or text[1:2].isdecimal()):
            header = Header("", "", text, tokens[start].line)
            self.headers.notes.append(header.message("is taken for a comment"))
            comments.insert(0, Token(Kind.COMMENT, text, header.line))
        else:
            return tokens
        start -= start > 0 and tokens[start - 1].kind is Kind.COMMA  # As in "d6,f3, resign".
        return [*tokens[:start], *comments]


def _plain_words(tokens: Sequence[Token]) -> str:
    """The words without comments and the marks of a table."""
    kept = (token for token in tokens if token.kind not in (Kind.COMMENT, Kind.GLYPH))
    return " ".join(t.text for t in kept if t.kind is not Kind.BREAK or t.text == "-").strip(" ,")


def _is_site_table(titles: Sequence[Line], row: Line) -> bool:
    """Abstract Play's table pastes as the two names, and then each number on its own line."""
    first, *rest = row.tokens
    is_pasted = first.text == "1" and bool(rest) and rest[0].text == "\t"
    return (
        is_pasted
        and [t.number for t in titles] == [first.line - 2, first.line - 1]
        and (row.number > first.line)
    )


def _last_comment(tokens: Sequence[Token]) -> Header | None:
    for token in reversed(tokens):
        if token.kind is Kind.COMMENT:
            return Header("", token.text.strip("[]"), token.text, token.line)
        if token.kind in MOVES:
            break
    return None
