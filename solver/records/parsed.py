"""A game as a reader parsed it, and the replay that checks its moves and makes it a `Record`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations, product
from typing import Any

from solver.core.endings import Ending
from solver.core.errors import BadInput
from solver.core.game import Game, Position, Side
from solver.core.options import Choice, Integer, Option
from solver.games.registry import DEFAULT_GAME, GAMES, GameSpec
from solver.io.studies_file import StudyNode

from .record import Node, Record, describe_result

_FEW_VALUES = 10


def at_line(line: int) -> str:
    """The prefix of a message about a line. It is empty for line 0, the only line of a text."""
    return f"line {line}: " if line else ""


@dataclass(slots=True)
class Remarks:
    """The comments, signs and variations that follow a turn."""

    comments: list[str] = field(default_factory=list)
    glyphs: list[int] = field(default_factory=list)
    variations: list[Movetext] = field(default_factory=list)
    """Each variation is an alternative to the turn."""


@dataclass(slots=True)
class Movetext:
    """A line of play, as written."""

    turns: list[str] = field(default_factory=list)
    lines: Sequence[int] = ()
    """The line number of each turn."""
    remarks: dict[int, Remarks] = field(default_factory=dict)
    """The remarks on each turn that has any, by its index."""
    comment: str = ""
    """The comment before the first turn."""
    game: str | None = None
    """The game whose notation this is."""

    @staticmethod
    def of_tree(nodes: Sequence[StudyNode]) -> Movetext:
        """The main line of a flat tree, in which each node's first child continues its line."""
        main = Movetext(comment=nodes[0].comment)
        places = [(main, 0)]  # Each node's line, and that line's length up to the node.
        for node in nodes[1:]:
            if not 0 <= node.parent < len(places):
                raise BadInput("a turn of the study comes before the one that it follows")
            line, length = places[node.parent]
            if len(line.turns) > length:
                variations, line = line.remarks[length].variations, Movetext()
                variations.append(line)
                line.comment = node.starting_comment
            line.remarks[len(line.turns)] = Remarks([node.comment], list(node.glyphs))
            line.turns.append(node.turn)
            places.append((line, len(line.turns)))
        return main

    def play(self, start: Position, positions: list[Position]) -> None:
        """Appends the position after each turn, up to the first that is illegal."""
        position = start
        for index, turn in enumerate(self.turns):
            try:
                position = position.after(position.read_turn(turn))
            except BadInput as error:
                line = at_line(self.lines[index]) if self.lines else ""
                raise BadInput(f"{line}turn {len(position.history) + 1}: {error}") from None
            positions.append(position)

    def nodes(self, positions: Sequence[Position], notes: list[str]) -> tuple[Node, ...]:
        """The children of `positions[0]`: this line, and those that replace its first turn."""
        children: tuple[Node, ...] = ()
        for index in reversed(range(len(positions) - 1)):
            after = positions[index + 1]
            if (remarks := self.remarks.get(index)) is None:
                children = (Node(after, after.history[-1], children),)
                continue
            comment, glyphs = " ".join(remarks.comments), tuple(remarks.glyphs)
            others = [
                n for line in remarks.variations for n in line._as_branch(positions[index], notes)
            ]
            children = (Node(after, after.history[-1], children, comment, glyphs), *others)
        return children

    def _as_branch(self, start: Position, notes: list[str]) -> tuple[Node, ...]:
        positions = [start]
        try:
            self.play(start, positions)
        except BadInput as error:
            notes.append(f"{error}; that variation is left out from there on")
        nodes = self.nodes(positions, notes)
        return nodes and (replace(nodes[0], starting_comment=self.comment), *nodes[1:])


@dataclass(frozen=True, slots=True)
class ParsedGame:
    """A game whose moves are still text. `replay` checks them, so a bulk file is read quickly."""

    number: int = 1
    moves: Movetext = field(default_factory=Movetext)
    names: Mapping[Side, str] = field(default_factory=dict)
    game: GameSpec = field(default_factory=GameSpec)
    """The rules that the record states for certain."""
    likely: Sequence[Mapping[str, Any]] = ()
    """Option values that a header suggests, the likeliest first. The moves must bear them out."""
    origin: str | None = None
    ending: Ending = field(default_factory=Ending)
    opening_turns: int = 0
    date: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    fault: str | None = None
    """The error that stopped the parsing, if there was one."""
    line: int = 0
    """The game's line, in a file that has one on each."""

    @property
    def turns(self) -> Sequence[str]:
        return self.moves.turns

    @property
    def players(self) -> dict[Side, str]:
        return {side: self.names.get(side, "").strip() or side.label for side in Side}

    def is_legal(self, given: GameSpec) -> bool:
        try:
            self._find_rules(given, advise=False)
        except BadInput:
            return False
        return True

    def replay(self, given: GameSpec) -> Record:
        """The game under the rules that the record and `given` show together."""
        try:
            positions, guessed = self._find_rules(given, advise=True)
        except BadInput as error:
            raise BadInput(self.located(str(error))) from None
        notes, last = list(self.notes), positions[-1]
        root = Node(positions[0], "", self.moves.nodes(positions, notes), self.moves.comment)
        winner = self.ending.result(last)
        if guessed:
            notes.append(f"the moves show {guessed}, which the record does not state")
        if last.winner and winner is not last.winner:
            on_board = describe_result(last.winner, None)
            notes.append(f"the recorded result differs from the board's ({on_board})")
        return Record(
            root,
            self.players,
            winner,
            None if last.winner else self.ending.cause,
            self.date,
            self.headers,
            self.number,
            self.opening_turns,
            tuple(map(self.located, notes)),
        )

    def located(self, message: str) -> str:
        """The message with the game's line in front, unless it names a line already."""
        return message if message.startswith("line ") else at_line(self.line) + message

    def _find_rules(self, given: GameSpec, advise: bool) -> tuple[list[Position], str]:
        """The main line under the likeliest rules that allow it, and the guessed options."""
        if self.fault is not None:
            raise BadInput(self.fault)
        merged = given.merged(self.game)
        name, values = merged.name or DEFAULT_GAME, merged.values
        stated = self.likely[0] if self.likely else {}
        if stated and (positions := self._play_if_legal(GameSpec(name, {**values, **stated}))):
            merged.merged(GameSpec(name, stated))  # Refuses a conflict with `given`.
            return positions, ""
        shown = {} if self.origin else GAMES[name].shown_by_turns(self.turns)
        for guessed in (shown, *self.likely[1:]):
            guess = GameSpec(name, {**guessed, **values})
            if guess.values != values and (positions := self._play_if_legal(guess)):
                is_surprise = stated or guess.create() != GameSpec(name, values).create()
                return positions, _write_values(guessed) if is_surprise else ""
        spec = GameSpec(name, {**stated, **shown, **values})
        try:
            return self._play_main_line(spec), ""
        except BadInput as error:
            raise BadInput(f"{error}{self._suggest_rules(spec) if advise else ''}") from None

    def _play_main_line(self, spec: GameSpec) -> list[Position]:
        game = _cached_game(spec.name, tuple(spec.values.items()))
        positions = [game.read_position(self.origin) if self.origin else game.start()]
        self.moves.play(positions[0], positions)
        return positions

    def _play_if_legal(self, spec: GameSpec) -> list[Position] | None:
        try:
            return self._play_main_line(spec)
        except BadInput:
            return None

    def _suggest_rules(self, spec: GameSpec) -> str:
        """Names the nearest rules under which the whole game is legal."""
        assert spec.name is not None
        for changed in (1, 2):
            legal = [
                other.create().spec
                for values in _option_settings(GAMES[spec.name].options, changed)
                if self._play_if_legal(other := GameSpec(spec.name, {**spec.values, **values}))
            ]
            if legal:
                return f". The whole game is legal with `game` {' or '.join(legal[:3])}"
        return ""


@lru_cache(maxsize=256)
def _cached_game(name: str | None, values: tuple[tuple[str, Any], ...]) -> Game:
    """Creates each variant once, since building its tables is slow and a bulk file repeats it."""
    return GameSpec(name, dict(values)).create()


def _write_values(values: Mapping[str, Any]) -> str:
    return ",".join(f"{key}={value}" for key, value in values.items())


def _option_settings(options: Sequence[Option[Any]], count: int) -> Iterator[dict[str, Any]]:
    """Every way to set `count` of the options."""
    for chosen in combinations(options, count):
        for values in product(*map(_values_to_try, chosen)):
            yield {option.name: value for option, value in zip(chosen, values, strict=True)}


def _values_to_try(option: Option[Any]) -> Sequence[Any]:
    if isinstance(option.type, Choice):
        return option.type.values
    if isinstance(option.type, Integer):
        low, high = option.type.low, option.type.high
        return range(low, high + 1) if high - low < _FEW_VALUES else (high,)
    return (option.default,)
