"""Catchup: its rules, engines and renderer."""

from __future__ import annotations

import re
from collections.abc import Sequence

from solver.core.kinds import GameKind
from solver.games.sparring import sparring

from .benchmarks import benchmarks
from .cells import SIZES, cells_of_size
from .engines import ENGINES
from .levels import LEVEL_TRAITS, LEVELS
from .notation import size_shown
from .policy_engine import POLICY
from .render.board_data import CatchupBoardData
from .render.renderer import CatchupRenderer
from .rules import RULES, SIZE, Catchup
from .traits import TRAITS

_ENGINES = (*ENGINES, POLICY)


def _size_shown_by_position(text: str) -> dict[str, int] | None:
    size = size_shown(text)
    return None if size is None else {SIZE.name: size}


def _size_shown_by_turns(turns: Sequence[str]) -> dict[str, int]:
    """The size that a full board shows, or several cells off the usual one. One may be a typo."""
    names = {name for turn in turns for name in turn.lower().split(",")}
    strays = names - cells_of_size(SIZE.default).bit.keys()
    for size in SIZES:
        board = cells_of_size(size).bit.keys()
        if names == board or (len(strays) > 1 and names <= board):
            return {SIZE.name: size}
    return {}


def _looks_like_moves(text: str) -> bool:
    return "@" not in text and re.search(r"\b[a-mA-M][0-9]", text) is not None


Catchup.renderer = CatchupRenderer()
CATCHUP = GameKind(
    name="catchup",
    help="Nick Bentley's game: the largest group wins, but growing it gives away an extra stone",
    options=(SIZE, RULES),
    create=lambda values: Catchup(SIZE.of(values), RULES.of(values)),
    renderer=Catchup.renderer,
    engines=(*_ENGINES, sparring(LEVELS, _ENGINES)),
    traits=TRAITS,
    board_data=CatchupBoardData(),
    shown_by_position=_size_shown_by_position,
    shown_by_turns=_size_shown_by_turns,
    looks_like_moves=_looks_like_moves,
    joiner=",",
    benchmarks=benchmarks,
    levels=LEVELS,
    level_traits=LEVEL_TRAITS,
    default_opening_turns=2,
)
