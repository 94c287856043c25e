"""Choosing among the games of a file, by number or by player."""

from __future__ import annotations

import operator
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from solver.core.errors import BadInput, quoted
from solver.core.game import Side
from solver.core.movelist import plain_text

from .parsed import ParsedGame
from .record import shown_name

_NAMES_OFFERED = 8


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

    def of(self, games: Sequence[ParsedGame]) -> Sequence[ParsedGame]:
        if self.last is None:
            return games[-1:] if self.only_last else games
        chosen = [parsed for parsed in games if self.first <= parsed.number <= self.last]
        if not chosen:
            wanted = self.first if self.first == self.last else f"{self.first} to {self.last}"
            raise BadInput(f"there is no game {wanted} to choose; {_describe_numbers(games)}")
        return chosen


def _describe_numbers(games: Sequence[ParsedGame]) -> str:
    numbers = [parsed.number for parsed in games]
    if len(numbers) == 1:
        return f"the only one is {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"the games are {numbers[0]} to {numbers[-1]}"
    more = ", ... (see `list`)" if len(numbers) > _NAMES_OFFERED else ""
    return f"the games are {', '.join(map(str, numbers[:_NAMES_OFFERED]))}{more}"


def played_by(games: Sequence[ParsedGame], name: str) -> Sequence[ParsedGame]:
    """The games of the one player whom `name` fits best."""
    key = name_key(player_named(name, (each for game in games for each in game.players.values())))
    return [parsed for parsed in games if key in map(name_key, parsed.players.values())]


def player_named(name: str, names: Iterable[str]) -> str:
    """The one of `names` that `name` fits best."""
    known = {name_key(each): each for each in names}
    matches = _best_fits(name, known)
    if len(matches) != 1:
        offered = [shown_name(known[each]) for each in matches or known]
        listed = ", ".join(offered[:_NAMES_OFFERED])
        if len(offered) > _NAMES_OFFERED:
            listed += ", ..."
        cause = "several players fit" if matches else "no player is named"
        raise BadInput(f"{cause} {quoted(name)}; choose from {listed}")
    return known[matches[0]]


def side_of(players: Mapping[Side, str], name: str | None) -> Side | None:
    """The one side of a game that `played_by` would take `name` for."""
    fits = _best_fits(name or "", list(map(name_key, players.values())))
    sides = [side for side, each in players.items() if name_key(each) in fits]
    return sides[0] if name and len(sides) == 1 else None


def _best_fits(name: str, keys: Collection[str]) -> list[str]:
    """The keys that equal `name` or, failing that, contain it. Accents count only if they help."""
    for fits, form in product((operator.eq, operator.contains), (str, search_key)):
        if matches := [key for key in keys if fits(form(key), form(name_key(name)))]:
            return matches
    return []


def search_key(text: str) -> str:
    """The text as a search sees it: without case or accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name_key(text)))


def name_key(name: str) -> str:
    """The name as it is compared: without case, and with Arabic letters in their Persian forms."""
    text = plain_text(name).casefold().replace("\u064a", "\u06cc").replace("\u0643", "\u06a9")
    return " ".join(text.split())
