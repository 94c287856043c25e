"""The answer to one `go` of the server: its `info` lines and its `bestmove`."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from time import perf_counter

from solver.analysis.running import RunningAnalysis
from solver.core.engine import Analysis, Limit
from solver.core.game import Position, Side

from .protocol import write_score

NO_MOVE = "bestmove none"
_INFO_SECONDS = 0.25


class Answer:
    def __init__(
        self,
        running: RunningAnalysis,
        position: Position,
        side: Side,
        limit: Limit,
        infinite: bool,
        say: Callable[[str], None],
    ) -> None:
        """An `infinite` search keeps its move back until it is stopped, even after a proof."""
        self._running, self._side, self._infinite, self._say = running, side, infinite, say
        self._endless = infinite or limit == Limit(time=math.inf)
        self._started = perf_counter()
        self._stopped = Event()
        running.start(position, side, limit)
        self._speaker = Thread(target=self._speak, daemon=True)
        self._speaker.start()

    @property
    def finished(self) -> bool:
        return self._running.wait(0)

    def end(self, stop: bool) -> None:
        if stop or self._endless:
            self._running.stop()
            self._stopped.set()
        self._speaker.join()

    def _speak(self) -> None:
        with suppress(BrokenPipeError):
            while not self._running.wait(_INFO_SECONDS):
                latest = self._running.latest
                turn = latest.likeliest_turn if latest else None
                self._say(self._info(latest, self._running.nodes, turn))
            try:
                analysis = self._running.result()
            except Exception as error:
                self._say(f"info string error: {str(error) or type(error).__name__}")
                answer = NO_MOVE
            else:
                for note in analysis.notes:
                    self._say(f"info string {note}")
                self._say(self._info(analysis, analysis.nodes, analysis.best))
                answer = f"bestmove {analysis.best}"
            if self._infinite:
                self._stopped.wait()
            self._say(answer)

    def _info(self, analysis: Analysis | None, nodes: int | None, turn: str | None) -> str:
        seconds = perf_counter() - self._started
        words = ["info"]
        if analysis and analysis.depth is not None:
            words.append(f"depth {analysis.depth}")
        if analysis and analysis.score is not None:
            words.append(write_score(analysis.score, analysis.winner, self._side))
        words.append(f"time {round(seconds * 1000)}")
        if nodes is not None:
            words.append(f"nodes {nodes} nps {round(nodes / seconds)}")
        if turn:
            words += ["pv", turn]
        return " ".join(words)
