"""Positions from self-play, to prove."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from solver.core.engine import Control, Limit
from solver.core.seeds import derive_seed
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.games.openings import random_opening
from solver.games.registry import create_engine, read_engine

_NODES = 5000


def first_with(game: Catchup, empties: Sequence[int], seed: int) -> Iterator[CatchupPosition]:
    """For each number, largest first, a game's first position with no more empty cells."""
    engine = create_engine(read_engine("auto", game), game)
    engine.new_game(seed)
    position = random_opening(game, 2, derive_seed(seed, "proofs"))
    for most in empties:
        while isinstance(position, CatchupPosition) and position.empty.bit_count() > most:
            (side,) = position.movers
            best = engine.search(position, side, Limit(nodes=_NODES), Control()).best
            assert best
            position = position.after({side: best})
        assert isinstance(position, CatchupPosition)
        yield position
