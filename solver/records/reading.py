"""The one reader: it tells a file's format by its content, and gives its games."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal

from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.io.reading import decode, read_bytes
from solver.io.studies_file import SQLITE_MAGIC, is_database, read_studies
from solver.io.terminal import counted

from . import abstract_play
from .header import KEYS, RECORD_KEYS
from .json_values import as_list, fields, find_json, read_values
from .parsed import ParsedGame
from .studies import parse_study
from .table import read_row, read_table, table_columns
from .text.position_lists import has_players_or_results, read_line_games
from .text.splitting import read_text_games
from .text.tokens import TAG

Expected = Literal["games", "positions", "openings"]
"""Settles text that fits two readings. A caller that expects positions prefers to take each line
by itself, and one that expects openings insists on it."""

_MAX_WRAPPINGS = 3
_SAMPLED_GAMES = 20
_OTHER_GAME = ParsedGame(fault="it is neither Catchup nor Complexity")
_TAG_LINE = re.compile(rf"^{TAG.pattern}", re.MULTILINE)


@dataclass(frozen=True)
class GameFile:
    games: Sequence[ParsedGame]
    """There is at least one, though any of them may be broken."""
    notes: tuple[str, ...] = ()
    """Warnings about the whole file."""
    is_position_list: bool = False


def read_file(name: str, given: GameSpec, expected: Expected = "games") -> GameFile:
    """The games in a file, or on stdin for `-`."""
    if is_database(Path(name)):  # Its newest changes may be in the journal beside it.
        return _require_games(GameFile(_renumber(map(parse_study, read_studies(Path(name))))))
    return read_games(read_bytes(name), given, expected)


def read_games(content: str | bytes, given: GameSpec, expected: Expected = "games") -> GameFile:
    """The games in a text, or in the bytes of a file."""
    notes: list[str] = []
    if isinstance(content, bytes) and content.startswith(SQLITE_MAGIC):
        with NamedTemporaryFile(buffering=0) as copy:
            copy.write(content)
            return read_file(copy.name, given)
    text = content = decode(content, notes.append) if isinstance(content, bytes) else content
    if not text or text.isspace():
        raise BadInput("it is empty")
    start = find_json(text)
    if start is not None and not _TAG_LINE.search(text, 0, start):  # Under a tag it is a comment.
        file = _read_json(text, start, given)
    elif _TAG_LINE.search(text, 0, 1000):
        file = GameFile(_renumber(read_text_games(text, given)))
    elif columns := table_columns(text):
        is_list = expected != "games" and not RECORD_KEYS.intersection(columns)
        file = GameFile(_by_id(list(read_table(text, columns, given))), is_position_list=is_list)
    else:
        file = _read_text(text, given, expected)
    return _require_games(replace(file, notes=(*notes, *file.notes)))


def count_games(count: int) -> str:
    return counted(count, "game")


def _require_games(file: GameFile) -> GameFile:
    if not file.games:
        raise BadInput("; ".join(["it holds no game of Catchup or Complexity", *file.notes]))
    if all(game.fault and not game.turns for game in file.games):
        raise BadInput(file.games[0].fault)
    return file


def _read_text(text: str, given: GameSpec, expected: Expected) -> GameFile:
    """Games that may take several lines each, or else a list with one on each line."""
    try:
        sample = list(islice(read_text_games(text, given), _SAMPLED_GAMES))
    except BadInput:  # A long list of positions is past the limits of one game.
        sample = []
    fits = bool(sample) and all(game.is_legal(given) for game in sample)
    may_be_list = not (fits and expected == "games") and not has_players_or_results(text)
    if may_be_list or expected == "openings":
        lines = _renumber(read_line_games(text, given, keeps_comments=expected == "games"))
        one_game = sample[0] if fits and len(sample) == 1 else None
        if expected == "openings" or _is_list(lines, one_game, given, expected):
            doubt = "each line is taken as a position; if they are one game, add `select` 1"
            is_doubtful = one_game and len(lines) > 1 and expected == "positions"
            return GameFile(lines, (doubt,) if is_doubtful else (), is_position_list=True)
    return GameFile(_renumber(read_text_games(text, given)))


def _is_list(
    lines: Sequence[ParsedGame], one_game: ParsedGame | None, given: GameSpec, expected: Expected
) -> bool:
    """Whether `lines` are the better reading. `one_game` is the other reading, if that is legal."""
    if one_game:  # A position with moves under it is a game.
        is_set_up = one_game.origin and len(lines) > 1
        return not is_set_up and all(line.is_legal(given) for line in lines)
    sample = lines[:_SAMPLED_GAMES]
    legal = sum(line.is_legal(given) for line in sample)
    if expected == "positions" or sum(bool(line.origin) for line in sample) > len(sample) / 2:
        return 2 * legal >= len(sample) > 0
    # Single turns, or moves under one position, are more likely a game with a typo.
    is_set_up = bool(sample and sample[0].origin)
    has_games = any(line.origin or (len(line.turns) > 1 and not is_set_up) for line in sample[1:])
    return has_games and legal == len(sample)


def _read_json(text: str, start: int, given: GameSpec) -> GameFile:
    values = read_values(text, start, _read_download)
    found = [parsed for value in values for parsed in _games_in_json(value, given)]
    ours = [parsed for parsed in found if parsed is not _OTHER_GAME]
    skipped = f"skipped {count_games(len(found) - len(ours))} of another kind"
    return GameFile(_by_id(ours), (skipped,) if len(ours) < len(found) else ())


def _by_id(games: Sequence[ParsedGame]) -> list[ParsedGame]:
    """The games sorted by their own ids if each has one, and else numbered from 1."""
    ids = {parsed.number for parsed in games}
    if len(ids) == len(games) and 0 not in ids:
        return sorted(games, key=lambda parsed: parsed.number)
    return _renumber(games)


def _renumber(games: Iterable[ParsedGame]) -> list[ParsedGame]:
    return [replace(parsed, number=number) for number, parsed in enumerate(games, start=1)]


def _read_download(value: dict[str, Any]) -> Any:
    """Reads each record of a bulk list as soon as it is parsed, so that its JSON can go."""
    if "header" in value and "moves" in value:
        return abstract_play.read_record(value) or _OTHER_GAME
    return value


def _games_in_json(
    value: Any, given: GameSpec, wrappings: int = 0, wrapper: dict[str, Any] | None = None
) -> Iterator[ParsedGame]:
    record = fields(value)
    moves = record.get("moves")
    if isinstance(value, ParsedGame):
        yield value
    elif "stack" in record:
        yield abstract_play.read_state(record, wrapper or {}) or _OTHER_GAME
    elif "nodes" in record and "origin" in record:
        yield parse_study(json.dumps(value, default=str).encode())
    elif "header" not in record and isinstance(moves, str):
        yield read_row(record, given)
    elif "header" not in record and KEYS & record.keys() and _is_list_of_text(moves):
        yield read_row(record | {"moves": " ".join(as_list(moves))}, given)
    elif "moves" in record or "header" in record:
        yield abstract_play.read_record(record) or _OTHER_GAME
    elif wrappings < _MAX_WRAPPINGS:
        for inner in _inner_values(value):
            yield from _games_in_json(inner, given, wrappings + 1, record or wrapper)


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _inner_values(value: Any) -> Sequence[Any]:
    """What may be games: a list's items, an object's values, or the JSON in a string."""
    if isinstance(value, str):
        return read_values(value, 0, _read_download) if find_json(value) == 0 else ()
    if isinstance(value, list):
        first = as_list(value[0])[:1] if value else []
        is_moves = any(isinstance(word, str) and word[:1].isalnum() for word in first)
        return [{"moves": value}] if is_moves else value
    return list(value.values()) if isinstance(value, dict) else ()
