"""What a reader makes of a game before its moves are checked, and the check itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import Any

from solver.core.errors import BadInput
from solver.core.game import Position, Side
from solver.core.movelist import Ending, play_turn
from solver.core.options import Choice, Integer, Option
from solver.games.registry import DEFAULT_GAME, GAMES, GameSpec

from .record import Node, Record, describe_result

_FEW_VALUES = 10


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
            Node.leading_to(last, positions[0]),
            self.players,
            winner,
            cause,
            self.date,
            number=self.number,
            opening_turns=self.opening_turns,
            notes=notes,
        )

    def _with_likely_values(self, spec: GameSpec) -> tuple[GameSpec, str]:
        """The spec with what the header or the moves suggest, and the part that is a guess."""
        assert spec.name is not None
        stated = self.likely[0] if self.likely else {}
        if stated and self._is_legal(GameSpec(spec.name, {**spec.values, **stated})):
            return spec.merged(GameSpec(spec.name, stated)), ""
        shown = {} if self.origin else GAMES[spec.name].renderer.shown_by_turns(self.turns)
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
                return f". The whole game is legal with `game` {' or '.join(legal[:3])}"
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
