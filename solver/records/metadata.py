"""The players, rules, date and result of a game, gathered from its headers and titles."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field

from solver.core.endings import SCORE, SIDE_WORDS, Ending, hints_at_result, read_ending, side_named
from solver.core.errors import BadInput, quoted
from solver.core.game import Side
from solver.core.movelist import plain_text, without_number
from solver.games.registry import GameSpec

from .header import DEFAULTS, OPTIONS, RESULT_KEYS, Header, key_of
from .parsed import Movetext, ParsedGame
from .results import stated_ending
from .stated_rules import hints_at_rules, read_rules, stated_game

_INFORMATIVE = re.compile(
    "event(?:date|sponsor|type|rounds|country)?|site|round|annotator|eco|nic|mode|section|stage"
    "|source(?:date|title|version)?|link|url|title|place|location|tournament|match|notes?|comments?"
    "|author|id|seed|rated|(?:sub)?variation|opening|time(?:control)?|clock"
    "|(?:utc|start|end)(?:date|time)|game(?:id|no|number|duration|starttime|endtime)"
    "|(?:white|black)(?:elo|uscf|rating|ratingdiff|title|na|type|team|fideid|country|engine"
    "|time|timecontrol|clock|seconds)"
)
_EMPTY_VALUES = ("", "?", "????.??.??", "-", "n/a", "unknown")
_PLAYER = rf"(?P<n>[^\s,:;()]+(?: (?!{SCORE})[^\s,:;()]+)?)(?: ?\((?P<s>[^()]*)\))?"
_PAIR = re.compile(
    r"(?:^|(?<=[,:;] )|(?<= - ))"
    + _PLAYER.replace("<n>", "<first>").replace("<s>", "<first_side>")
    + r" (?:(?P<versus>vs?\.?|versus)|-) "
    + _PLAYER.replace("<n>", "<second>").replace("<s>", "<second_side>")
    + rf"(?=$|[,:;]| \(| -| {SCORE})",
    re.IGNORECASE,
)
_VERSUS = re.compile(r"\w (?:vs\.?|versus) \w", re.IGNORECASE)
_CELL = re.compile(r"\b[a-m][0-9]{1,2}\b|\b[12][udlr]@", re.IGNORECASE)
_SIDE = re.compile(rf"\b(?:{SIDE_WORDS})\b", re.IGNORECASE)
_STARTS = re.compile(
    r"\b(?:start(?:s|ed)|beg(?:ins|an)|(?:goes|went|move[sd]|play(?:s|ed)) (?:first|second))\b",
    re.IGNORECASE,
)


@dataclass
class Metadata:
    """Gathers the headers of one game.

    Results and rules are interpreted last, because they need the names and the moves.
    """

    names: dict[Side, str] = field(default_factory=dict)
    likely_names: dict[Side, str] = field(default_factory=dict)
    """The names in a title like `Anna vs Ben`, which headers overrule."""
    origin: str | None = None
    rules: list[Header] = field(default_factory=list)
    results: list[Header] = field(default_factory=list)
    titles: list[Header] = field(default_factory=list)
    commentary: list[Header] = field(default_factory=list)
    """Comments and informative headers. They get a warning if they seem to state rules."""
    kept: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    fault: str | None = None
    by_key: dict[str, Header] = field(default_factory=dict)
    """The first header of each key."""

    @property
    def players(self) -> dict[Side, str]:
        if any(self.likely_names.get(side) != name for side, name in self.names.items()):
            return self.names
        return self.likely_names or self.names

    def fail(self, message: str) -> None:
        self.fault = self.fault or message

    def add(self, header: Header) -> None:
        key, value = key_of(header.key), header.value.strip()
        if key not in ("white", "black") and not _INFORMATIVE.fullmatch(key):
            value = re.sub(r"\s(?:#|//).*", "", plain_text(value))
        if not value and key in (*OPTIONS, *RESULT_KEYS) and header.text.endswith((":", "=")):
            self.notes.append(header.message("has no effect; put its value on the same line"))
        if value.lower() in _EMPTY_VALUES and key != "walls":
            return
        header = header._replace(value=value)
        first = self.by_key.setdefault(key, header)
        if key in ("white", "black", "position") and first.value != value:
            self.fail(header.message(f"contradicts {quoted(first.text)}"))
        elif key in ("white", "black"):
            self.names[Side(key)] = sys.intern(value)
        elif key == "position" or (key in ("start", "setup") and "/" in value):
            self.by_key["position"] = header
            self.origin = None if value.lower() in ("start", "startpos") else value
        elif key in ("game", "players") and hints_at_names(value):
            self.add_title(value, header.line)
        elif key in ("game", "variant", "board", *OPTIONS):
            self.rules.append(header)
        elif key in RESULT_KEYS:
            self.results.append(header)
        elif key in ("date", "setup", "plycount", "openingturns"):
            pass  # `parsed_game` looks them up.
        elif _INFORMATIVE.fullmatch(key):
            self.commentary.append(header)
            self._keep_header(header)
        elif hints_at_names(value):
            self.add_title(header.text, header.line)
        else:
            self.titles.append(header)

    def add_title(self, text: str, line: int) -> None:
        text = " ".join(text.strip(' \t,;|"*=_').split())
        self.titles.append(Header("", text, text, line))
        if pair := _PAIR.search(plain_text(text[:200])):
            first, second = (side_named(pair[f"{n}_side"] or "") for n in ("first", "second"))
            if pair["versus"] or first or second or re.search(SCORE, text):
                side = first or (second.other if second else Side.WHITE)
                names = {side: pair["first"], side.other: pair["second"]}
                if not any(map(side_named, names.values())):
                    self.likely_names = names

    def is_result(self, text: str) -> bool:
        return read_ending(without_number(plain_text(text)), self.players) is not None

    def add_result(self, text: str, line: int) -> None:
        """Takes a result that stands among the moves."""
        self.results.append(Header("", without_number(plain_text(text)), text, line))

    def parsed_game(self, moves: Movetext, last_comment: Header | None = None) -> ParsedGame:
        """The game with these moves. It has a fault if the headers cannot all be true."""
        spec, ending = GameSpec(), Ending()
        origin = self.by_key.get("position") if self.origin else None
        try:
            for title in self.titles:
                self._read_title(title)
            spec = stated_game(self.rules, origin, moves, self.notes)
            ending = stated_ending(self.results, last_comment, self.players, self.notes)
            self._warn_of_ignored_comments(spec, ending)
            self._check_setup_and_ply_count(len(moves.turns))
        except BadInput as error:
            self.fail(str(error))
        date, opening = (self.by_key.get(key) for key in ("date", "openingturns"))
        return ParsedGame(
            moves=moves,
            names=self.players,
            game=spec,
            origin=self.origin,
            ending=ending,
            opening_turns=int(opening.value[:3]) if opening and opening.value.isdecimal() else 0,
            date=date.value.replace("?", "").strip(".")[:30] if date else "",
            headers=self.kept,
            notes=tuple(self.notes),
            fault=self.fault,
        )

    def _keep_header(self, header: Header) -> None:
        name = re.sub(r"\W", "", header.key if header.key[0].isupper() else header.key.title())
        known = self.kept.get(name)
        self.kept[sys.intern(name)] = f"{known}; {header.value}" if known else header.value

    def _read_title(self, title: Header) -> None:
        """Takes any rules or result from a title, and warns if it only seems to state some."""
        text = plain_text(title.text)
        stated, result = read_rules(text[:300]), self._result_in(text)
        if stated.game or stated.options:
            self.rules.append(Header("", text[:300], title.text, title.line))
        if result is not None:
            self.results.append(Header("", result, title.text, title.line))
        for name in self.players.values():
            text = re.sub(rf"(?<!\w){re.escape(plain_text(name))}(?: ?\(\w+\))?", " ", text)
        is_placed = result is not None or bool(stated.options and not stated.rest)
        is_doubtful = (
            (result is None and hints_at_result(text))
            or (not self.players and _VERSUS.search(text) is not None)
            or (bool(stated.rest or not stated.options) and hints_at_rules(text))
            or (not is_placed and bool(_CELL.search(text) or _SIDE.search(text)))
            or self._may_assign_colours(title.text, _STARTS)
        )
        if title.key and not is_placed and not stated.options:
            self.notes.append(title.message("is not a known header, so it has no effect"))
        elif is_doubtful:
            self.notes.append(
                title.message(
                    "is taken for a title; give names, rules, moves or a result their own line"
                )
            )
        if not is_placed:
            key = title.key or ("Title" if "event" in self.by_key else "Event")
            self._keep_header(title._replace(key=key))

    def _result_in(self, title: str) -> str | None:
        """The whole title, or the one clause of it that is a result."""
        if not hints_at_result(title):
            return None
        if read_ending(without_number(title), self.players):
            return without_number(title)
        clauses = [part for part in re.split(r"[,;()]|: | - ", title) if hints_at_result(part)]
        ending = read_ending(clauses[0], self.players) if len(clauses) == 1 else None
        if ending and ending.winner:  # A score counts from the first name, so that must be White.
            is_in_order = next(iter(self.likely_names), None) is Side.WHITE
            is_in_order = is_in_order and self.players == self.likely_names
            return clauses[0] if is_in_order or not re.search(SCORE, clauses[0]) else None
        return None

    def _warn_of_ignored_comments(self, spec: GameSpec, ending: Ending) -> None:
        for remark in self.commentary:
            text = plain_text(remark.value[:300])
            options = (pair for pair in read_rules(text).options if pair[0] in OPTIONS)
            if any(str(spec.values.get(key, DEFAULTS[key])).lower() != v for key, v in options):
                self.notes.append(remark.message("is taken for a comment, so it sets no rules"))
            elif any(self._may_assign_colours(text, words) for words in (_SIDE, _STARTS)):
                self.notes.append(remark.message("is taken for a comment, so it gives no colours"))
            elif ending == Ending() and (said := read_ending(text, self.players)) and said.winner:
                self.notes.append(remark.message("is taken for a comment, not for the result"))

    def _may_assign_colours(self, text: str, words: re.Pattern[str]) -> bool:
        """Whether it may say who is White, where only the order of a title's names does."""
        names = () if self.names else self.likely_names.values()
        return any(name in text for name in names) and words.search(text) is not None

    def _check_setup_and_ply_count(self, turns: int) -> None:
        setup, count = self.by_key.get("setup"), self.by_key.get("plycount")
        if setup and setup.value != "0" and not (self.origin or "position" in self.by_key):
            raise BadInput(setup.message("needs a FEN tag with the position"))
        if count and count.value not in (str(turns), str(2 * turns)):
            self.notes.append(count.message(f"differs from the number of turns, {turns}"))


def hints_at_names(text: str) -> bool:
    pair = _PAIR.match(text[:200])
    return bool(pair and pair["versus"])
