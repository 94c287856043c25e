"""Catchup's levels of play, and the inputs of its level model. The weights are in `levels.json`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from solver.core.engine import Analysis, Control, Focus, Limit
from solver.core.game import Game, Move, Position, Side
from solver.core.levels import logit

from .engines.mcts import TreeEngine
from .engines.net import NetEngine
from .model import shipped_model
from .rules import Catchup, CatchupPosition

LEVELS = (
    "random",
    "mcts:nodes=1",
    "mcts:nodes=10",
    "mcts:nodes=60",
    "mcts:nodes=300",
    "mcts:nodes=2000",
    "net:nodes=100,vary=yes",
    "auto:time=3,vary=yes",
)

_PLAYOUTS = 300
_SHALLOW_NODES, _DEEP_NODES, _NET_NODES = 250, 5750, 160
_MEMORY = 8 << 20
_POSITIONS_KEPT = 1024
_PROMISING = Focus(2)
_PHASES = (0, 20, 61)  # Empty cells. Each has its own weights, which blend in between.
_LEAST_HEAT = 0.02


@dataclass(frozen=True)
class _Opinions:
    """For the mover."""

    values: Sequence[float]
    """Log odds by playouts alone, by a shallow and a deeper tree search, and by the network's
    search; and then the network's margin, on a like scale."""
    heats: Sequence[Mapping[str, float]] = ()
    moves: Sequence[Move] = ()


def _value(engine: TreeEngine, position: CatchupPosition, nodes: int) -> tuple[float, Analysis]:
    """The mean of all simulations so far, which is steadier than that of the best turn."""
    side = position.movers[0]
    analysis = engine.search(position, side, Limit(nodes=nodes), Control(), _PROMISING)
    mean = side.share(analysis.winner.score) if analysis.winner else engine.mean(position.state)
    return logit(mean), analysis


class CatchupFeatures:
    quick_levels: Sequence[str] = LEVELS[:7]
    stand_ins: Sequence[str] = ("auto:nodes=1000,vary=yes",)

    def __init__(self, game: Game) -> None:
        assert isinstance(game, Catchup)
        self._by_playouts = TreeEngine(game, 1, _MEMORY)
        self._by_net = NetEngine(game, 1, _MEMORY, shipped_model())
        self._opinions = lru_cache(_POSITIONS_KEPT)(self._search)

    def of_position(self, position: Position) -> Sequence[float]:
        assert isinstance(position, CatchupPosition)
        sign = 1 if position.movers[0] is Side.WHITE else -1
        values = [1, *self._opinions(position).values]
        return [sign * weight * value for weight in _phases(position) for value in values]

    def of_secret_move(self, position: Position, side: Side, move: Move) -> Sequence[float]:
        return ()

    def of_skill(self, position: Position, side: Side, move: Move) -> Sequence[float]:
        assert isinstance(position, CatchupPosition)
        after, stones = position.after({side: move}), move.split(",")
        if not after.movers:
            return ()
        before = self._opinions(position)
        gains = [
            -min(max(old + new, -2), 2)
            for old, new in zip(before.values, self._opinions(after).values, strict=True)
        ]
        heats = [
            sum(math.log(heat.get(name, 0) + _LEAST_HEAT) for name in stones) / len(stones)
            for heat in before.heats
        ]
        inputs = [1, *gains, gains[3] ** 2, *heats, len(stones) < position.layout.stones]
        # Once a search sees the game as decided, its moves say little about its strength.
        openness = 1 / math.cosh(before.values[2] / 2) ** 2
        early = _phases(position)[-1]
        return [weight * value for weight in (1, openness, early) for value in inputs]

    def promising_moves(self, position: Position, side: Side) -> Sequence[Move]:
        return self._opinions(position).moves

    def _search(self, position: CatchupPosition) -> _Opinions:
        side = position.movers[0]
        won = position.game.board.playouts_won(position.state, True, _PLAYOUTS, 0)
        self._by_playouts.new_game(0)
        self._by_net.new_game(0)
        shallow, _ = _value(self._by_playouts, position, _SHALLOW_NODES)
        deep, plain = _value(self._by_playouts, position, _DEEP_NODES)
        learned, guided = _value(self._by_net, position, _NET_NODES)
        lead = (guided.margin or 0) * (1 if side is Side.WHITE else -1)
        margin = 3 * math.tanh(lead / 10)
        return _Opinions(
            [logit(won / _PLAYOUTS), shallow, deep, learned, margin],
            [plain.heat, guided.heat],
            [each.move for analysis in (guided, plain) for each in analysis.candidates[side]],
        )


def _phases(position: CatchupPosition) -> list[float]:
    end, middle, start = _PHASES
    empties = min(position.empty.bit_count(), start)
    early = max(empties - middle, 0) / (start - middle)
    late = max(middle - empties, 0) / (middle - end)
    return [late, 1 - early - late, early]
