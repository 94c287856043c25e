"""The `sparring` engine: an opponent of any level from 1 to 8."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from random import Random

from solver.core.engine import PLAY, Analysis, Control, Engine, Focus, Limit
from solver.core.game import Game, Position, Side
from solver.core.kinds import COMMON_OPTIONS, MEMORY, NODES, EngineKind, EngineSpec
from solver.core.levels import DEFAULT_LEVEL, LEVEL, between
from solver.core.options import Option, read_options
from solver.core.seeds import derive_seed
from solver.core.specs import split_spec

from .level_data import level_data

_LEVEL = Option[float]("level", LEVEL, DEFAULT_LEVEL, "Its strength; any number, such as 6.25")
_LONGEST_TURN = 3.0  # Seconds. No level takes more.


def sparring_spec(level: float) -> str:
    return f"sparring:level={level:g}"


class SparringEngine(Engine):
    """It stands between two rungs of a ladder of engines, and draws one of them for each turn."""

    def __init__(self, rungs: Sequence[tuple[Engine, Limit]], odds: Sequence[float]) -> None:
        self._rungs, self._odds = rungs, odds
        self._random = Random(0)

    def new_game(self, seed: int) -> None:
        self._random.seed(derive_seed(seed, "sparring"))
        for engine, _ in self._rungs:
            engine.new_game(seed)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        """Lets a rung search. It keeps to the time given, but the nodes are the level's own."""
        ((engine, own),) = self._random.choices(self._rungs, self._odds)
        seconds = min(own.seconds(position, side), limit.seconds(position, side))
        kept = Limit(seconds if math.isfinite(seconds) else None, own.nodes)
        return engine.search(position, side, kept, control, focus)


def _create_sparring_engine(
    levels: Sequence[str], kinds: Sequence[EngineKind], game: Game, spec: EngineSpec, threads: int
) -> Engine:
    ladder = sorted([*enumerate(levels, start=1), *level_data(game.name).rungs])
    index, share = between([level for level, _ in ladder], _LEVEL.of(spec.values))
    odds = {ladder[index][1]: 1 - share, ladder[index + 1][1]: share}
    odds = {text: weight for text, weight in odds.items() if weight}
    rungs = []
    for text in odds:
        name, texts = split_spec(text)
        kind = next(each for each in kinds if each.name == name)
        values = read_options(kind.options + COMMON_OPTIONS, texts)
        values[MEMORY.name] = max(MEMORY.of(spec.values) // len(odds), 1)
        own = EngineSpec(text, name, values)
        limit = own.limit(Limit(), math.inf)
        nodes = min(filter(None, [limit.nodes, NODES.of(spec.values)]), default=None)
        # Threads would change what a given number of nodes is worth.
        rungs.append((kind.create(game, own, 1 if nodes else threads), Limit(limit.time, nodes)))
    return SparringEngine(rungs, list(odds.values()))


def sparring(levels: Sequence[str], kinds: Sequence[EngineKind]) -> EngineKind:
    """Declares the engine for a game, given the specs of its levels and its other engines."""
    return EngineKind(
        "sparring",
        "A level of `solver play`, from 1 to 8",
        partial(_create_sparring_engine, levels, kinds),
        (_LEVEL,),
        default_time=_LONGEST_TURN,
    )
