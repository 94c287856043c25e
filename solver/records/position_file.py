"""A file with a position on each line, and how it is told from the record of a game."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby, islice

from solver.core.errors import BadInput
from solver.core.game import Position
from solver.core.movelist import play_moves
from solver.games.registry import GameSpec

from .header import Header, key_of
from .parsed import Movetext, ParsedGame, at_line
from .reading import json_start
from .stated_rules import stated_game
from .table import read_table, table_columns
from .text.game_starts import count_numbers, count_turns
from .text.line_context import read_lines
from .text.lines import Line, Role
from .text.splitting import games_in, is_heading, read_text_games, rules_in
from .text.tokens import MOVES, Kind

_RECORD_KEYS = {"white", "black", "result", "winner", "loser", "termination"}
_FURTHER_CELLS = re.compile(r'[a-mA-M@][0-9]+(?:"[,;]|[\t|]) ?"?([^\W\d]{3}[^0-9]*)$')
_SAMPLED = 20  # Lines.


@dataclass
class PositionFile:
    positions: list[Position] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Warnings from reading it."""
    may_be_one_game: bool = False
    """Whether its lines would also be the turns of a game."""

    def add(self, parsed: ParsedGame, given: GameSpec, moves: str, line: int) -> None:
        try:
            record = parsed.replay(given)
            self.positions.append(play_moves(record.positions[-1], moves))
        except BadInput as error:
            raise BadInput(on_line(str(error), line)) from None
        self.notes += [on_line(note, line) for note in record.notes]


def on_line(message: str, line: int) -> str:
    """The message with its line, which it may have already."""
    return message if message.startswith("line ") else at_line(line) + message


def read_position_file(text: str, given: GameSpec, moves: str = "") -> PositionFile | None:
    """The positions, each after `moves`. None if the text is a game record."""
    found = PositionFile()
    if json_start(text) is not None:
        return None
    columns = table_columns(text)
    if columns and _RECORD_KEYS.intersection(columns):
        return None
    if not columns and any(map(_is_of_record, read_lines(text))):
        return None
    try:
        for line, parsed in position_lines(text, given):
            found.add(parsed, given, moves, line)
    except BadInput:  # A faulty file is blamed as what it looks more like.
        if not columns and (_is_record(text, given) or not _is_mostly_positions(text, given)):
            return None
        raise
    if not columns:
        found.may_be_one_game = len(found.positions) > 1 and _is_record(text, given, as_one=True)
        labelled = (line.role is Role.HEADER and _is_position(line) for line in read_lines(text))
        if found.may_be_one_game and any(labelled):
            return None
    if not found.positions:
        raise BadInput("there is no position in it")
    return found


def _is_of_record(line: Line) -> bool:
    if line.role is Role.HEADER:
        return key_of(line.key) in _RECORD_KEYS
    if line.role is Role.COLUMNS:
        return "white" in line.text.lower() or "red" in line.text.lower()
    is_labelled = line.role is Role.MOVES and any(t.kind is Kind.LABEL for t in line.tokens)
    return line.role is Role.TAG or is_labelled


def _is_position(line: Line) -> bool:
    is_labelled = line.role is Role.HEADER and key_of(line.key) == "position"
    return is_labelled or line.role is Role.POSITION


def position_lines(text: str, given: GameSpec) -> Iterator[tuple[int, ParsedGame]]:
    """Each line as a game of its own, under the rules that were last stated above it."""
    if columns := table_columns(text):
        yield from read_table(text, columns, given)
        return
    sample = islice((line for line in read_lines(text) if line.role is Role.MOVES), _SAMPLED)
    is_listed = any(count_numbers(row) == 1 and count_turns(row) > 2 for row in sample)
    rules, is_apart = GameSpec(), True
    heading: list[Line] = []
    for number, run in groupby(read_lines(text, 1), lambda line: line.number):
        lines = list(run)
        if any(line.role is Role.MOVES or _is_position(line) for line in lines):
            try:
                rules, parsed = _parsed_game(rules, heading, _as_one_game(lines, is_listed), given)
            except BadInput as error:
                parsed = ParsedGame(fault=str(error))
            yield number, parsed
            heading, is_apart = [], False
        elif lines[0].role is Role.TEXT and not (is_apart or _is_heading(lines[0])):
            yield number, _not_a_position(lines[0])
        else:
            heading += [line for line in lines if line.role not in (Role.BLANK, Role.COMMENT)]
            is_apart = is_apart or lines[0].role is Role.BLANK
    yield from ((line.number, _not_a_position(line)) for line in heading if line.role is Role.TEXT)


def _is_heading(line: Line) -> bool:
    return is_heading(line.text) and not any(token.kind in MOVES for token in line.tokens)


def _not_a_position(line: Line) -> ParsedGame:
    header = Header("", "", line.text, line.number)
    return ParsedGame(fault=header.message("is not a position or a list of moves"))


def _as_one_game(lines: list[Line], is_listed: bool) -> list[Line]:
    """The parts of a line, less its comments, and the caption or number that names it."""
    lines = [
        replace(line, tokens=[token for token in line.tokens if token.kind is not Kind.COMMENT])
        for line in lines
        if line.role is not Role.COMMENT
    ]
    first = lines[0]
    if first.role is Role.MOVES and (cells := _FURTHER_CELLS.search(first.text[-200:])):
        end = max((n for n, token in enumerate(first.tokens) if token.kind in MOVES), default=0)
        first = replace(first, tokens=first.tokens[: end + 1])
        lines = [first, *lines[1:], Line(Role.TEXT, first.number, cells[1])]
    if first.role is Role.MOVES and first.key:
        return [Line(Role.TEXT, first.number, first.key), replace(first, key=""), *lines[1:]]
    if is_listed and count_numbers(first) == 1:
        tokens = [token for token in first.tokens if token.kind is not Kind.NUMBER]
        return [replace(first, tokens=tokens), *lines[1:]]
    return lines


def _parsed_game(
    rules: GameSpec, heading: Sequence[Line], lines: Sequence[Line], given: GameSpec
) -> tuple[GameSpec, ParsedGame]:
    """The rules from here on, and the game on one line."""
    parsed, *others = games_in([*heading, *lines], given)
    if others:
        raise BadInput("there are several games on this line")
    if headers := rules_in(heading):
        stated = stated_game(headers, None, Movetext(game=parsed.game.name), [])
        kept = rules.values if stated.name == rules.name else {}
        rules = GameSpec(stated.name, {**kept, **stated.values})
    return rules, replace(parsed, game=rules.merged(parsed.game))


def _is_record(text: str, given: GameSpec, as_one: bool = False) -> bool:
    """Whether the text starts with games in which every word has its place."""
    with suppress(BadInput):
        games = list(islice(read_text_games(text, given), _SAMPLED))
        if as_one:
            return len(games) == 1 and games[0].is_legal(given)
        return len(games) == 1 and not games[0].notes and games[0].is_legal(given)
    return False


def _is_mostly_positions(text: str, given: GameSpec) -> bool:
    sample = [parsed for _, parsed in islice(position_lines(text, given), _SAMPLED)]
    valid = sum(bool(parsed.origin) or parsed.is_legal(given) for parsed in sample)
    return len(sample) <= 1 or 2 * valid >= len(sample)
