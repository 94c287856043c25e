"""The engines that a server's pages share, within one allowance of memory.

A page runs one job at a time, in a slot that keeps its engine, and so its tree, for the next job.
Slots have fixed shares of the memory, so a page that arrives takes nothing from one at work.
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
from solver.games.registry import DEFAULT_ENGINE, read_engine
from solver.games.sparring import sparring_spec

from .jobs import Job

_SHARES = (1 / 2, 1 / 8, 1 / 8, 1 / 16, 1 / 16, 1 / 16, 1 / 32, 1 / 32)
_LARGE_SLOTS = 3
_CLAIM_SECONDS = 300  # How long a page that has gone quiet keeps its slot from newcomers.
_HANDOVER_SECONDS = 2  # For a page's last job to notice that it was cancelled.


@dataclass
class _Slot:
    memory: int
    """The engine's memory in MiB."""
    page: str | None = None
    busy: bool = False
    last_used: float = 0.0
    spec: EngineSpec | None = None
    running: RunningAnalysis | None = None

    @property
    def is_claimed(self) -> bool:
        return self.page is not None and time.monotonic() - self.last_used < _CLAIM_SECONDS

    def close_engine(self) -> None:
        running, self.running = self.running, None
        if running:
            running.close()


class EnginePool:
    """Lends engines to pages, each in a slot with a fixed share of the memory."""

    def __init__(self, spec: EngineSpec, threads: int | None) -> None:
        """`spec` is the only engine that analyses, and its memory is that of all slots."""
        self._spec, self._threads = spec, threads
        memory = MEMORY.of(spec.values)
        self._slots = [_Slot(size) for share in _SHARES if (size := int(share * memory))]
        self._slots = self._slots or [_Slot(memory)]
        self._freed = Condition()

    def analyst(self, game: Game) -> EngineSpec:
        """The pool's own engine, or the default in a game that it does not play."""
        try:
            return read_engine(self._spec.text, game)
        except BadInput:
            return read_engine(DEFAULT_ENGINE, game)

    def level(self, game: Game, level: float) -> EngineSpec:
        """The spec of the sparring engine that plays at `level`."""
        return read_engine(sparring_spec(level), game)

    @contextmanager
    def lease(self, job: Job, page: str, game: Game, spec: EngineSpec) -> Iterator[RunningAnalysis]:
        """Lends the page a slot's engine for one job, and stops its search afterwards."""
        slot = self._take_slot(page)
        try:
            spec = replace(spec, values={**spec.values, MEMORY.name: slot.memory})
            if not (slot.running and slot.running.game == game and slot.spec == spec):
                slot.close_engine()
                slot.spec = spec
                slot.running = RunningAnalysis.open(spec, game, threads=self._threads)
            try:
                yield slot.running
            finally:
                job.stops_with(None)
                slot.running.stop()
                slot.running.wait()
        except Failure:
            slot.close_engine()  # An outside program may have died.
            raise
        finally:
            with self._freed:
                slot.busy, slot.last_used = False, time.monotonic()
                self._freed.notify_all()

    def _take_slot(self, page: str) -> _Slot:
        def is_page_busy() -> bool:
            return any(slot.busy and slot.page == page for slot in self._slots)

        with self._freed:
            self._freed.wait_for(lambda: not is_page_busy(), _HANDOVER_SECONDS)
            idle = [slot for slot in self._slots if not slot.busy]
            if not idle:
                raise Failure(f"other tabs are using all {len(self._slots)} engines; close one")
            own = [slot for slot in idle if slot.page == page]
            spare = [s for s in self._slots[:_LARGE_SLOTS] if not s.busy and not s.is_claimed]
            slot = (own or spare or idle)[0]
            slot.page, slot.busy = page, True
            return slot

    def release(self, page: str) -> None:
        """Frees the slot of a page that has closed. The engine stays, since a reload may follow."""
        with self._freed:
            for slot in self._slots:
                if slot.page == page:
                    slot.page = None

    def close(self) -> None:
        """Closes the engines. Every job must have been cancelled first."""
        with self._freed:
            self._freed.wait_for(lambda: not any(s.busy for s in self._slots), _HANDOVER_SECONDS)
            for slot in self._slots:
                if not slot.busy:
                    slot.close_engine()
