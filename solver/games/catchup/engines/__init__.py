"""Catchup's engines by name."""

from __future__ import annotations

from functools import partial

from solver.core.engine import Engine
from solver.core.game import Game
from solver.core.kinds import EngineKind, EngineSpec
from solver.core.options import Choice, Integer, Option, Text
from solver.core.random_engine import RANDOM
from solver.games.variety import VariedEngine

from ..model import read_model, shipped_model
from ..rules import Catchup
from .alphabeta import AlphaBetaEngine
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

VARY = Option(
    "vary", Choice(("no", "yes")), "no", "Whether its first moves are drawn from several good ones"
)


def _learned(proves: bool, game: Game, spec: EngineSpec, threads: int) -> Engine:
    assert isinstance(game, Catchup)
    path, params = MODEL.of(spec.values), search_params(spec.values)
    model = read_model(path) if path else shipped_model()
    engine = TreeEngine(game, threads, spec.memory_bytes, model, params, proves)
    return VariedEngine(engine, widely=True) if VARY.of(spec.values) == "yes" else engine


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
        "The strongest: net, and exact when it can be",
        partial(_learned, True),
        (MODEL, VARY),
        "simulation",
        GUIDED + PROOF_SHARE,
    ),
    EngineKind("mcts", "Monte Carlo tree search with RAVE", _mcts, (PLAYOUTS,), "simulation", RAVE),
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
        "Iterative deepening; with enough time, an exact solver",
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
