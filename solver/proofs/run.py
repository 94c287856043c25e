"""Runs a proof in its folder: hands positions to a pool, and records what comes back."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from solver.core.game import Side
from solver.games.catchup.rules import CatchupPosition
from solver.games.catchup.states import WIN
from solver.parallel.pool import Pool

from .attempts import Prover
from .folder import PROOF, STRATEGY, Ledger, Stored, write_strategy
from .graph import ProofGraph, Row

_SAVE_SECONDS = 5
_MOST_DONE = 0.99  # An estimate must not look like the end.


class Progress(NamedTuple):
    winner: Side | None
    best: str | None
    """A winning turn, if the mover is proven to have one."""
    done: float
    """The estimated share."""
    nodes: int
    seconds: float


class ProofRun:
    """The folder must be locked."""

    def __init__(self, folder: Path, stored: Stored, position: CatchupPosition) -> None:
        self._folder, self._stored, self._position = folder, stored, position
        self._graph = ProofGraph(position.game, position.state)
        self._ledger = Ledger(folder, position.game)
        for attempt in self._ledger.attempts():
            self._graph.record(attempt)
        self._started = time.monotonic() - stored.seconds
        self._was_finished = (folder / STRATEGY).exists()
        self.save()

    def work(self, pool: Pool, threads: int = 1) -> Generator[None, None, None]:
        """Pauses after each result, and ends once the root is proven. Close it to stop.
        `threads` is how many of the pool's workers share one copy of a job."""
        graph, prover = self._graph, Prover(self._position.game, self._stored.leaf_nodes, threads)
        while not graph.summary.proof:
            with closing(pool.map(prover, graph.tasks())) as attempts:
                for attempt in attempts:
                    self._ledger.add(attempt)
                    graph.record(attempt)
                    if self._seconds() > self._stored.seconds + _SAVE_SECONDS:
                        self.save()
                    yield
                    if graph.summary.proof:
                        break

    def finish(self) -> Progress:
        """Writes the proof, if it is complete."""
        progress = self.progress()
        if progress.winner:
            write_strategy(self._folder, self._position.game, progress.winner, self._rows())
        return progress

    def save(self) -> None:
        self._stored.seconds = round(self._seconds(), 2)
        PROOF.write_state(self._folder, self._stored)

    def progress(self) -> Progress:
        summary, nodes, mover = self._graph.summary, self._graph.nodes, self._position.layout.side
        seconds = self._seconds()
        if not summary.proof:
            done = min(nodes / (nodes + summary.remaining or 1), _MOST_DONE)
            return Progress(None, None, done, nodes, seconds)
        if summary.proof != WIN:
            return Progress(mover.other, None, 1, nodes, seconds)
        return Progress(
            mover, self._position.game.cells.write(next(self._rows()).turn), 1, nodes, seconds
        )

    def _seconds(self) -> float:
        return self._stored.seconds if self._was_finished else time.monotonic() - self._started

    def _rows(self) -> Iterator[Row]:
        """The root's row is turned the way that the position was given."""
        game, given = self._position.game, self._position.state
        root, symmetry = game.board.canonical(given)
        for row in self._graph.rows():
            if row.state == root:
                row = Row(given, game.board.mirrored(symmetry, row.turn), row.is_leaf)
            yield row
