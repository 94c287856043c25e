"""Complexity's rows of `solver bench`, on one thread."""

from __future__ import annotations

import time
from collections.abc import Iterator
from random import Random

from solver.core.engine import Control, Engine, Focus, Limit
from solver.core.game import Side
from solver.core.kinds import Measurement

from .engines.mcts import MctsEngine
from .engines.regret import RegretEngine
from .engines.strategies import SearchContext
from .engines.value_search import ValueSearch, ValueTask
from .model import shipped_model
from .rules import Complexity, ComplexityPosition

_GAME = Complexity()
_MEMORY = 64 << 20
_LENGTHS = range(5, 13)
_REPLAY_ROUNDS = 500
_SIMULATIONS = 15_000


def benchmarks() -> Iterator[Measurement]:
    random = Random(1)
    positions = [_mixed_position(length, random) for length in _LENGTHS]
    yield _measure_replays(positions)
    for horizon in (2, 3):
        nodes, seconds = _search_all(RegretEngine(_GAME, _MEMORY, 1, horizon), positions, Limit())
        yield Measurement(
            f"complexity_horizon_{horizon}_seconds",
            f"Complexity: horizon {horizon}, seconds a position",
            seconds / len(positions),
            nodes,
        )
    yield Measurement(
        "complexity_matrix_games_per_second", "Complexity: matrix games a second", nodes / seconds
    )
    nodes, seconds = _search_all(
        MctsEngine(_GAME, None, _MEMORY, 1, {}), positions, Limit(nodes=_SIMULATIONS)
    )
    yield Measurement(
        "complexity_simulations_per_second",
        "Complexity: simulations a second",
        nodes / seconds,
        nodes,
    )
    yield _measure_evaluations(positions)


def _measure_evaluations(positions: list[ComplexityPosition]) -> Measurement:
    search, context = ValueSearch(_GAME, shipped_model(), _MEMORY, 1), SearchContext.unlimited()
    for position in positions:
        search.start(ValueTask(position.lists), context)
        search.widen(context)
    rate = context.nodes_used / context.elapsed
    return Measurement("complexity_values_per_second", "Complexity: learned values a second", rate)


def _mixed_position(length: int, random: Random) -> ComplexityPosition:
    """Random lists whose next turn needs mixed play."""
    engine = RegretEngine(_GAME, _MEMORY, 1, horizon=1)
    while True:
        white, black = (bytes(int(8 * random.random()) for _ in range(length)) for _ in Side)
        position = ComplexityPosition(_GAME, (white, black))
        if position.movers:
            strategies = engine.search(
                position, Side.WHITE, Limit(), Control(), Focus(1)
            ).strategies
            if min(map(len, strategies.values())) > 1:
                return position


def _measure_replays(positions: list[ComplexityPosition]) -> Measurement:
    rules = _GAME.native
    started = time.perf_counter()
    for position in positions * _REPLAY_ROUNDS:
        rules.matrix(position.lists)
    seconds = time.perf_counter() - started
    replays = _REPLAY_ROUNDS * sum((7 * position.turn + 8) ** 2 for position in positions)
    return Measurement(
        "complexity_replays_per_second", "Complexity: replays a second", replays / seconds
    )


def _search_all(
    engine: Engine, positions: list[ComplexityPosition], limit: Limit
) -> tuple[int, float]:
    """Searches each position, and returns the total nodes and seconds."""
    analyses = [engine.search(each, Side.WHITE, limit, Control(), Focus(1)) for each in positions]
    return sum(each.nodes or 0 for each in analyses), sum(each.seconds for each in analyses)
