"""Reads the cells of a tournament's games.csv, also after a spreadsheet has saved it."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from typing import TypeVar

from solver.core.endings import Ending
from solver.core.errors import BadInput, quoted, unknown
from solver.core.game import Side, Winner
from solver.games.registry import GameSpec

from .parsed import Movetext, ParsedGame

UNKNOWN = "?"
START_COLUMN = "start_position"
"""It is the last column, and is there only in a tournament whose openings include positions."""
REQUIRED = ("game_id", "game", "white", "black", "winner", "reason", "moves")
_GROUPED_DIGITS = re.compile(r"[0-9]{1,3}([,.' \xa0\u202f][0-9]{3})+")

E = TypeVar("E", bound=Enum)
_read_spec = lru_cache(maxsize=256)(GameSpec.read)


class Reason(str, Enum):
    RULES = "rules"
    TIME = "time"
    ILLEGAL = "illegal"
    CRASH = "crash"


CAUSES = {Reason.TIME: "timeout", Reason.ILLEGAL: "forfeit", Reason.CRASH: "forfeit"}


def read_parsed_row(cells: Mapping[str, str | None]) -> ParsedGame | None:
    """The game in a row, or None if the row is not one that a tournament would write."""
    if not all(column in cells for column in REQUIRED):
        return None
    row = {column: cell or "" for column, cell in cells.items()}
    moves = Movetext(list(map(sys.intern, move_list(row).split())))
    names = {side: sys.intern(row[side.value]) for side in Side}
    try:
        parsed = ParsedGame(read_whole(row, "game_id") or 0, moves, names)
        if cells["moves"] is None or len(parsed.turns) < (read_whole(row, "turns") or 0):
            return replace(parsed, fault="its row is cut short")
        cause = CAUSES.get(read_choice(Reason, "reason", row["reason"]))
        return replace(
            parsed,
            game=_read_spec(row["game"]),
            origin=row.get(START_COLUMN) or None,
            ending=Ending(cause, read_choice(Winner, "winner", row["winner"])),
            opening_turns=read_whole(row, "opening_turns") or 0,
        )
    except BadInput:
        return None


def move_list(row: Mapping[str, str]) -> str:
    return re.sub(" ?, ?", ",", " ".join(row["moves"].split()))


def read_choice(kind: type[E], column: str, text: str) -> E:
    try:
        return kind(text.lower())
    except ValueError:
        raise unknown(column, text, [member.value for member in kind]) from None


def read_number(row: Mapping[str, str], column: str) -> float | None:
    text = row.get(column, "")
    if text in ("", UNKNOWN):
        return None
    if (value := read_figure(text)) is None:
        raise BadInput(f"{column} is {quoted(text)}, not a number")
    return value


def read_whole(row: Mapping[str, str], column: str) -> int | None:
    text = row.get(column, "")
    if not text.isdecimal() and _GROUPED_DIGITS.fullmatch(text):
        return int(re.sub(r"[^0-9]", "", text)[:30])
    value = read_number(row, column)
    if value is not None and not value.is_integer():
        raise BadInput(f"{column} is {quoted(text)}, not a whole number")
    return None if value is None else int(value)


def read_figure(text: str) -> float | None:
    """A number of 0 or more, with a decimal point or comma. None for anything else."""
    if "," in text:  # With both marks, the first groups the thousands.
        grouping = "." if text.rfind(".") < text.rfind(",") else ","
        text = text.replace(grouping, "").replace(",", ".")
    try:
        value = float(text)
    except ValueError:
        return None
    return value if 0 <= value < math.inf else None
