"""One game between two engines. Every pool and every game goes through this loop."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from time import perf_counter
from typing import NamedTuple

from solver.core.clock import Clock
from solver.core.engine import Control, Engine, EngineFault, Limit
from solver.core.errors import BadInput, Failure
from solver.core.game import Move, Position, Side, Winner

from .records import UNKNOWN, GameRecord, Reason
from .schedule import Fixture, derive_seed


@dataclass(frozen=True)
class Player:
    engine: Engine
    limit: Limit
    """For its first turn. If it has clocks, they run down from there."""
    margin: float


class Fault(NamedTuple):
    side: Side
    reason: Reason
    detail: str


class Played(NamedTuple):
    record: GameRecord
    faults: tuple[Fault, ...]


class _Choice(NamedTuple):
    move: Move
    score: str
    nodes: str
    seconds: str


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
        self._control = Control()
        self.check()
        return self._control


def play_game(
    fixture: Fixture, opening: Position, players: Mapping[Side, Player], halt: Halt | None = None
) -> Played:
    halt = halt or Halt()
    game = _Game(players, halt)
    position = opening
    unknown = _Choice(Move(UNKNOWN), UNKNOWN, UNKNOWN, UNKNOWN)
    turns = [_joined([unknown for _ in turn.split("/")]) for turn in opening.history]
    game.begin(fixture.seed)
    while not game.faults and (movers := position.movers):
        turn = {side: choice for side in movers if (choice := game.ask(position, side))}
        if not game.faults:
            position = position.after({side: choice.move for side, choice in turn.items()})
            turns.append(_joined(turn.values()))
    halt.check()

    scores, nodes, seconds = (" ".join(turn[field] for turn in turns) for field in (1, 2, 3))
    record = GameRecord(
        fixture.game_id,
        fixture.game.spec,
        fixture.white.name,
        fixture.black.name,
        _winner(position, game.faults),
        game.faults[0].reason if game.faults else Reason.RULES,
        " ".join(position.history),
        fixture.seed,
        round(game.spent[Side.WHITE], 4),
        round(game.spent[Side.BLACK], 4),
        fixture.pair_id,
        len(opening.history),
        scores,
        nodes,
        seconds,
    )
    return Played(record, tuple(game.faults))


def _joined(choices: Iterable[_Choice]) -> list[str]:
    """Each field of a turn's choices, in the shape of a move list's entry."""
    return list(map("/".join, zip(*choices, strict=True)))


def _winner(position: Position, faults: list[Fault]) -> Winner:
    if faults:
        return Winner.DRAW if len(faults) > 1 else Winner.of(faults[0].side.other)
    assert position.winner is not None
    return position.winner


class _Game:
    """The players' side of a game: their clocks, and what they did wrong."""

    def __init__(self, players: Mapping[Side, Player], halt: Halt) -> None:
        self._players, self._halt = players, halt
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
                self._blame(side, error)

    def ask(self, position: Position, side: Side) -> _Choice | None:
        """A side's move, or None after a fault."""
        player = self._players[side]
        limit = player.limit
        if limit.clocks is not None:
            limit = replace(limit, clocks=dict(self._clocks))
        started = perf_counter()
        try:
            analysis = player.engine.search(position, side, limit, self._halt.next_control())
        except Exception as error:
            self._blame(side, error)
            return None
        finally:
            seconds = perf_counter() - started
            self.spent[side] += seconds
        if seconds > (allowed := limit.allowed(side)) + player.margin:
            detail = f"it took {seconds:.3g} s, with {allowed:.3g} s"
            self.faults.append(Fault(side, Reason.TIME, detail))
            return None
        if limit.clocks is not None:
            self._clocks[side] = self._clocks[side].after(seconds)
        try:
            move = position.read_move(side, str(analysis.best))
        except BadInput as error:
            self.faults.append(Fault(side, Reason.ILLEGAL, str(error)))
            return None
        return _Choice(
            move,
            UNKNOWN if analysis.score is None else f"{analysis.score:.3f}",
            UNKNOWN if analysis.nodes is None else str(analysis.nodes),
            f"{seconds:.4f}",
        )

    def _blame(self, side: Side, error: Exception) -> None:
        if isinstance(error, EngineFault):
            self.faults.append(Fault(side, Reason(error.reason), str(error)))
        elif isinstance(error, BadInput | Failure | MemoryError):
            raise error  # The set-up or the machine is at fault, so no result would be fair.
        else:
            self.faults.append(Fault(side, Reason.CRASH, f"{type(error).__name__}: {error}"))
