"""One `go` of the server: the search, its `info` lines and its `bestmove`."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from time import perf_counter

from solver.core.engine import Analysis, Control, Engine, Limit, Snapshot
from solver.core.game import Position, Side, Winner

from .protocol import write_score

NO_MOVE = "bestmove none"
_INFO_SECONDS = 0.25


class BackgroundSearch:
    def __init__(
        self,
        engine: Engine,
        position: Position,
        side: Side,
        limit: Limit,
        infinite: bool,
        say: Callable[[str], None],
    ) -> None:
        """An `infinite` search keeps its move back until it is stopped, even after a proof."""
        self._side, self._infinite, self._say = side, infinite, say
        self._endless = infinite or limit == Limit(time=math.inf)
        self._control = Control()
        self._started = perf_counter()
        self._searched, self._stopped = Event(), Event()
        self._reporter = Thread(target=self._report_progress, daemon=True)
        self._searcher = Thread(target=self._search, args=(engine, position, limit), daemon=True)
        self._reporter.start()
        self._searcher.start()

    @property
    def finished(self) -> bool:
        return self._searched.is_set()

    def end(self, stop: bool) -> None:
        if stop or self._endless:
            self._control.stop()
            self._stopped.set()
        self._searcher.join()

    def _search(self, engine: Engine, position: Position, limit: Limit) -> None:
        try:
            analysis = engine.search(position, self._side, limit, self._control)
            lines, answer = self._conclusion(analysis), f"bestmove {analysis.best}"
        except Exception as error:
            lines, answer = [f"info string error: {str(error) or type(error).__name__}"], NO_MOVE
        self._searched.set()
        self._reporter.join()
        with suppress(BrokenPipeError):
            for line in lines:
                self._say(line)
            if self._infinite:
                self._stopped.wait()
            self._say(answer)

    def _conclusion(self, analysis: Analysis) -> list[str]:
        last = self._control.snapshot or Snapshot()
        line = last.line if last.line[:1] == (analysis.best,) else (str(analysis.best),)
        depth = analysis.certificate.horizon if analysis.certificate else last.depth
        info = self._info(Snapshot(analysis.score, line, depth), analysis.nodes, analysis.winner)
        return [*(f"info string {note}" for note in analysis.notes), info]

    def _report_progress(self) -> None:
        with suppress(BrokenPipeError):
            while not self._searched.wait(_INFO_SECONDS):
                self._say(self._info(self._control.snapshot or Snapshot(), self._control.nodes))

    def _info(self, state: Snapshot, nodes: int | None, winner: Winner | None = None) -> str:
        seconds = perf_counter() - self._started
        words = ["info"]
        if state.depth is not None:
            words.append(f"depth {state.depth}")
        if state.score is not None:
            words.append(write_score(state.score, winner, self._side))
        words.append(f"time {round(seconds * 1000)}")
        if nodes is not None:
            words.append(f"nodes {nodes} nps {round(nodes / seconds)}")
        if state.line:
            words += ["pv", *state.line]
        return " ".join(words)
