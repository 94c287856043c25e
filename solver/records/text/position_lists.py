"""A text with a position or a whole game on each line, such as a file of openings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from solver.core.errors import BadInput
from solver.games.registry import GameSpec

from ..header import RECORD_KEYS, Header, key_of
from ..parsed import Movetext, ParsedGame
from ..stated_rules import stated_game
from .line_context import read_lines
from .lines import Line, Role
from .splitting import games_in, is_heading, rules_in
from .tokens import MOVES, Kind


def has_players_or_results(text: str) -> bool:
    """Whether a tag, a header, a column or a label shows that the text records games."""
    return any(
        line.role is Role.TAG
        or (line.role is Role.HEADER and key_of(line.key) in RECORD_KEYS)
        or (line.role is Role.COLUMNS and any(s in line.text.lower() for s in ("white", "red")))
        or (line.role is Role.MOVES and any(token.kind is Kind.LABEL for token in line.tokens))
        for line in read_lines(text)
    )


def read_line_games(text: str, given: GameSpec, keeps_comments: bool) -> Iterator[ParsedGame]:
    """Each line as a game of its own, under the rules that were last stated above it."""
    rules, is_apart = GameSpec(), True
    heading: list[Line] = []
    for number, run in groupby(read_lines(text, 1), lambda line: line.number):
        parts = list(run)
        if any(p.role in (Role.MOVES, Role.POSITION) or p.key == "position" for p in parts):
            parts = _with_title(parts if keeps_comments else list(map(_without_comments, parts)))
            try:
                rules, parsed = _parsed_game(rules, heading, parts, given)
            except BadInput as error:
                parsed = ParsedGame(fault=str(error))
            yield replace(parsed, line=number)
            heading, is_apart = [], False
        elif parts[0].role is Role.TEXT and not (is_apart or _is_heading(parts[0])):
            yield _broken_line_game(parts[0])
        else:
            heading += [part for part in parts if part.role not in (Role.BLANK, Role.COMMENT)]
            is_apart = is_apart or parts[0].role is Role.BLANK
    yield from (_broken_line_game(line) for line in heading if line.role is Role.TEXT)


def _is_heading(line: Line) -> bool:
    return is_heading(line.text) and not any(token.kind in MOVES for token in line.tokens)


def _broken_line_game(line: Line) -> ParsedGame:
    header = Header("", "", line.text, line.number)
    return ParsedGame(fault=header.message("is not a position or a list of moves"))


def _without_comments(part: Line) -> Line:
    return replace(part, tokens=[token for token in part.tokens if token.kind is not Kind.COMMENT])


def _with_title(parts: list[Line]) -> list[Line]:
    """The parts of a line, with its caption as a title."""
    first, *rest = parts
    if first.role is Role.MOVES and first.key:
        return [Line(Role.TEXT, first.number, first.key), replace(first, key=""), *rest]
    return [first, *rest]


def _parsed_game(
    rules: GameSpec, heading: Sequence[Line], parts: Sequence[Line], given: GameSpec
) -> tuple[GameSpec, ParsedGame]:
    """The rules from here on, and the game on one line."""
    parsed, *others = games_in([*heading, *parts], given)
    if others:
        raise BadInput("there are several games on this line")
    if headers := rules_in(heading):
        stated = stated_game(headers, None, Movetext(game=parsed.game.name), [])
        kept = rules.values if stated.name == rules.name else {}
        rules = GameSpec(stated.name, {**kept, **stated.values})
    return rules, replace(parsed, game=rules.merged(parsed.game))
