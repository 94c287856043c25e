"""Catchup's whole levels. The steps between them, and the fitted numbers, are in `levels.json`."""

from __future__ import annotations

from solver.core.game import Position
from solver.core.levels import LevelTraits

from .rules import CatchupPosition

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


def _empty_share(position: Position) -> float:
    assert isinstance(position, CatchupPosition)
    return position.empty.bit_count() / len(position.game.cells.bit)


LEVEL_TRAITS = LevelTraits(
    judge="net:nodes=300",
    quick_levels=7,
    empty_share=_empty_share,
    progress=lambda position: 1 - _empty_share(position),
    # In the last third, most moves leave the margin as it is.
    tells_skill=lambda position: _empty_share(position) > 0.32,
)
