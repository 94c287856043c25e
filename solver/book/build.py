"""Builds a book in a folder: each position is searched on a pool, and the file is kept whole.

Tried, with no better agreement with longer searches: more nodes for a position, all of them for one
turn, wider exploration, and searching again after the best turn until it stays the best.
"""

from __future__ import annotations

import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from solver.core.engine import Candidate, Control, Engine, Focus, Limit
from solver.core.errors import BadInput
from solver.core.game import Game
from solver.core.options import Integer
from solver.games.catchup.book import BEST_TURNS, Book, Page, Turn, Value
from solver.games.catchup.book_file import read_book, rows_of
from solver.games.catchup.model import as_estimate
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.games.catchup.states import Mirrors
from solver.games.registry import create_engine, read_engine, read_game
from solver.io.csv_tables import CsvWriter
from solver.io.run_folder import RunKind
from solver.io.writing import replacing
from solver.parallel.pool import Job, Pool

from .growth import Growth

FILE = "book.csv"
BOOK = RunKind("book", "book", 1, (FILE,))
POSITIONS, NODES = Integer(1, 100_000), Integer(10, 10**15)
_FIRST_TURNS, _TURNS_EXPECTED = 20, 3
# A short search by playouts stands in for people: like them, it likes turns that look natural.
_PERSON, _PERSONS_NODES, _PERSONS_TURNS = "mcts:memory=16", 3000, 3
_SHARE_FOR_A_PERSONS_TURN = 0.05
# Saving goes through the whole book, so a larger one does it less often.
_SAVE_SECONDS, _POSITIONS_PER_SAVE_SECOND = 2, 100


class Plan(Struct):
    game: str
    positions: int = 1000
    nodes: int = 1_000_000


def read_plan(folder: Path) -> Plan:
    with BOOK.reading(folder, Plan) as plan:
        catchup(read_game(plan.game))
        POSITIONS.read(str(plan.positions))
        NODES.read(str(plan.nodes))
        return plan


def catchup(game: Game) -> Catchup:
    if not isinstance(game, Catchup):
        raise BadInput("only Catchup has opening books")
    return game


@dataclass
class Searcher(Job[Page, Page]):
    """Fills an empty page, or adds the next best turns to one that has some."""

    game: Catchup
    nodes: int

    @cached_property
    def _engines(self) -> tuple[Engine, ...]:
        specs = "auto:book=none,memory=1024", _PERSON
        return tuple(create_engine(read_engine(spec, self.game), self.game) for spec in specs)

    def __call__(self, page: Page) -> Page:
        for engine in self._engines:
            engine.new_game(0)
        return self._widened(page) if page.turns else self._first(page.position)

    def _widened(self, page: Page) -> Page:
        position, turns = page
        key, top = Mirrors(self.game, position.state).key, len(page.engine_turns) + BEST_TURNS
        found = _candidates(self._engines[0], position, self.nodes // 2, top)
        known = {key(turn.stones) for turn in turns}
        listed = filter(None, (_turn(position, each, 0) for each in found))
        return Page(position, (*turns, *(t for t in listed if key(t.stones) not in known)))

    def _first(self, position: CatchupPosition) -> Page:
        engine, person = self._engines
        liked = _candidates(person, position, _PERSONS_NODES, _PERSONS_TURNS)
        top = BEST_TURNS if position.history else _FIRST_TURNS
        found = {each.move: each for each in _candidates(engine, position, self.nodes, top)}
        popularity, total = {}, sum(each.visits for each in liked) or 1
        for each in liked:
            move = next((image for image in each.same_as if image in found), each.move)
            popularity[move] = each.visits / total
            if move not in found and (later := position.after({position.layout.side: move})).movers:
                nodes = max(int(_SHARE_FOR_A_PERSONS_TURN * self.nodes), 1)
                (reply,) = _candidates(engine, later, nodes, 1)
                found[move] = replace(reply, move=move, visits=nodes, line=(move, *reply.line))
        turns = (_turn(position, each, popularity.get(move, 0)) for move, each in found.items())
        return Page(position, tuple(filter(None, turns)))


def _turn(position: CatchupPosition, found: Candidate, popularity: float) -> Turn | None:
    if found.score is None:
        return None
    # A book holds estimates only, since its file cannot vouch for a proof.
    chance, of_move = round(as_estimate(found.score), 4), position.game.cells.of_move
    value = Value(chance, round(found.margin or 0, 2)).white(position.layout.side)
    then = tuple(map(of_move, found.line[1 : 1 + _TURNS_EXPECTED]))
    return Turn(of_move(found.move), value, value, found.visits, round(popularity, 2), then)


def _candidates(
    engine: Engine, position: CatchupPosition, nodes: int, top: int
) -> tuple[Candidate, ...]:
    side = position.layout.side
    return engine.search(position, side, Limit(nodes=nodes), Control(), Focus(top)).candidates[side]


def grow(folder: Path, plan: Plan, pool: Pool) -> Generator[Book, None, None]:
    """Gives the book at first, and after each search. The folder must be locked."""
    game = catchup(read_game(plan.game))
    path = folder / FILE
    book = read_book(path, to_rewrite=True) if path.exists() else Book(game)
    if book.game != game:
        raise BadInput(f"{path} is a book of {book.game.spec}, not of {game.spec}")
    BOOK.write_state(folder, plan)
    searcher, growth = Searcher(game, plan.nodes), Growth(book, plan.positions)
    saved = time.monotonic()
    yield book
    try:
        while growth.has_work:
            with closing(pool.map(searcher, growth.tasks())) as pages:
                for page in pages:
                    growth.record(page)
                    pause = max(_SAVE_SECONDS, len(book.pages) / _POSITIONS_PER_SAVE_SECOND)
                    if time.monotonic() > saved + pause:
                        _write(book, folder)
                        saved = time.monotonic()
                    yield book
    finally:
        _write(book, folder)


def _write(book: Book, folder: Path) -> None:
    if book.pages:
        book.back_up()
        with replacing(folder / FILE) as stream:
            CsvWriter(stream).write(rows_of(book))
