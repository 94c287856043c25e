"""Answers from an opening book, until an engine's own search has gone deeper than the book's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from solver.core.engine import PLAY, Analysis, Candidate, Control, Engine, Focus, Limit
from solver.core.game import Position, Side

from ..book import Book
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
        known = None if focus.broad else self._book.analysis(position)
        if not known or not (listed := _listed(known.candidates[side], side, focus)):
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


def _listed(known: tuple[Candidate, ...], side: Side, focus: Focus) -> tuple[Candidate, ...]:
    """The book's turns that answer the question. There are none if it lacks a turn that is wanted,
    since its figures cannot be compared with those of a shorter search."""
    asked = {turn[side] for turn in focus.turns}
    if focus.top is None or focus.top > len(known) or not asked <= {each.move for each in known}:
        return ()
    return tuple(
        replace(each, asked=each.move in asked)
        for place, each in enumerate(known)
        if place < max(focus.top, 1) or each.move in asked
    )
