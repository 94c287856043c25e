"""A spreadsheet with a game or a position in each row. Its columns are read as headers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from solver.core.errors import BadInput, quoted
from solver.games.registry import GameSpec
from solver.io.csv_tables import read_csv

from . import games_csv
from .header import RECORD_KEYS, Header, key_of
from .parsed import ParsedGame, at_line
from .text.splitting import read_cell

_MAX_ABOVE_HEADER = 20_000  # Characters.
_MOVE_COLUMNS = ("moves", "position", "fen", "opening")
_GAME_COLUMNS = {"game", "game_id", "winner"}
_ABOUT_A_GAME = {*RECORD_KEYS, "date", "event", "size", "rules", "variant"}
_REST_OF_TURN = re.compile(r"[a-m][0-9]{1,2}\b", re.IGNORECASE)
_IGNORED_KEYS = {"", "#", "no", "nr", "number", "id", "game_id", "name", "turns", "description"}
_IGNORED_KEYS |= {"pair_id", "white_score", "move_scores", "move_nodes", "move_seconds"}
_DECIMAL_ZEROS = re.compile(r"(?<=\A[0-9])[.,]0+\Z")  # As in a size of 6.0.
_OPENING = re.compile(
    r"(?:1[.)] ?)?(?:[a-z][0-9]+|\w\w@1/\w\w@1)(?: \S.*)?|start.*|[^@ ]+/.*", re.IGNORECASE
)
_MORE_THAN_A_TURN = re.compile(r"(?:1[.)] ?)?[^ .]+ \S|[^@ ]+/")
_MOVE_OR_POSITION = re.compile(r"[a-z@][0-9]|/|^start", re.IGNORECASE)


def table_columns(text: str) -> list[str] | None:
    """The columns if `text` is such a table. The one that holds the games comes first."""
    for line in text[:_MAX_ABOVE_HEADER].lower().split("\n"):
        names = [re.sub(r"[ -]", "_", cell.strip(' "')) for cell in re.split("[,;\t|]", line)]
        content = next((name for name in _MOVE_COLUMNS if name in names), None)
        others = [name for name in names if name and name != content]
        if content and others and all(re.fullmatch(r"[^/@]{1,40}", name) for name in others):
            columns = [content, *sorted(others, key=lambda name: name not in _GAME_COLUMNS)]
            is_sure = content == "moves" and columns[1] in _GAME_COLUMNS
            return columns if is_sure or _starts_with_games(text, columns) else None
    return None


def _starts_with_games(text: str, columns: list[str]) -> bool:
    """Whether the first rows are whole games, and not the turns of one game."""
    if columns[0] in ("position", "fen") or _ABOUT_A_GAME.intersection(map(key_of, columns)):
        return True
    try:
        cells = [row[columns[0]] or "" for _, row in islice(_game_rows(text, columns), 2)]
    except BadInput:
        return False
    are_openings = all(_OPENING.fullmatch(cell) for cell in cells)
    return are_openings and any(_MORE_THAN_A_TURN.match(cell) for cell in cells)


def read_table(text: str, columns: list[str], given: GameSpec) -> Iterator[ParsedGame]:
    lines = text.split("\n")
    for number, row in _game_rows(text, columns):
        parsed = read_row(row, given, number)
        content, following, *_ = [*row.values(), ""][list(row).index(columns[0]) :]
        is_unquoted = f"{content},{following}".replace(" ", "") in lines[number - 1].replace(
            " ", ""
        )
        if content and following and _REST_OF_TURN.match(following) and is_unquoted:
            cause = f"{quoted(following)} may be the rest of a turn; put the moves in quotes"
            parsed = replace(parsed, fault=at_line(number) + cause)
        yield replace(parsed, line=number)


def _game_rows(text: str, columns: list[str]) -> Iterator[tuple[int, dict[str, str | None]]]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    for number, row in read_csv(lines, columns[:2]):
        has_id = (row.get("game_id") or "")[:1].isdecimal()
        cells = "".join(row.get(column) or "" for column in _MOVE_COLUMNS)
        has_players = cells and row.get("white") and row.get("black")
        if has_id or has_players or _MOVE_OR_POSITION.search(cells):  # Not a row like a total.
            yield number, row


def read_row(cells: Mapping[str, object], given: GameSpec, line: int = 0) -> ParsedGame:
    """The game in a row, or in a JSON object that has a row's fields."""
    row = {
        column: None if cell is None else str(cell).strip()
        for column, cell in cells.items()
        if isinstance(cell, str | int | float | None)
    }
    if parsed := games_csv.read_parsed_row(row):
        return parsed
    content = next((name for name in _MOVE_COLUMNS if name in row), "moves")
    headers = [
        Header(column, _DECIMAL_ZEROS.sub("", cell), f"{column}: {cell}", line)
        for column, cell in row.items()
        if cell and column != content and column not in _IGNORED_KEYS
    ]
    parsed = read_cell(row.get(content) or "", headers, line, given)
    game_id = (row.get("game_id") or "")[:15]
    return replace(parsed, number=int(game_id) if game_id.isdecimal() else 0)
