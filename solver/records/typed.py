"""Games that were typed or pasted: a move list under any title, and PGN, which is one with tags."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from solver.core.errors import BadInput, located, quoted
from solver.core.game import Position, Side
from solver.core.movelist import Ending, plain_text, split_ending, split_turns
from solver.games.positions import shown_by_moves
from solver.games.registry import GAMES, GameSpec

from .entry import Entry

LONGEST_GAME = 200_000
"""Characters."""

_TAG = re.compile(r'\[(\w+)\s+"(.*)"\s*\]')
_NEXT_PGN_GAME = re.compile(r'^(?=[ \t]*\[Event\s+")', re.MULTILINE)
_FIELD = re.compile(r"(game|position|white|black|result|date)\s*:\s*(.*)", re.IGNORECASE)
_COMMENT = re.compile(r"\{[^{}]*\}|\((?=[^()]*[^\W\d_]{3})[^()]*\)|#.*")
_LABEL = re.compile(r"\b(?:white|black|moves?)\s*:|\b(?:turn|move|round)(?=\s*[0-9]+[.:)])", re.I)
_WORD = re.compile(r"[^\W_]+(?:@\w*)?")
# Also near misses, such as 5e or c4g4, so that a line with a typo is not taken for a title.
_MOVE_PART = re.compile(
    r"(?:[a-z]{1,2}[0-9]{1,3})+|[0-9]{1,2}[a-z](?:@\w*)?|\w*@[0-9]+", re.IGNORECASE
)
_NUMBER_CELL = re.compile(r"(?<![\w@])([0-9]+[.)]?),|,(?=[0-9]+[.)]?(?:,|$))")
_RULE = re.compile(r"[-=_+|:~`\s]*")


def read_typed(text: str, given: GameSpec) -> list[Entry]:
    games = _NEXT_PGN_GAME.split(text) if "[Event" in text else [text]
    games = [game for game in games if game.strip()]
    if len(games) > 1 and not _TAG.search(games[0]):
        del games[0]  # A title.
    return [replace(_read_game(game, given), number=number) for number, game in enumerate(games, 1)]


def _read_game(text: str, given: GameSpec) -> Entry:
    if len(text) > LONGEST_GAME:
        return Entry(fault=f"a move list has at most {LONGEST_GAME:,} characters")
    header, lines = _split_header(text)
    entry = Entry(
        names={side: header.get(side.value, "") for side in Side},
        origin=header.get("position"),
        date=header.get("date", "").replace("?", "").strip(".")[:30],
    )
    try:
        if another := next((line for line in lines if _spec_of_position(line) is not None), None):
            raise BadInput(f"a game starts from one position, but {quoted(another)} is another")
        lines, notes = _move_lines(lines)
        moves, ending = split_ending("\n".join(_without_table_marks(lines)))
        spec = _spec_shown(header, entry.origin, moves)
        game = given.merged(spec).create()
        turns = _read_turns(
            moves, game.read_position(entry.origin) if entry.origin else game.start()
        )
        if not turns and not (header.keys() & {"position", "variant"} or spec.values or spec.name):
            raise BadInput("there are no moves in it")
    except BadInput as error:
        return replace(entry, fault=str(error))
    stated = split_ending(plain_text(header.get("result", "")))[1]
    cause = "timeout" if header.get("termination") == "time forfeit" else stated.cause
    ending = Ending(ending.cause or cause, stated.winner or ending.winner)
    return replace(entry, turns=turns, game=spec, ending=ending, notes=notes)


def _split_header(text: str) -> tuple[dict[str, str], list[str]]:
    """The fields and tags, and the other lines."""
    header: dict[str, str] = {}
    lines = []
    for line in map(str.strip, text.split("\n")):
        if tag := _TAG.fullmatch(line):
            header[tag[1].lower()] = re.sub(r"\\(.)", r"\1", tag[2])
        elif (field := _FIELD.fullmatch(line)) and not _is_labelled_move(field[1], field[2]):
            header[field[1].lower()] = field[2]
        elif "position" not in header and _spec_of_position(line) is not None:
            header["position"] = line
        else:
            lines.append(line)
    return header, _COMMENT.sub(_unless_ending, plain_text("\n".join(lines))).split("\n")


def _unless_ending(comment: re.Match[str]) -> str:
    moves, ending = split_ending(comment[0])
    return comment[0] if ending != Ending() and not moves.strip() else " "


def _is_labelled_move(label: str, value: str) -> bool:
    words = _WORD.findall(value)
    is_move = bool(words) and all(map(_MOVE_PART.fullmatch, words))
    return label.lower() in ("white", "black") and (is_move or split_ending(value)[1] != Ending())


def _spec_of_position(text: str) -> GameSpec | None:
    if text.count("/") == 0 or "//" in text or re.search(r"[ac-vx-z]{3}", text, re.IGNORECASE):
        return None  # A link, or a title with a slash.
    for kind in GAMES.values():
        try:
            if (shown := kind.shown_by_position(text)) is not None:
                return GameSpec(kind.name, shown)
        except BadInput:
            return None
    return None


def _spec_shown(header: Mapping[str, str], origin: str | None, moves: str) -> GameSpec:
    spec = GameSpec()
    named = header.get("game", header.get("variant", "")).partition("#")[0].strip()
    if named.partition(":")[0].strip().lower() in GAMES or re.fullmatch(r"\w+:\w+=.*", named):
        with located("its game line"):  # Any other is a title, like "Game: club final".
            spec = GameSpec.read(named)
    if origin is not None:
        spec = spec.merged(_spec_of_position(origin) or GameSpec())
    return spec if spec.name else shown_by_moves(moves)


def _holds_moves(line: str) -> bool:
    words = [word for word in _WORD.findall(line) if not word.isdecimal()]
    parts = [bool(_MOVE_PART.fullmatch(word)) for word in words]
    if 2 * sum(parts) == len(parts) and parts:
        return parts[0] and (len(parts) > 2 or split_ending(line)[1] != Ending())
    return 2 * sum(parts) > len(parts)


def _move_lines(lines: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
    """The lines from the first move to the result, and a note on any text after them."""
    lines = [_LABEL.sub(" ", line).strip() for line in lines if not _RULE.fullmatch(line)]
    moves = [index for index, line in enumerate(lines) if _holds_moves(_without_title(line))]
    if not moves:  # A line with a slip in it is worth a message that names the slip.
        return [line for line in lines if any(map(_MOVE_PART.fullmatch, _WORD.findall(line)))], ()
    first, last = moves[0], moves[-1]
    if first and re.match(r"1(?:[.)]|\s*$)\s*\S{0,8}$", lines[first - 1]):
        first -= 1  # The first move's number on a line of its own, or a first move with a typo.
    while last + 1 < len(lines) and not _is_remark(lines[last + 1]):
        last += 1
    kept = [_without_title(lines[first]), *lines[first + 1 : last + 1]]
    ignored = lines[last + 1 : last + 2]
    return kept, tuple(f"the text from {quoted(line)} on is left out" for line in ignored)


def _without_title(line: str) -> str:
    title, colon, rest = line.partition(": ")
    is_title = colon and re.search(r"[^\W\d_]{3}", title) and not _holds_moves(title)
    return rest if is_title and (re.match(r"\s*1[.)]", rest) or ";" in rest) else line


def _is_remark(line: str) -> bool:
    rest, _ = split_ending(re.sub(r'[",|]', " ", line))
    return not re.match(r"\W*[0-9]+[.)\t]", line) and bool(re.search(r"[^\W\d_]{3}", rest))


def _without_table_marks(lines: Sequence[str]) -> Iterator[str]:
    """Takes out what a spreadsheet, Markdown or a list with bullets puts between the turns."""
    has_quoted_turns = any(re.search(r'"\w+, ?\w+[^"]*"', line) for line in lines)
    is_csv = any(re.search(r'",|,"', line) for line in lines) and has_quoted_turns
    is_csv = is_csv or any(_NUMBER_CELL.match(line) for line in lines)
    for line in lines:
        line = re.sub(r"^[-*>\u2022] +", "", line)
        parts = line.split('"')
        if is_csv and has_quoted_turns:
            parts[::2] = [outside.replace(",", " ") for outside in parts[::2]]
        line = " ".join(parts).replace("|", " ")
        if is_csv:
            line = _NUMBER_CELL.sub(r" \1 ", line).strip(", ")
        yield re.sub(r",(?=\s*[^\W\d_]{3})", " ", line)  # Before a word like resign.


def _read_turns(moves: str, start: Position) -> list[str]:
    if len(start.movers) == 2:
        # A comma can only part moves, and a table has a column for each side.
        moves = re.sub(r"(?<=@[0-9])([0-9]*)\s*,", r"\1 ", moves)
        if "/" not in moves:
            moves = re.sub(r"(@[0-9]+)[\s;]+(?=\w+@)(\w+@[0-9]+)", r"\1/\2", moves)
    elif "," not in moves:
        moves = _with_commas(moves)
    return split_turns(moves, start)


def _with_commas(moves: str) -> str:
    """Joins the stones of each turn, where something other than spaces parts the turns."""
    number = r"(?<!\S)[0-9]+(?:[.):]+|(?!\S))"
    for separator in (number, r"[;\t\n]"):
        turns = [part.split() for part in re.split(separator, moves) if part.strip(" \t\n;")]
        if len(turns) > 1:
            if len(turns[0]) > 1:
                return moves
            return re.sub(r"(?<=[a-z][0-9])([0-9]?) +(?=[a-z])", r"\1,", moves, flags=re.IGNORECASE)
    return moves
