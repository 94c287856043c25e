"""The jobs that a tournament gives its workers: trying each engine, and playing game N."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import datetime
from functools import partial
from typing import NamedTuple

from solver.core.engine import Engine, EngineFault, Patience, SupervisedEngine
from solver.core.errors import Failure, located
from solver.core.game import Game, Position, Side
from solver.core.stopwatch import TickingStopwatch
from solver.games.game_loop import Halt, Player, play_game
from solver.games.registry import DEFAULT_ENGINE, create_engine, read_engine, without_book
from solver.games.variety import VariedEngine, good_opening
from solver.ugi.client import UgiEngine

from .fingerprints import Fingerprint, file_digests, own_fingerprint
from .games_csv import GameRow
from .openings import Openings, opening_position
from .results import Result, game_result
from .schedule import Fixture, Schedule
from .settings import Entrant, Settings

_MAX_IDLE_PROGRAMS = 6
_OPENING_ENGINE = f"{DEFAULT_ENGINE}:memory=8"


class _Slot(NamedTuple):
    game: Game
    entrant: Entrant
    second: bool = False
    """Self-play needs the same engine twice."""


class EngineCheck(NamedTuple):
    name: str
    fingerprint: Fingerprint
    warnings: list[str]


class _EngineJob:
    """Makes a worker's engines, and logs what is said to outside ones."""

    def __init__(self, settings: Settings, log_path: str | None) -> None:
        self._settings = settings
        self._log_path = log_path
        self._activity = "start"

    def _create(self, slot: _Slot) -> Player:
        """Creates the slot's engine, as a player with its limits."""
        entrant, control = slot.entrant, self._settings.control
        spec = entrant.read_spec(slot.game)
        if not self._settings.uses_books:
            spec = without_book(spec, slot.game)
        limit = control.limit(spec)
        engine = entrant.player(slot.game) if entrant.player else create_engine(spec, slot.game)
        if self._settings.varied and not isinstance(engine, SupervisedEngine):
            engine = VariedEngine(engine)
        player = Player(engine, limit, control.margin_under(limit))
        if isinstance(engine, SupervisedEngine):
            engine.patience = Patience(player.margin, control.timeout)
        if isinstance(engine, UgiEngine) and self._log_path:
            engine.log = partial(self._log_lines, entrant.name + " #2" * slot.second)
        return player

    def _log_lines(self, name: str, direction: str, lines: Sequence[str]) -> None:
        if not lines or not self._log_path:
            return
        prefix = f"{datetime.now():%H:%M:%S.%f} [{self._activity}] {name} {direction} "
        text = "".join(f"{prefix}{line}\n" for line in lines)
        try:
            # One appending write keeps the lines of several workers whole.
            with open(self._log_path, "ab", buffering=0) as log:
                log.write(text.encode(errors="replace"))
        except OSError as error:
            raise Failure(f"cannot write {self._log_path}: {error.strerror}") from None


class CheckJob(_EngineJob):
    """Starts an engine in every variant, to learn before any game whether it can play."""

    def __call__(self, entrant: Entrant) -> EngineCheck:
        fingerprint: Fingerprint = {}
        warnings: list[str] = []
        for game in self._settings.variants:
            engine = self._create(_Slot(game, entrant)).engine
            try:
                with located(entrant.name):
                    fingerprint |= self._start_and_fingerprint(engine, entrant, game)
            except EngineFault as fault:
                raise Failure(f"the engine {entrant.name} cannot start: {fault}") from None
            finally:
                engine.close()
            if isinstance(engine, SupervisedEngine):
                warnings = [f"{entrant.name}: {warning}" for warning in engine.warnings()]
        return EngineCheck(entrant.name, fingerprint, warnings)

    def _start_and_fingerprint(self, engine: Engine, entrant: Entrant, game: Game) -> Fingerprint:
        if not isinstance(engine, SupervisedEngine):
            engine.new_game(0)
            return own_fingerprint(entrant.read_spec(game), game)
        before = file_digests(engine.files())
        stamps = {path: os.stat(path).st_mtime_ns for path in before}
        engine.new_game(0)
        # A file that the program writes to is its output, not part of it.
        kept = {
            path: digest
            for path, digest in before.items()
            if os.path.isfile(path) and os.stat(path).st_mtime_ns == stamps[path]
        }
        return {"version": engine.identity, **kept}

    def abort(self) -> None:
        pass  # The handshake has a time limit.

    def close(self) -> None:
        pass


class GameJob(_EngineJob):
    """Plays games by id, and keeps their engines for the next one.

    `partners` has, by the id of a game, the other game of its pair if that is already recorded.
    """

    def __init__(
        self, settings: Settings, log_path: str | None, partners: Mapping[int, GameRow]
    ) -> None:
        super().__init__(settings, log_path)
        self._schedule, self._partners = Schedule(settings), dict(partners)
        self._players: dict[_Slot, Player] = {}  # The longest unused first.
        # These are made in the worker, since they cannot be pickled.
        self._halt: Halt | None = None
        self._stopwatch: TickingStopwatch | None = None

    def __call__(self, game_id: int) -> Result:
        self._halt = Halt()
        self._stopwatch = self._stopwatch or TickingStopwatch()
        fixture = self._schedule.fixture(game_id)
        slots = {
            Side.WHITE: _Slot(fixture.game, fixture.white),
            Side.BLACK: _Slot(fixture.game, fixture.black, fixture.black == fixture.white),
        }
        self._close_all_but(list(slots.values()))
        self._activity = f"game {game_id}"
        players = {}
        for side, slot in slots.items():
            players[side] = self._players.pop(slot) if slot in self._players else self._create(slot)
            self._players[slot] = players[side]
        opening = self._choose_opening(fixture, players[Side.WHITE].engine)
        played = play_game(opening, players, fixture.seed, self._halt, self._stopwatch.read)
        for fault in played.faults:
            self._players.pop(slots[fault.side]).engine.close()
        return game_result(fixture, played)

    def _choose_opening(self, fixture: Fixture, engine: Engine) -> Position:
        settings, game = self._settings, fixture.game
        # A search by another release might choose another opening than the pair began with.
        if (partner := self._partners.get(fixture.game_id)) and self._schedule.is_balanced(game):
            return opening_position(game, " ".join(partner.moves.split()[: partner.opening_turns]))
        # An outside engine names only its best move, so one of ours varies its self-play.
        if (
            settings.varied
            and settings.openings == Openings()
            and not self._schedule.is_searched(game)
            and isinstance(engine, SupervisedEngine)
        ):
            spec = without_book(read_engine(_OPENING_ENGINE, game), game)
            with closing(create_engine(spec, game)) as ours:
                return good_opening(game.start(), ours, fixture.seed)
        return self._schedule.opening(fixture)

    def _close_all_but(self, needed: list[_Slot]) -> None:
        """Closes the other engines to free memory. A few programs stay, being slow to start."""
        idle = [slot for slot in self._players if slot not in needed]
        programs = [s for s in idle if isinstance(self._players[s].engine, SupervisedEngine)]
        for slot in idle:
            if slot not in programs[-_MAX_IDLE_PROGRAMS:]:
                self._players.pop(slot).engine.close()

    def abort(self) -> None:
        if self._halt:
            self._halt.request()

    def close(self) -> None:
        if self._stopwatch:
            self._stopwatch.close()
        while self._players:
            self._players.popitem()[1].engine.close()
