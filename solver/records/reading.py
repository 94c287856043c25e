"""Tells a file's format by its content, and chooses among its games."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from solver.core.errors import BadInput, quoted
from solver.core.game import Position
from solver.core.movelist import plain_text
from solver.games.positions import content_lines, read_position, read_positions
from solver.games.registry import GAMES, GameSpec
from solver.io.terminal import counted

from . import abstract_play, games_csv
from .entry import Entry
from .json_values import as_list, fields, find_json, read_values
from .record import shown_name
from .typed import LONGEST_GAME, read_typed

_MAX_WRAPPINGS = 3
_NAMES_OFFERED = 8
_LINES_SAMPLED = 20


@dataclass(frozen=True)
class Collection:
    entries: Sequence[Entry]
    skipped: int = 0
    """Records of games that we do not play."""


def _is_structured(text: str) -> bool:
    """Whether `text` is in a format that only records have."""
    return (
        find_json(text) is not None
        or games_csv.key_column(text) is not None
        or text.lstrip().startswith("[Event ")
    )


def positions_or_none(text: str, given: GameSpec, moves: str) -> list[Position] | None:
    """The positions of a file that has one a line, each after `moves`. None for a game record."""
    if _is_structured(text):
        return None
    try:
        return read_positions(text, given, moves)
    except BadInput:
        # A faulty file is blamed as what it looks more like.
        if _is_one_game(text, given) or not _starts_with_positions(text, given):
            return None
        raise


def may_be_one_game(text: str, given: GameSpec) -> bool:
    """Whether the lines of a file of positions would also be the turns of a game."""
    return _is_one_game(text, given) and len(content_lines(text, given)[1]) > 1


def _is_one_game(text: str, given: GameSpec) -> bool:
    if len(text) > LONGEST_GAME:
        return False
    lines = text.lower().split("\n")
    if any(line.strip() in ("start", "startpos") for line in lines):
        return False
    entry = read_typed(text, given)[0] if text.strip() else Entry(fault="it is empty")
    is_labelled = any(line.lstrip().startswith("position:") for line in lines)
    try:
        return bool(entry.replay(given).turns or is_labelled) and not entry.notes
    except BadInput:
        return False


def _starts_with_positions(text: str, given: GameSpec) -> bool:
    spec, lines = content_lines(text[:LONGEST_GAME], given)
    sample = [line for _, line in lines[:_LINES_SAMPLED]]
    valid = 0
    for line in sample:
        with suppress(BadInput):
            has_rows = any(kind.shown_by_position(line) is not None for kind in GAMES.values())
            valid += has_rows or bool(read_position(line, spec))
    return len(sample) <= 1 or 2 * valid >= len(sample)


def read_games(text: str, given: GameSpec) -> Collection:
    """At least one game, though any of them may be broken."""
    if not text or text.isspace():
        raise BadInput("it is empty")
    if (start := find_json(text)) is not None:
        found = [entry for value in read_values(text, start) for entry in _read_value(value)]
        ours = [entry for entry in found if entry is not None]
        games = Collection(_numbered(ours), len(found) - len(ours))
    elif (key := games_csv.key_column(text)) is not None:
        games = Collection(_numbered(list(games_csv.read_entries(io.StringIO(text), key))))
    else:
        games = Collection(read_typed(text, given))
    if not games.entries:
        others = f", only {count_games(games.skipped)} of another kind" if games.skipped else ""
        raise BadInput(f"it holds no game of Catchup or Complexity{others}")
    return games


def _numbered(entries: Sequence[Entry]) -> list[Entry]:
    """The games by their own ids if each has one, and else counted from 1."""
    ids = {entry.number for entry in entries}
    if len(ids) == len(entries) and 0 not in ids:
        return sorted(entries, key=lambda entry: entry.number)
    return [replace(entry, number=number) for number, entry in enumerate(entries, start=1)]


def count_games(count: int) -> str:
    return counted(count, "game")


def _read_value(value: Any, wrappings: int = 0, name: object = None) -> Iterator[Entry | None]:
    """Each game in a JSON value, with None for one that is not ours."""
    record = fields(value)
    if "stack" in record:
        yield abstract_play.read_state(record, name)
    elif isinstance(record.get("moves"), str) and "header" not in record:
        yield games_csv.read_entry(record)
    elif "moves" in record or "header" in record:
        yield abstract_play.read_record(record)
    elif wrappings < _MAX_WRAPPINGS:
        for inner in _unwrapped(value):
            yield from _read_value(inner, wrappings + 1, record.get("metagame", name))


def _unwrapped(value: Any) -> Sequence[Any]:
    """What may be games: a list's items, an object's values, or the JSON in a string."""
    if isinstance(value, str):
        return read_values(value) if find_json(value) == 0 else ()
    if isinstance(value, list):
        first = as_list(value[0])[:1] if value else []
        is_moves = any(isinstance(word, str) and word[:1].isalnum() for word in first)
        return [{"moves": value}] if is_moves else value
    return list(value.values()) if isinstance(value, dict) else ()


@dataclass(frozen=True)
class Selection:
    """The games numbered from `first` to `last`, or only the last of all."""

    first: int = 1
    last: int | None = None
    only_last: bool = False

    @staticmethod
    def read(text: str) -> Selection:
        word = "".join(plain_text(text).lower().split())
        if word in ("all", "last"):
            return Selection(only_last=word == "last")
        if not (numbers := re.fullmatch(r"([0-9]{1,15})(?:-([0-9]{1,15}))?", word)):
            raise BadInput(f"{quoted(text)} is not a game's number, a range like 2-5, last or all")
        first, last = int(numbers[1]), int(numbers[2] or numbers[1])
        if not 1 <= first <= last:
            raise BadInput(f"{quoted(text)} holds no game; they are numbered upwards from 1")
        return Selection(first, last)

    def of(self, entries: Sequence[Entry]) -> Sequence[Entry]:
        if self.last is None:
            return entries[-1:] if self.only_last else entries
        chosen = [entry for entry in entries if self.first <= entry.number <= self.last]
        if not chosen:
            wanted = self.first if self.first == self.last else f"{self.first} to {self.last}"
            raise BadInput(f"there is no game {wanted} to choose; {_numbers(entries)}")
        return chosen


def _numbers(entries: Sequence[Entry]) -> str:
    numbers = [entry.number for entry in entries]
    if len(numbers) == 1:
        return f"the only one is {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"the games are {numbers[0]} to {numbers[-1]}"
    more = ", ... (see `list`)" if len(numbers) > _NAMES_OFFERED else ""
    return f"the games are {', '.join(map(str, numbers[:_NAMES_OFFERED]))}{more}"


def played_by(entries: Sequence[Entry], name: str) -> Sequence[Entry]:
    """The games of the player of that name, in any letter case, or with that in their name."""
    wanted = _folded(name)
    known = {_folded(each): each for entry in entries for each in entry.players.values()}
    matches = [wanted] if wanted in known else [each for each in known if wanted in each]
    if len(matches) != 1:
        offered = [shown_name(known[each]) for each in matches or known]
        listed = ", ".join(offered[:_NAMES_OFFERED]) + ", ..." * (len(offered) > _NAMES_OFFERED)
        cause = "several players fit" if matches else "no player is named"
        raise BadInput(f"{cause} {quoted(name)}; choose from {listed}")
    return [entry for entry in entries if matches[0] in map(_folded, entry.players.values())]


def _folded(name: str) -> str:
    """Also makes Arabic and Persian keyboards agree."""
    text = plain_text(name).casefold().replace("\u064a", "\u06cc").replace("\u0643", "\u06a9")
    return " ".join(text.split())
