"""Answers from an opening book, until an engine's own search has gone deeper than the book's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from solver.core.engine import PLAY, Analysis, Candidate, Control, Engine, Focus, Limit
from solver.core.game import Move, Position, Side

from ..book import BEST_TURNS, Book
from ..rules import CatchupPosition
from .scheduler import TreeEngine


class BookedEngine(Engine):
    def __init__(self, engine: TreeEngine, book: Book) -> None:
        self.engine, self._book = engine, book

    def new_game(self, seed: int) -> None:
        self.engine.new_game(seed)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        asked = {turn[side] for turn in focus.turns}
        known = self._book.analysis(position, asked)
        if not known or not (listed := _listed(known.candidates[side], focus.top, asked)):
            return self.engine.search(position, side, limit, control, focus)
        known = replace(known, candidates={side: listed})
        if focus.top == 0:
            control.report(lambda: known, milestone=True)
            return known
        assert isinstance(position, CatchupPosition)
        nodes, watcher = self._book.nodes_behind(position.state), control.watcher

        def deeper(found: Analysis) -> Analysis:
            if found.winner or (found.nodes or 0) > nodes:
                return found
            ownership = self.engine.tree.ownership(known)
            return replace(known, nodes=found.nodes, seconds=found.seconds, ownership=ownership)

        def watch(make: Callable[[], Analysis], milestone: bool) -> None:
            assert watcher
            watcher(lambda: deeper(make()), milestone)

        control.report(lambda: deeper(known), milestone=True)
        control.watcher = watch if watcher else None
        try:
            found = self.engine.search(position, side, limit, control, focus)
        finally:
            control.watcher = watcher
        return deeper(found)


def _listed(
    known: tuple[Candidate, ...], top: int | None, asked: set[Move]
) -> tuple[Candidate, ...]:
    """The book's turns that answer the question. There are none if it lacks a turn that is wanted,
    since its figures cannot be compared with those of a shorter search."""
    if top is None or top > max(len(known), BEST_TURNS) or asked - {each.move for each in known}:
        return ()
    return tuple(
        replace(each, asked=each.move in asked)
        for place, each in enumerate(known)
        if place < max(top, 1) or each.move in asked
    )
