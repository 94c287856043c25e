"""Complexity's whole levels. The fitted numbers are in `levels.json`."""

from __future__ import annotations

from solver.core.levels import LevelTraits

from .rules import complexity_position

LEVELS = (
    "random",
    "mcts:model=none,nodes=15",
    "greedy",
    "regret:horizon=1,time=1",
    "regret:horizon=2,time=1",
    "auto:model=none,time=0.05",
    "auto:nodes=400",
    "auto:time=0.5",
)

_TURNS_OF_A_LONG_GAME = 18

LEVEL_TRAITS = LevelTraits(
    judge="auto:nodes=100",
    quick_levels=5,
    empty_share=lambda position: 0,
    progress=lambda position: min(complexity_position(position).turn / _TURNS_OF_A_LONG_GAME, 1),
    tells_skill=lambda position: complexity_position(position).turn >= 2,
)
