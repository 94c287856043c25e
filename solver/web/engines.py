"""The engines that a server's pages share, within one allowance of memory.

A page runs one job at a time, in a seat that keeps its engine, and so its tree, for the next job.
Seats have fixed shares of the memory, so a page that arrives takes nothing from one at work.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Condition

from solver.analysis.running import RunningAnalysis
from solver.core.errors import BadInput, Failure
from solver.core.game import Game
from solver.core.kinds import MEMORY, EngineSpec
from solver.games.registry import DEFAULT_ENGINE, GAMES, read_engine

from .jobs import Job

_SHARES = (1 / 2, 1 / 8, 1 / 8, 1 / 16, 1 / 16, 1 / 16, 1 / 32, 1 / 32)
_ROOMY_SEATS = 3
_CLAIM_SECONDS = 300  # How long a page that has gone quiet keeps its seat from newcomers.
_HANDOVER_SECONDS = 2  # For a page's last job to notice that it was cancelled.


@dataclass
class _Seat:
    memory: int
    """In MiB."""
    page: str | None = None
    busy: bool = False
    last_used: float = 0.0
    spec: EngineSpec | None = None
    running: RunningAnalysis | None = None

    @property
    def is_claimed(self) -> bool:
        return self.page is not None and time.monotonic() - self.last_used < _CLAIM_SECONDS

    def empty(self) -> None:
        running, self.running = self.running, None
        if running:
            running.close()


class EnginePool:
    def __init__(self, spec: EngineSpec, threads: int | None) -> None:
        """`spec` is the only engine that analyses, and its memory is that of all seats."""
        self._spec, self._threads = spec, threads
        memory = MEMORY.of(spec.values)
        self._seats = [_Seat(size) for share in _SHARES if (size := int(share * memory))]
        self._seats = self._seats or [_Seat(memory)]
        self._freed = Condition()

    def analyst(self, game: Game) -> EngineSpec:
        """The pool's own engine, or the default in a game that it does not play."""
        try:
            return read_engine(self._spec.text, game)
        except BadInput:
            return read_engine(DEFAULT_ENGINE, game)

    def level(self, game: Game, level: int) -> EngineSpec:
        return read_engine(GAMES[game.name].levels[level - 1], game)

    @contextmanager
    def lease(self, job: Job, page: str, game: Game, spec: EngineSpec) -> Iterator[RunningAnalysis]:
        seat = self._take_seat(page)
        try:
            spec = replace(spec, values={**spec.values, MEMORY.name: seat.memory})
            if not (seat.running and seat.running.game == game and seat.spec == spec):
                seat.empty()
                seat.spec = spec
                seat.running = RunningAnalysis.open(spec, game, threads=self._threads)
            try:
                yield seat.running
            finally:
                job.stops_with(None)
                seat.running.stop()
                seat.running.wait()
        except Failure:
            seat.empty()  # An outside program may have died.
            raise
        finally:
            with self._freed:
                seat.busy, seat.last_used = False, time.monotonic()
                self._freed.notify_all()

    def _take_seat(self, page: str) -> _Seat:
        def is_at_work() -> bool:
            return any(seat.busy and seat.page == page for seat in self._seats)

        with self._freed:
            self._freed.wait_for(lambda: not is_at_work(), _HANDOVER_SECONDS)
            idle = [seat for seat in self._seats if not seat.busy]
            if not idle:
                raise Failure(f"other tabs are using all {len(self._seats)} engines; close one")
            own = [seat for seat in idle if seat.page == page]
            spare = [s for s in self._seats[:_ROOMY_SEATS] if not s.busy and not s.is_claimed]
            seat = (own or spare or idle)[0]
            seat.page, seat.busy = page, True
            return seat

    def release(self, page: str) -> None:
        """The page has closed. Its engine stays, for the page that a reload brings."""
        with self._freed:
            for seat in self._seats:
                if seat.page == page:
                    seat.page = None

    def close(self) -> None:
        """Call it once every job has been cancelled."""
        with self._freed:
            self._freed.wait_for(lambda: not any(s.busy for s in self._seats), _HANDOVER_SECONDS)
            for seat in self._seats:
                if not seat.busy:
                    seat.empty()
