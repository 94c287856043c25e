"""The answer to one `go` of the server: its `info` lines and its `bestmove`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Event, Thread
from time import perf_counter

from solver.analysis.running import RunningAnalysis
from solver.core.engine import PLAY, Analysis, Candidate, Focus, Limit
from solver.core.game import Move, Position, Side

from .protocol import write_score

_INFO_SECONDS = 0.25


@dataclass(frozen=True)
class Question:
    position: Position
    side: Side
    only: Sequence[Move]
    """The moves to choose from. Empty allows all."""
    infinite: bool
    """Whether to keep the move back until `stop`, even after a proof."""

    @property
    def any_move(self) -> Move:
        """A legal move to send when the engine fails, since sending none would forfeit."""
        return self.only[0] if self.only else next(self.position.iter_moves(self.side))


class Answer:
    """Starts a search, and sends its `info` lines and its `bestmove` from a thread."""

    def __init__(
        self, running: RunningAnalysis, question: Question, limit: Limit, say: Callable[[str], None]
    ) -> None:
        self._running, self._question, self._say = running, question, say
        self.endless = question.infinite or limit == Limit(time=math.inf)
        self._started = perf_counter()
        self._stopped = Event()
        turns = tuple({question.side: move} for move in question.only)
        running.start(question.position, question.side, limit, Focus(1, turns) if turns else PLAY)
        self._speaker = Thread(target=self._send_info_and_bestmove, daemon=True)
        self._speaker.start()

    def stop(self) -> None:
        self._running.stop()
        self._stopped.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the move has been given, after waiting at most `seconds` for that."""
        self._speaker.join(seconds)
        return not self._speaker.is_alive()

    def _send_info_and_bestmove(self) -> None:
        with suppress(OSError):  # The runner has gone, and the end of its commands will tell.
            while not self._running.wait(_INFO_SECONDS):
                latest = self._running.latest
                latest = self._restrict_to_allowed(latest) if latest else None
                turn = latest.likeliest_turn if latest else None
                self._say(self._info_line(latest, self._running.nodes, turn))
            move = self._report_result()
            if self._question.infinite:
                self._stopped.wait()
            self._say(f"bestmove {move}")

    def _report_result(self) -> Move | None:
        try:
            analysis = self._restrict_to_allowed(self._running.result())
        except Exception as error:
            self._say(f"info string error: {str(error) or type(error).__name__}")
            return self._question.any_move
        for note in analysis.notes:
            self._say(f"info string {note}")
        self._say(self._info_line(analysis, analysis.nodes, analysis.best))
        if analysis.book:
            self._say("info string from the opening book")
        return analysis.best

    def _restrict_to_allowed(self, analysis: Analysis) -> Analysis:
        """The analysis, changed to name the best of the allowed moves and its score."""
        only = self._question.only
        if not only or analysis.best in only:
            return analysis
        allowed = (each for each in analysis.candidates[self._question.side] if each.move in only)
        best = next(allowed, Candidate(only[0]))
        return replace(
            analysis, best=best.move, score=best.score, winner=best.winner, strategies={}
        )

    def _info_line(self, analysis: Analysis | None, nodes: int | None, turn: str | None) -> str:
        seconds = perf_counter() - self._started
        words = ["info"]
        if analysis and analysis.depth is not None:
            words.append(f"depth {analysis.depth}")
        if analysis and analysis.score is not None:
            words.append(write_score(analysis.score, analysis.winner, self._question.side))
        words.append(f"time {round(seconds * 1000)}")
        if nodes is not None:
            words.append(f"nodes {nodes} nps {round(nodes / seconds)}")
        if turn:
            words += ["pv", turn]
        return " ".join(words)
