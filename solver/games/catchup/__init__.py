"""Catchup: its rules, engines and renderer."""

from __future__ import annotations

import re

from solver.core.kinds import GameKind

from .benchmarks import benchmarks
from .engines import ENGINES
from .levels import CatchupFeatures
from .notation import size_shown
from .render.board_data import CatchupBoardData
from .render.renderer import CatchupRenderer
from .rules import RULES, SIZE, Catchup
from .traits import TRAITS


def _shown_by_position(text: str) -> dict[str, int] | None:
    size = size_shown(text)
    return None if size is None else {SIZE.name: size}


def _looks_like_moves(text: str) -> bool:
    return "@" not in text and re.search(r"\b[a-mA-M][0-9]", text) is not None


CATCHUP = GameKind(
    name="catchup",
    help="Nick Bentley's game: the largest group wins, but growing it gives away an extra stone",
    options=(SIZE, RULES),
    create=lambda values: Catchup(SIZE.of(values), RULES.of(values)),
    engines=ENGINES,
    renderer=CatchupRenderer(),
    traits=TRAITS,
    board_data=CatchupBoardData(),
    shown_by_position=_shown_by_position,
    looks_like_moves=_looks_like_moves,
    benchmarks=benchmarks,
    level_features=CatchupFeatures,
    default_opening_turns=2,
)
