"""Complexity: its rules, engines and renderer."""

from __future__ import annotations

from solver.core.kinds import GameKind
from solver.core.random_engine import RANDOM
from solver.games.sparring import sparring

from .benchmarks import benchmarks
from .engines.auto import AUTO
from .engines.greedy import GREEDY
from .engines.mcts import MCTS
from .engines.regret import REGRET
from .levels import LEVEL_TRAITS, LEVELS
from .notation import looks_like_position
from .render.board_data import ComplexityBoardData
from .render.renderer import ComplexityRenderer
from .rules import OPTIONS, Complexity
from .traits import TRAITS

Complexity.renderer = ComplexityRenderer()
_ENGINES = (AUTO, REGRET, MCTS, GREEDY, RANDOM)

COMPLEXITY = GameKind(
    name="complexity",
    help="Tanks on a 4x4 board: both sides secretly add an order, then all orders are replayed",
    options=OPTIONS,
    create=lambda values: Complexity(*(option.of(values) for option in OPTIONS)),
    renderer=Complexity.renderer,
    engines=(*_ENGINES, sparring(LEVELS, _ENGINES)),
    traits=TRAITS,
    board_data=ComplexityBoardData(),
    shown_by_position=lambda text: {} if looks_like_position(text) else None,
    shown_by_turns=lambda turns: {},
    looks_like_moves=lambda text: "@" in text,
    joiner="@",
    benchmarks=benchmarks,
    levels=LEVELS,
    level_traits=LEVEL_TRAITS,
)
