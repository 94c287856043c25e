"""Tells a file's format by its content, and reads its games."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.io.terminal import counted

from . import abstract_play
from .header import KEYS
from .json_values import as_list, fields, find_json, read_values
from .parsed import ParsedGame
from .selection import Selection, played_by
from .table import read_row, read_table, table_columns
from .text.splitting import read_text_games
from .text.tokens import TAG

__all__ = ["GameFile", "Selection", "count_games", "json_start", "played_by", "read_games"]

_MAX_WRAPPINGS = 3
_OTHER_GAME = ParsedGame(fault="it is neither Catchup nor Complexity")
_TAG_LINE = re.compile(rf"^{TAG.pattern}", re.MULTILINE)


@dataclass(frozen=True)
class GameFile:
    games: Sequence[ParsedGame]
    skipped: int = 0
    """Records of games that we do not play."""


def read_games(text: str, given: GameSpec) -> GameFile:
    """At least one game, though any of them may be broken."""
    if not text or text.isspace():
        raise BadInput("it is empty")
    if (start := json_start(text)) is not None:
        values = read_values(text, start, _read_download)
        found = [parsed for value in values for parsed in _read_value(value, given)]
        ours = [parsed for parsed in found if parsed is not _OTHER_GAME]
        games = GameFile(_by_id(ours), len(found) - len(ours))
    elif not _TAG_LINE.search(text, 0, 1000) and (columns := table_columns(text)):
        games = GameFile(_by_id([parsed for _, parsed in read_table(text, columns, given)]))
    else:
        games = GameFile(_counted(read_text_games(text, given)))
    if not games.games:
        others = f", only {count_games(games.skipped)} of another kind" if games.skipped else ""
        raise BadInput(f"it holds no game of Catchup or Complexity{others}")
    return games


def json_start(text: str) -> int | None:
    """Where the text's JSON starts. What looks like it under a PGN tag is a comment."""
    start = find_json(text)
    return None if start and _TAG_LINE.search(text, 0, start) else start


def count_games(count: int) -> str:
    return counted(count, "game")


def _by_id(games: Sequence[ParsedGame]) -> list[ParsedGame]:
    """The games by their own ids if each has one."""
    ids = {parsed.number for parsed in games}
    if len(ids) == len(games) and 0 not in ids:
        return sorted(games, key=lambda parsed: parsed.number)
    return _counted(games)


def _counted(games: Iterable[ParsedGame]) -> list[ParsedGame]:
    return [replace(parsed, number=number) for number, parsed in enumerate(games, start=1)]


def _read_download(value: dict[str, Any]) -> Any:
    """Reads each record of a bulk list as soon as it is parsed, so that its JSON can go."""
    if "header" in value and "moves" in value:
        return abstract_play.read_record(value) or _OTHER_GAME
    return value


def _read_value(
    value: Any, given: GameSpec, wrappings: int = 0, name: object = None
) -> Iterator[ParsedGame]:
    """Each game in a JSON value."""
    record = fields(value)
    moves = record.get("moves")
    if isinstance(value, ParsedGame):
        yield value
    elif "stack" in record:
        yield abstract_play.read_state(record, name) or _OTHER_GAME
    elif "header" not in record and isinstance(moves, str):
        yield read_row(record, given)
    elif "header" not in record and KEYS & record.keys() and _is_list_of_text(moves):
        yield read_row(record | {"moves": " ".join(as_list(moves))}, given)
    elif "moves" in record or "header" in record:
        yield abstract_play.read_record(record) or _OTHER_GAME
    elif wrappings < _MAX_WRAPPINGS:
        for inner in _unwrapped(value):
            yield from _read_value(inner, given, wrappings + 1, record.get("metagame", name))


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _unwrapped(value: Any) -> Sequence[Any]:
    """What may be games: a list's items, an object's values, or the JSON in a string."""
    if isinstance(value, str):
        return read_values(value, 0, _read_download) if find_json(value) == 0 else ()
    if isinstance(value, list):
        first = as_list(value[0])[:1] if value else []
        is_moves = any(isinstance(word, str) and word[:1].isalnum() for word in first)
        return [{"moves": value}] if is_moves else value
    return list(value.values()) if isinstance(value, dict) else ()
