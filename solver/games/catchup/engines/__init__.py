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
from .auto import AutoEngine
from .greedy import GreedyEngine
from .mcts import TreeEngine
from .net import NetEngine
from .params import GUIDED, RAVE, search_params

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

_BYTES_A_THREAD = 16 << 20
_THREADS_IN_ANY_MEMORY = 8


def _resources(spec: EngineSpec, threads: int) -> tuple[int, int]:
    """Threads and bytes. Each thread has caches of its own, so the memory caps their number."""
    most = max(spec.memory_bytes // _BYTES_A_THREAD, _THREADS_IN_ANY_MEMORY)
    return min(threads, most), spec.memory_bytes


def _learned(kind: type[NetEngine], game: Game, spec: EngineSpec, threads: int) -> Engine:
    assert isinstance(game, Catchup)
    path = MODEL.of(spec.values)
    model = read_model(path) if path else shipped_model()
    engine = kind(game, *_resources(spec, threads), model, search_params(spec.values))
    return VariedEngine(engine, widely=True) if VARY.of(spec.values) == "yes" else engine


def _mcts(game: Game, spec: EngineSpec, threads: int) -> Engine:
    assert isinstance(game, Catchup)
    informed = PLAYOUTS.of(spec.values) == "informed"
    return TreeEngine(game, *_resources(spec, threads), informed, params=search_params(spec.values))


def _alphabeta(game: Game, spec: EngineSpec, threads: int) -> Engine:
    assert isinstance(game, Catchup)
    return AlphaBetaEngine(game, *_resources(spec, threads), DEPTH.of(spec.values))


ENGINES = (
    EngineKind(
        "auto",
        "The strongest: net, and exact when it can be",
        partial(_learned, AutoEngine),
        (MODEL, VARY),
        "simulation",
        GUIDED,
    ),
    EngineKind("mcts", "Monte Carlo tree search with RAVE", _mcts, (PLAYOUTS,), "simulation", RAVE),
    EngineKind(
        "net",
        "Tree search, guided by a learned model",
        partial(_learned, NetEngine),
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
