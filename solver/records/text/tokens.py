"""The words of a line of moves. Every character becomes part of a token."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from solver.core.endings import SCORE, SIDE_WORDS, read_ending
from solver.core.errors import BadInput
from solver.core.movelist import plain_text

from ..parsed import at_line
from ..record import GLYPHS

MAX_LINE_LENGTH = 200_000
MAX_COMMENT_LENGTH = 100_000
MAX_GAME_WORDS = 50_000
MAX_NESTING = 150


class Kind(Enum):
    MOVE = "move"
    QUOTED_MOVE = "quoted_move"  # A turn with commas, as CSV writes it.
    NUMBER = "number"
    LABEL = "label"  # The side whose moves follow.
    SCORE = "score"
    GLYPH = "glyph"
    COMMENT = "comment"
    VARIATION = "variation"
    COMMA = "comma"
    BREAK = "gap"  # Parts two turns more firmly than a space: a semicolon, a tab, a bar.
    WORD = "word"  # Anything else, which must be a result, a name or part of a title.
    FAULT = "fault"


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str
    line: int
    inner: Sequence[Token] = ()
    """A variation's tokens."""

    def __str__(self) -> str:
        return self.text


MOVES = (Kind.MOVE, Kind.QUOTED_MOVE)
BRANCH = re.compile(r"([a-h])[.):]?", re.IGNORECASE)
PROSE = re.compile(r"[^\W\d_]{3}|[^\W\d_a-zA-Z]{2}")
TAG = re.compile(
    r"""[ \t]*\[[ \t]*(\w[\w+#=:-]{0,250})[ \t]*"""
    r"""(?:"((?:[^"\\\n]|\\.)*)"|"(.{0,200}?)"(?=[ \t]*\][ \t]*(?:\[|$))|'([^'\n]*)')[ \t]*\]""",
    re.MULTILINE,
)
_ORDER = r"(?:[0-9] ?[a-z] ?|[a-z0-9]{0,3})@ ?[0-9]+"
# Also near misses, such as 5e or c4g4, so that a line with a typo is not taken for a title.
_CELL = r"(?:(?:[a-z]{1,2}[0-9]{1,3}){1,3}|[0-9]{1,2}[a-z]@?)"
_MOVE = rf"(?:{_ORDER}(?: */ *{_ORDER})?|{_CELL}(?:[,+/-]{_CELL})*)(?![\w@])"
_SIGNS = "|".join(map(re.escape, sorted(GLYPHS, key=len, reverse=True)))
_TOKEN = re.compile(
    "[ ]*(?:"
    + "|".join(
        (
            rf"(?P<score>{SCORE}|\*(?!\*))",
            rf"(?P<label>(?:{SIDE_WORDS}|[wb]) ?:"
            rf'|(?:(?!p[12])(?:{SIDE_WORDS})|[wb])(?: plays)?(?=(?:[ \t,;|"]|- ){{1,9}}{_MOVE}))',
            rf"(?P<move>{_MOVE})",
            r"(?P<number>[0-9]{1,6}(?:\.0+(?=[,;\t])"
            r"|\.? ?(?:\.{2,4}|…)|[.:](?![0-9](?![a-z] ?@))| ?-(?= [a-z]))"
            r'|(?:[0-9]{1,3}|[0-9]{4,6}(?=[\t,;)]))(?![^\s,;|"()]))',
            rf'(?P<quoted_move>"{_CELL}(?:, ?{_CELL})+")',
            rf"(?P<glyph>\$[0-9]{{1,3}}|[!?‼⁇⁈⁉]+|(?:{_SIGNS})(?![\w>=+-]))",
            r"(?P<comma>,)",
            r"(?P<gap>[\t|→]|[-=]>|-(?![^\s]))",
            r"(?P<mark>[{();\[]|#(?!$)|(?<!:)//|(?<![^\n])%)",
            rf"(?P<skip>(?:turn|move|round|ply) ?(?=[0-9]+(?:[.:)]|[ \t]+{_MOVE}))|moves ?:"
            rf"|/(?= ?(?:{_ORDER}|black|blue))"
            r'|\*\*|",+ *$|["`#\']|[.…]+(?![./\w])|(?<=\w)\.|[^\S\n])',
            r'(?P<word>[^\s,;|(){"!?]+)',
        )
    )
    + ")",
    re.IGNORECASE | re.MULTILINE,
)
_PLAIN_LINE = re.compile(
    r"(?:(?:[0-9]{1,3}\. )?[a-m][0-9]{1,2}(?:,[a-m][0-9]{1,2}){0,2}(?: |$)){1,200}"
)
_STARTS_NEXT_TURN = re.compile(  # With the next turn, and not with words about one.
    rf"\W{{0,9}}(?:turn |move |round |(?:{SIDE_WORDS}): ?)?"
    rf"(?:[0-9]+\W{{1,5}})?{_MOVE}(?! [a-z]{{2,}} [a-z])",
    re.IGNORECASE,
)
_ANY_TURN = re.compile(r"\b[a-m][0-9]{1,2}\b|@ ?[0-9]", re.IGNORECASE)
_KINDS = {kind.value: kind for kind in Kind}
_TAG_LINE = re.compile(r'\n[ \t]*\[\w+ "[^\n]*"\][ \t]*\n[ \t]*\[\w+ "')


class _AsciiForms(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = plain_text(chr(code)) or " "
        return self.setdefault(code, plain if len(plain) == 1 else chr(code))


class Source:
    """A text, and the same with ASCII for other keyboards' signs, character for character."""

    def __init__(self, text: str) -> None:
        self.raw = text
        self.plain = text if text.isascii() else text.translate(_AsciiForms())
        self.has_tags = False
        """Whether the game under way is PGN, where a semicolon starts a comment."""

    def line_end(self, start: int, line: int) -> int:
        end = self.plain.find("\n", start, start + MAX_LINE_LENGTH + 1)
        if end < 0 and len(self.plain) - start > MAX_LINE_LENGTH:
            raise BadInput(f"{at_line(line)}a line has at most {MAX_LINE_LENGTH:,} characters")
        return len(self.plain) if end < 0 else end

    def plain_tokens(self, start: int, line: int, end: int) -> list[Token] | None:
        """What `tokens` gives, but quickly, for the commonest line: only numbers and turns."""
        if not _PLAIN_LINE.fullmatch(self.plain, start, end):
            return None
        number, move, words = Kind.NUMBER, Kind.MOVE, self.plain[start:end].split()
        return [Token(number if word[-1] == "." else move, word, line) for word in words]

    def tokens(self, start: int, line: int, end: int) -> tuple[list[Token], int]:
        """The tokens up to `end` or a tag, and where they stop.

        A comment or a variation that is still open there takes in the following lines.
        """
        tokens: list[Token] = []
        outer: list[tuple[list[Token], int, int]] = []  # With the start and line of each "(".
        for _ in range(MAX_GAME_WORDS):
            if not (match := _TOKEN.match(self.plain, start, end)) or not match.lastgroup:
                if not outer or end == len(self.plain) or _is_title(outer[0][0]):
                    start = end
                    break
                start, line = end + 1, line + 1
                end = self.line_end(start, line)
                continue
            group, text, start = match.lastgroup, match[match.lastgroup], match.end()
            if kind := _KINDS.get(group):
                tokens.append(Token(kind, text, line))
            elif group == "skip":
                continue
            elif text == "(":
                if len(outer) == MAX_NESTING:
                    raise BadInput(f"{at_line(line)}brackets nest at most {MAX_NESTING} deep")
                outer.append((tokens, start, line))
                tokens = []
            elif text == ")" and outer:
                inner, (tokens, opened, first_line) = tokens, outer.pop()
                tokens.append(_in_brackets(inner, self.raw[opened : start - 1], first_line, tokens))
            elif text == ")":
                if tokens and (tokens[-1].kind is Kind.NUMBER or BRANCH.fullmatch(tokens[-1].text)):
                    tokens[-1].text += text
                else:
                    tokens.append(Token(Kind.WORD, text, line))
            elif text == "[" and TAG.match(self.plain, start - 1, end):
                start -= 1
                break
            else:
                token, start = self._read_after_mark(text, start, end, line, tokens, bool(outer))
                tokens.append(token)
                if start > end:
                    line += self.plain.count("\n", end, start)
                    end = self.line_end(start, line)
        else:
            raise BadInput(f"{at_line(line)}a game has at most {MAX_GAME_WORDS:,} words")
        if outer:
            return [*outer[0][0], Token(Kind.FAULT, "a ( is never closed", outer[0][2])], start
        return tokens, start

    def _read_after_mark(
        self, mark: str, start: int, end: int, line: int, before: list[Token], is_nested: bool
    ) -> tuple[Token, int]:
        """The comment that `mark` may open, and its end."""
        if mark == "{":
            close = self.plain.find("}", start, start + MAX_COMMENT_LENGTH)
            if close < 0 or self._is_unclosed(start, close):
                return Token(Kind.FAULT, "a { is never closed", line), end
            return _comment_token(self.raw[start:close], line), close + 1
        if mark == "[":
            return Token(Kind.WORD, mark, line), start
        if mark == ";" and not self._opens_comment(start, end, before):
            return Token(Kind.BREAK, mark, line), start
        if is_nested and not self.has_tags and self.plain.find(")", start, end) >= 0:
            return Token(Kind.WORD, mark, line), start  # As in "(game #3)".
        return _comment_token(self.raw[start:end].lstrip("#"), line), end

    def _is_unclosed(self, start: int, close: int) -> bool:
        """Whether a comment runs over moves into another comment, or into the next game."""
        if _TAG_LINE.search(self.plain, start, close):
            return True
        inner = self.plain.find("{", start, close)
        return inner >= 0 and _ANY_TURN.search(self.plain, start, inner) is not None

    def _opens_comment(self, start: int, end: int, before: list[Token]) -> bool:
        """Whether a semicolon opens a comment, as in PGN, and does not just part two turns."""
        if any(token.text == ";" for token in before[-9:]):
            return False
        rest, is_apart = self.plain[start:end], self.plain[start - 2 : start - 1] in " \t\n"
        if not before:
            return self.has_tags or bool(PROSE.search(rest) and ";" not in rest)
        if _STARTS_NEXT_TURN.match(rest) and not (self.has_tags and is_apart):
            return False
        if self.has_tags and (PROSE.search(rest.partition(";")[0]) or not rest.strip()):
            return True
        if not is_apart or ";" in rest:
            return False
        if self.has_tags:
            return any(token.kind is Kind.NUMBER for token in before)
        return PROSE.search(rest) is not None


def _comment_token(text: str, line: int) -> Token:
    return Token(Kind.COMMENT, " ".join(text.split()), line)


def _is_title(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and tokens[0].kind is Kind.WORD


def _in_brackets(inner: list[Token], text: str, line: int, before: Sequence[Token]) -> Token:
    """The token for a text in brackets: a variation, a move number, a sign or a comment."""
    kinds = [token.kind for token in inner]
    if kinds == [Kind.NUMBER] and (not before or before[0].text.startswith("(")):
        return Token(Kind.NUMBER, f"({inner[0].text})", line)
    if kinds == [Kind.GLYPH]:
        return inner[0]
    if Kind.FAULT in kinds:
        return inner[kinds.index(Kind.FAULT)]
    # A near miss, such as (12s), is no reason to take it for a variation.
    moves = [n for n, t in enumerate(inner) if t.kind in MOVES and not t.text[-1].isalpha()]
    words = [n for n, t in enumerate(inner) if t.kind in (Kind.WORD, Kind.SCORE)]
    if moves and words and words[0] > moves[-1]:
        ending = " ".join(inner[n].text for n in words)
        if read_ending(ending) is not None:
            inner, words = [*inner[: words[0]], _comment_token(ending, line)], []
    if moves and not any(PROSE.search(inner[n].text) for n in words):
        return Token(Kind.VARIATION, text[:100], line, inner)
    return _comment_token(text[:MAX_COMMENT_LENGTH], line)


def number_of(token: Token) -> int:
    return int(token.text.strip("().…:- ").partition(".")[0])


def resumes_round(token: Token) -> bool:
    """Whether a number is like `2...`, which goes before Black's turn."""
    return token.text.endswith(("..", "…"))
