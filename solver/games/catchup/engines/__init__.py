"""Catchup's engines by name."""

from __future__ import annotations

from functools import partial

from solver.core.engine import Engine
from solver.core.errors import BadInput
from solver.core.game import Game
from solver.core.kinds import EngineKind, EngineSpec
from solver.core.options import Choice, Integer, Option, Text
from solver.core.random_engine import RANDOM
from solver.games.variety import VariedEngine

from ..book import Book
from ..book_file import read_book, shipped_book
from ..model import read_model, shipped_model
from ..rules import Catchup
from .alphabeta import AlphaBetaEngine
from .booked import BookedEngine
from .greedy import GreedyEngine
from .params import GUIDED, PROOF_SHARE, RAVE, search_params
from .scheduler import TreeEngine

PLAYOUTS = Option(
    "playouts",
    Choice(("informed", "uniform")),
    "informed",
    "Whether playouts favour cells that link or cut groups",
)
DEPTH: Option[int | None] = Option(
    "depth", Integer(1, 1000), None, "Look this many turns ahead, and no further"
)
MODEL: Option[str | None] = Option(
    "model", Text("file"), None, "A model from `solver train` (default: the one in the package)"
)

BOOK: Option[str | None] = Option(
    "book",
    Text("file|none"),
    None,
    "An opening book (default: the one in the package, unless model= or vary= is set)",
)
VARY = Option(
    "vary", Choice(("no", "yes")), "no", "Whether its first moves are drawn from several good ones"
)


def _learned(proves: bool, game: Game, spec: EngineSpec, threads: int) -> Engine:
    assert isinstance(game, Catchup)
    path, params = MODEL.of(spec.values), search_params(spec.values)
    model = read_model(path) if path else shipped_model(game)
    engine = TreeEngine(game, threads, spec.memory_bytes, model, params, proves)
    if VARY.of(spec.values) == "yes":
        if (BOOK.of(spec.values) or "none").lower() != "none":
            raise BadInput("vary=yes draws its own first moves, so leave out book=")
        return VariedEngine(engine, widely=True)
    return BookedEngine(engine, book) if proves and (book := _book(game, spec)) else engine


def named_book(spec: EngineSpec) -> Book | None:
    """The file that `book=` names, if any."""
    name = BOOK.of(spec.values) or "none"
    return None if name.lower() == "none" else read_book(name)


def _book(game: Catchup, spec: EngineSpec) -> Book | None:
    name = BOOK.of(spec.values)
    if name is None:  # With another model, the shipped book would hide what that one plays.
        return None if MODEL.of(spec.values) else shipped_book(game)
    if (book := named_book(spec)) and book.game != game:
        raise BadInput(f"the book {name} is for {book.game.spec}, not for {game.spec}")
    return book


def _mcts(game: Game, spec: EngineSpec, threads: int) -> Engine:
    assert isinstance(game, Catchup)
    informed, params = PLAYOUTS.of(spec.values) == "informed", search_params(spec.values)
    return TreeEngine(game, threads, spec.memory_bytes, params=params, informed=informed)


def _alphabeta(game: Game, spec: EngineSpec, threads: int) -> Engine:
    assert isinstance(game, Catchup)
    return AlphaBetaEngine(game, threads, spec.memory_bytes, DEPTH.of(spec.values))


ENGINES = (
    EngineKind(
        "auto",
        "The engine net, with an opening book and an exact search that proves endgames",
        partial(_learned, True),
        (MODEL, VARY, BOOK),
        "simulation",
        GUIDED + PROOF_SHARE,
    ),
    EngineKind(
        "mcts",
        "Monte Carlo tree search with playouts (RAVE), and no learned model",
        _mcts,
        (PLAYOUTS,),
        "simulation",
        RAVE,
    ),
    EngineKind(
        "net",
        "Tree search, guided by a learned model",
        partial(_learned, False),
        (MODEL, VARY),
        "simulation",
        GUIDED,
    ),
    EngineKind(
        "alphabeta",
        "Looks ever more turns ahead; with enough time, it proves who wins",
        _alphabeta,
        (DEPTH,),
        "position",
    ),
    EngineKind(
        "greedy",
        "Grows its largest group as fast as it can",
        lambda game, spec, threads: GreedyEngine(),
    ),
    RANDOM,
)
