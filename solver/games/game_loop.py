"""One game between two engines. Tournaments, training and reports all use this loop."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from time import perf_counter
from typing import NamedTuple

from solver.core.clock import Clock
from solver.core.engine import PLAY, Analysis, Control, Engine, EngineFault, Focus, Limit
from solver.core.errors import BadInput, Failure
from solver.core.game import Move, Position, Side, Winner
from solver.core.seeds import derive_seed


@dataclass(frozen=True)
class Player:
    engine: Engine
    limit: Limit
    """For its first turn. If it has clocks, they run down from there."""
    margin: float = math.inf
    """By how many seconds it may overrun before it forfeits."""
    focus: Focus = PLAY


class Fault(NamedTuple):
    side: Side
    reason: str
    """`time`, `illegal` or `crash`."""
    detail: str


class Choice(NamedTuple):
    move: Move
    analysis: Analysis
    seconds: float


class PlayedGame(NamedTuple):
    position: Position
    """Where the game ended. Its history includes the opening."""
    winner: Winner
    turns: tuple[Mapping[Side, Choice], ...]
    """Those after the opening."""
    seconds: Mapping[Side, float]
    faults: tuple[Fault, ...]
    """Empty unless the game ended in a forfeit."""


class Halt:
    """Lets another thread end a game at once. Such a game has no result."""

    def __init__(self) -> None:
        self._requested = False
        self._control = Control()

    def request(self) -> None:
        self._requested = True
        self._control.stop()

    def check(self) -> None:
        if self._requested:
            raise Failure("a game was abandoned")

    def next_control(self) -> Control:
        """A `Control` for the next search, which `request` will stop. Raises if it already has."""
        self._control = Control()
        self.check()
        return self._control


def play_game(
    opening: Position,
    players: Mapping[Side, Player],
    seed: int,
    halt: Halt | None = None,
    now: Callable[[], float] = perf_counter,
) -> PlayedGame:
    """Plays from `opening` to the end, or to a forfeit. Each side needs an engine of its own."""
    halt = halt or Halt()
    game = _Referee(players, halt, now)
    position, turns = opening, []
    game.begin(seed)
    while not game.faults and (movers := position.movers):
        turn = {side: choice for side in movers if (choice := game.ask_for_move(position, side))}
        if not game.faults:
            position = position.after({side: choice.move for side, choice in turn.items()})
            turns.append(turn)
    halt.check()
    winner = _winner(position, game.faults)
    return PlayedGame(position, winner, tuple(turns), game.spent, tuple(game.faults))


def _winner(position: Position, faults: list[Fault]) -> Winner:
    if faults:
        return Winner.DRAW if len(faults) > 1 else Winner.of(faults[0].side.other)
    assert position.winner is not None
    return position.winner


class _Referee:
    """The players' side of a game: their clocks, and what they did wrong."""

    def __init__(
        self, players: Mapping[Side, Player], halt: Halt, now: Callable[[], float]
    ) -> None:
        self._players, self._halt, self._now = players, halt, now
        self._clocks: dict[Side, Clock] = {}
        for player in players.values():
            self._clocks.update(player.limit.clocks or {})
        self.spent = dict.fromkeys(players, 0.0)
        self.faults: list[Fault] = []

    def begin(self, seed: int) -> None:
        for side, player in self._players.items():
            try:
                player.engine.new_game(derive_seed(seed, side.value))
            except Exception as error:
                self._record_fault(side, error)

    def ask_for_move(self, position: Position, side: Side) -> Choice | None:
        """A side's move, or None after a fault."""
        player = self._players[side]
        limit = player.limit
        if limit.clocks is not None:
            limit = replace(limit, clocks=dict(self._clocks))
        started = self._now()
        try:
            control = self._halt.next_control()
            analysis = player.engine.search(position, side, limit, control, player.focus)
        except Exception as error:
            self._record_fault(side, error)
            return None
        finally:
            seconds = self._now() - started
            self.spent[side] += seconds
        if seconds > (allowed := limit.allowed(side)) + player.margin:
            detail = f"it took {seconds:.3g} s, with {allowed:.3g} s"
            self.faults.append(Fault(side, "time", detail))
            return None
        if limit.clocks is not None:
            self._clocks[side] = self._clocks[side].after(seconds)
        try:
            move = position.read_move(side, str(analysis.best))
        except BadInput as error:
            self.faults.append(Fault(side, "illegal", str(error)))
            return None
        return Choice(move, analysis, seconds)

    def _record_fault(self, side: Side, error: Exception) -> None:
        if isinstance(error, EngineFault):
            self.faults.append(Fault(side, error.reason, str(error)))
        elif isinstance(error, BadInput | Failure | MemoryError):
            raise error  # The set-up or the machine is at fault, so no result would be fair.
        else:
            self.faults.append(Fault(side, "crash", f"{type(error).__name__}: {error}"))
