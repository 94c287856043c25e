"""A game as a file tells it, and the same game once its moves have been checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import Any

from solver.core.errors import BadInput
from solver.core.game import Move, Position, Side, Winner
from solver.core.movelist import Ending, play_turn
from solver.core.options import Choice, Integer, Option
from solver.games.registry import DEFAULT_GAME, GAMES, GameSpec
from solver.io.terminal import printable

_LONGEST_NAME = 60
_FEW_VALUES = 10


def shown_name(name: str) -> str:
    """A player's name, on one line, and short."""
    return printable(name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "...")


@dataclass(frozen=True)
class Record:
    """A legal game."""

    number: int
    players: Mapping[Side, str]
    positions: Sequence[Position]
    """The start, and the position after each turn."""
    winner: Winner | None
    """The recorded result."""
    cause: str | None = None
    """Why the game ended, if not by its rules."""
    opening_turns: int = 0
    """Turns that the players were given, and did not choose."""
    date: str = ""
    notes: tuple[str, ...] = ()

    @property
    def turns(self) -> tuple[str, ...]:
        return self.positions[-1].history

    def moves(self, index: int) -> dict[Side, Move]:
        """The moves that were played in `positions[index]`."""
        return self.positions[index].read_turn(self.turns[index])

    def at_turn(self, number: int | None) -> tuple[Position, dict[Side, Move]]:
        """Where a turn was played, and its moves. There are none at the end, which is None."""
        if number is None or (number == len(self.positions) and self.positions[-1].movers):
            return self.positions[-1], {}
        if number > len(self.turns):
            raise BadInput(f"there is no turn {number}; the game has {len(self.turns)}")
        return self.positions[number - 1], self.moves(number - 1)

    def player(self, side: Side) -> str:
        """The side, with its player's name if that is known."""
        name = shown_name(self.players[side])
        return side.label if name == side.label else f"{name} ({side.label})"

    @property
    def result(self) -> str:
        return describe_result(self.winner, self.cause)


def describe_result(winner: Winner | None, cause: str | None) -> str:
    if winner is None:
        endings = {"abandoned": "Abandoned", "resign": "Resigned", "timeout": "Lost on time"}
        return endings.get(cause or "", "No result")
    if winner is Winner.DRAW:
        return "Drawn by agreement" if cause == "draw" else "Drawn"
    ways = {"resign": " by resignation", "timeout": " on time", "forfeit": " by forfeit"}
    return f"{winner.value.capitalize()} won{ways.get(cause or '', '')}"


@dataclass(frozen=True)
class Entry:
    """A game in a file. It is checked only if it is chosen, and may prove broken then."""

    number: int = 1
    turns: Sequence[str] = ()
    names: Mapping[Side, str] = field(default_factory=dict)
    game: GameSpec = field(default_factory=GameSpec)
    """What the record is sure of."""
    likely: Sequence[Mapping[str, Any]] = ()
    """Option values that a header suggests, the likeliest first. The moves must bear them out."""
    origin: str | None = None
    ending: Ending = field(default_factory=Ending)
    opening_turns: int = 0
    date: str = ""
    notes: tuple[str, ...] = ()
    fault: str | None = None
    """Why it could not be read."""

    @property
    def players(self) -> dict[Side, str]:
        return {side: self.names.get(side, "").strip() or side.label for side in Side}

    def replay(self, given: GameSpec) -> Record:
        """The game under the rules that the record and `given` show together."""
        if self.fault is not None:
            raise BadInput(self.fault)
        spec, notes = given.merged(self.game), self.notes
        spec, doubt = self._with_likely_values(GameSpec(spec.name or DEFAULT_GAME, spec.values))
        try:
            positions = self._positions(spec)
        except BadInput as error:
            raise BadInput(f"{error}{self._advice(spec)}") from None
        last = positions[-1]
        winner = self.ending.result(last)
        if doubt:
            notes += (f"the moves show {doubt}, which the record does not state",)
        if last.winner and winner is not last.winner:
            on_board = describe_result(last.winner, None)
            notes += (f"the recorded result differs from the board's ({on_board})",)
        cause = None if last.winner else self.ending.cause
        return Record(
            self.number,
            self.players,
            positions,
            winner,
            cause,
            self.opening_turns,
            self.date,
            notes,
        )

    def _with_likely_values(self, spec: GameSpec) -> tuple[GameSpec, str]:
        """The spec with what the header or the moves suggest, and the part that is a guess."""
        assert spec.name is not None
        stated = self.likely[0] if self.likely else {}
        if stated and self._is_legal(GameSpec(spec.name, {**spec.values, **stated})):
            return spec.merged(GameSpec(spec.name, stated)), ""
        shown = {} if self.origin else GAMES[spec.name].guide.shown_by_turns(self.turns)
        for values in (shown, *self.likely[1:]):
            guess = GameSpec(spec.name, {**values, **spec.values})
            if guess != spec and self._is_legal(guess):
                is_surprise = stated or guess.create() != spec.create()
                return guess, _write_values(values) if is_surprise else ""
        return GameSpec(spec.name, {**stated, **shown, **spec.values}), ""

    def _positions(self, spec: GameSpec) -> list[Position]:
        game = spec.create()
        positions = [game.read_position(self.origin) if self.origin else game.start()]
        for turn in self.turns:
            positions.append(play_turn(positions[-1], turn))
        return positions

    def _is_legal(self, spec: GameSpec) -> bool:
        try:
            self._positions(spec)
        except BadInput:
            return False
        return True

    def _advice(self, spec: GameSpec) -> str:
        """Names the nearest rules under which the whole game is legal."""
        assert spec.name is not None
        for changed in (1, 2):
            legal = [
                other.create().spec
                for values in _changes(GAMES[spec.name].options, changed)
                if self._is_legal(other := GameSpec(spec.name, {**spec.values, **values}))
            ]
            if legal:
                return f". The whole game is legal with --game {' or '.join(legal[:3])}"
        return ""


def _write_values(values: Mapping[str, Any]) -> str:
    return ",".join(f"{key}={value}" for key, value in values.items())


def _changes(options: Sequence[Option[Any]], count: int) -> Iterator[dict[str, Any]]:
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
