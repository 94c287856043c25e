"""Tells what each line of a text is: a header, a position, moves, a comment or other words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from solver.core.endings import read_ending, side_named
from solver.core.errors import BadInput
from solver.games.positions import split_position

from ..header import KEYS, key_of
from .tokens import BRANCH, MOVES, PROSE, TAG, Kind, Source, Token, number_of


class Role(Enum):
    BLANK = auto()
    TAG = auto()
    HEADER = auto()
    POSITION = auto()
    MOVES = auto()
    NUMBER = auto()  # A move number and nothing else.
    COMMENT = auto()
    COLUMNS = auto()  # A table's heading, such as "Turn  White  Black".
    TEXT = auto()


@dataclass(slots=True)
class Line:
    role: Role
    number: int
    text: str = ""
    tokens: Sequence[Token] = ()
    key: str = ""
    """A header's name, or the caption before some moves."""
    value: str = ""

    @property
    def words(self) -> list[Token]:
        """The tokens that say something about the game."""
        return [token for token in self.tokens if token.kind not in _SILENT]

    @property
    def first_number(self) -> int | None:
        for token in self.tokens:
            if token.kind not in _SILENT:
                return number_of(token) if token.kind is Kind.NUMBER else None
        return None


_SILENT = (Kind.COMMENT, Kind.BREAK, Kind.COMMA)
_BLANK = re.compile(r'[-=_+|:~`,;"\s]*$|\*{3,}\s*$|\s*```\w*\s*$')
_MARGIN = re.compile(r'(?:[ \t|,]|;(?=;|\S)(?<![^\n;];)(?=[;\w"]{0,40}[;:])|[-*>•] +(?=\S)|\*\*)*')
_SEPARATOR = r'["*]{0,2} ?(?:[:=]|[\t,;|]|- )[ \t*]*'
_HEADER = re.compile(rf'"?([^\W\d_][\w \'-]{{0,40}}?)(?: ?\([^()\n]{{1,20}}\))?({_SEPARATOR})')
_NOT_A_KEY = re.compile(r"(?:turn|move|round|ply) ?[0-9]|https?:", re.IGNORECASE)
_NEXT_HEADER = re.compile(
    rf"(?:[ \t,;|]|\*\*)(?:{'|'.join(sorted(KEYS, key=len, reverse=True))}|moves|player ?[12]"
    r"|red|blue|board size)\*{0,2}(?: ?:|\t)",
    re.IGNORECASE,
)
_COLUMN_WORDS = (
    r"white|black|red|blue|w|b|player ?[12]|turns?|moves?|rounds?|ply|no|nr|number|list|stones"
    r"|time|comments?|notes?|positions?|fen|name"
)
_COLUMNS = re.compile(
    rf'(?!\w$|.*[:=] *\w|# \w+$)[ "#|]*(?:(?:{_COLUMN_WORDS})\b(?:\'s\b|[^\w\'])*)+', re.IGNORECASE
)
VALID_MOVE = re.compile(r"[a-m][0-9]{1,2}\b|.*[@,]", re.IGNORECASE)
_POSITION = re.compile(
    r"""["']?(?:position )?(?:start|(?:fen )?"""
    r"""(?:[-.…wb][^\s/0-9]{0,40} ?|[0-9] ?[a-z]\b[^@\n]{0,400}?)/)""",
    re.I,
)
_POSITION_CAPTION = re.compile(
    r"([0-9]+(?=[.)]? )|[^/@#{(:\t,;|]{1,80})[.):\t,;| ][ \t]{0,9}(?=[^@\n]{1,400}/)"
)
_POSITION_END = re.compile(
    r'["\'#{(]|//|(?<![\s,;|])[\s,;|]*$|[\t|;,](?= ?[^\W\d]{3})(?! ?(?:white|black|moves)\s)', re.I
)
_START = re.compile(r"(?:position )?start(?:pos)?(?: moves\b.*| [^\W\d][0-9].*| \S+@.*)?", re.I)


def scan(source: Source, number: int) -> Iterator[Line]:
    """Yields each line of the text with its role, counting the lines from `number`."""
    start, end = 0, -1
    while start < len(source.plain):
        if start > end:
            end = source.line_end(start, number)
            if tokens := source.plain_tokens(start, number, end):
                yield Line(Role.MOVES, number, source.raw[start:end], tokens)
                start, number = end + 1, number + 1
                continue
            if _BLANK.match(source.plain, start, end):
                yield Line(Role.BLANK, number)
                start, number = end + 1, number + 1
                continue
        lines, stop = _next_lines(source, start, end, number)
        yield from lines
        if stop > end:
            number += source.plain.count("\n", end, stop)
            end = source.line_end(stop, number)
        start = stop
        if _BLANK.match(source.plain, start, end):
            start, number = end + 1, number + 1


def _next_lines(source: Source, start: int, end: int, number: int) -> tuple[list[Line], int]:
    """The lines that begin at offset `start`, and the offset at which they end."""
    plain, raw = source.plain, source.raw
    start = margin.end() if (margin := _MARGIN.match(plain, start, end)) else start
    if tag := TAG.match(plain, start, end):
        source.has_tags = True
        value = re.sub(r'\\(["\\])', r"\1", raw[slice(*tag.span(tag.lastindex or 0))])
        text = raw[start : tag.end()].strip()
        return [Line(Role.TAG, number, text, key=tag[1], value=value)], tag.end()
    if end - start < 200 and _COLUMNS.fullmatch(plain, start, end):
        return [Line(Role.COLUMNS, number, plain[start:end])], end
    if position := _position(plain, start, end, number):
        return position
    if (caption := _POSITION_CAPTION.match(plain, start, end)) and key_of(caption[1]) not in KEYS:
        position = _position(plain, caption.end(), end, number)
        if position and "/" in position[0][0].value:
            title = [Line(Role.TEXT, number, caption[1])] if PROSE.search(caption[1]) else []
            return [*title, *position[0]], position[1]
    if (header := _HEADER.match(plain, start, end)) and (found := _header(source, header, number)):
        return found
    tokens, stop = source.tokens(start, number, end)
    return list(_classify_tokens(tokens, raw[start:stop].strip(), number)), stop


def _position(plain: str, start: int, end: int, number: int) -> tuple[list[Line], int] | None:
    """A position, valid or not. Moves that follow it are read as a line of their own."""
    if not _POSITION.match(plain, start, end):
        return None
    start += plain[start] in "\"'"
    stop = found.start() if (found := _POSITION_END.search(plain, start, end)) else end
    text = plain[start:stop]
    try:
        origin, moves = split_position(text)
    except BadInput:  # It has a board's rows, but too few or too many.
        origin, moves = text, ""
    if origin is None:
        if not _START.fullmatch(text.strip()):
            return None
    elif re.search(r"[ac-vx-z]{3}", re.sub("(?i)white|black", "", origin), re.IGNORECASE):
        return None  # A title with a slash.
    return [Line(Role.POSITION, number, text, value=origin or "start")], stop - len(moves)


def _header(source: Source, header: re.Match[str], number: int) -> tuple[list[Line], int] | None:
    """A `key: value` line or labelled moves. None if the words before the separator are no key."""
    start, end, key = header.start(), header.endpos, key_of(header[1])
    if key == "moves" or (
        key not in KEYS and (not set(":=") & set(header[2]) or _NOT_A_KEY.match(header[0]))
    ):
        return None
    following = _NEXT_HEADER.search(source.plain, header.end(), end)
    stop = following.start() + 1 if following else end
    text = source.raw[start:stop].strip().rstrip(",;| \t")
    value = source.raw[header.end() : stop].strip().rstrip(",;| \t*")
    if following:
        value = re.sub(r"(?i) (?:vs?\.?|-)$", "", value)
    if value.count('"') == 1 and text.startswith('"'):
        value = value.rstrip('"')
    elif value.startswith('"') and value.endswith('"'):
        value = value[1:-1].replace('""', '"')
    if key == "position" and (position := _position(source.plain, header.end(), stop, number)):
        line = replace(position[0][0], role=Role.HEADER, text=text, key=key)
        return [line], position[1]
    line = Line(Role.HEADER, number, text, key=source.raw[slice(*header.span(1))], value=value)
    if key in KEYS and key not in ("white", "black", "game"):
        return [line], stop
    tokens, last = source.tokens(header.end(), number, stop)
    words = [token for token in tokens if token.kind is not Kind.COMMENT]
    first = next((token for token in words if token.kind in MOVES), None)
    if not (first and VALID_MOVE.match(first.text) and _holds_moves(tokens)):
        return [line], stop
    if side_named(header[1]):
        label = Token(Kind.LABEL, header[1], number)
        return [Line(Role.MOVES, number, text, [label, *tokens], value=value)], last
    return [Line(Role.MOVES, number, text, tokens, line.key, value)], last


def _classify_tokens(tokens: list[Token], text: str, number: int) -> Iterator[Line]:
    """Yields the tokens as a line with its role, or as several where a game follows a score."""
    last_move = max((n for n, token in enumerate(tokens) if token.kind in MOVES), default=0)
    cuts = [n + 1 for n, token in enumerate(tokens[:last_move]) if token.kind is Kind.SCORE]
    if cuts and not _holds_moves(tokens):
        cuts = []
    for start, end in zip([0, *cuts], [*cuts, len(tokens)], strict=True):
        part = tokens[start:end]
        line = Line(Role.MOVES, part[0].line if part else number, text[:1000], part)
        kinds = {token.kind for token in line.words}
        if not kinds:
            line.role = Role.COMMENT
        elif kinds == {Kind.NUMBER}:
            line.role = Role.NUMBER
        elif not _holds_moves(part):
            line.role = Role.TEXT
        yield line


def _holds_moves(tokens: Sequence[Token]) -> bool:
    """Whether a line is moves, perhaps with a typo, and not words that look like one."""
    kinds = [token.kind for token in tokens if token.kind not in _SILENT]
    words = [token for token in tokens if token.kind not in _SILENT]
    first = next((n for n, k in enumerate(kinds) if k not in (Kind.NUMBER, Kind.LABEL)), None)
    if first is None:
        return False
    if kinds[first] in (Kind.VARIATION, Kind.GLYPH, Kind.FAULT):
        return Kind.WORD not in kinds[:2]
    if kinds[first] not in MOVES:
        is_numbered = kinds[0] is Kind.NUMBER and not words[0].text.isdecimal()
        is_branch = len(kinds) == first + 1 and BRANCH.fullmatch(words[first].text)
        is_near = any(kind in MOVES for kind in kinds[first + 1 : first + 4])
        is_typo = kinds[first] is Kind.WORD and not PROSE.search(words[first].text)
        return bool(is_branch) or (is_near and (is_numbered or is_typo))
    if first or not words[0].text.isalnum() or kinds[1:2] not in ([Kind.WORD], [Kind.SCORE]):
        return True
    rest = " ".join(token.text for token in words[1:])  # After one cell: "K2 vs Anna".
    return not (PROSE.search(rest) or re.match(r"(?i)vs?\b", rest)) or read_ending(rest) is not None
