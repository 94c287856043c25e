"""Catchup, as the report on a variant sees it."""

from __future__ import annotations

from math import comb

from solver.core.game import Game, Move, Position, Side
from solver.core.traits import Traits

from .rules import Catchup, CatchupPosition
from .solved import SOLVED


def _white_lead(position: Position) -> int:
    assert isinstance(position, CatchupPosition)
    white, black = (max(position.groups(side), default=1) for side in Side)
    return white - black


def _move_count(position: Position, side: Side) -> int:
    assert isinstance(position, CatchupPosition)
    room = position.empty.bit_count()
    return sum(comb(room, stones + 1) for stones in range(position.layout.stones))


def _first_moves(game: Game) -> dict[Move, list[Move]]:
    """White's distinct first moves, from the centre out, each with its mirror images."""
    assert isinstance(game, Catchup)
    alike: dict[tuple[int, ...], list[Move]] = {}
    for up, row in enumerate(reversed(game.cells.rows), start=1 - game.size):
        for right, cell in enumerate(row, start=1 - game.size - min(up, 0)):
            distances = sorted(map(abs, (right, up, right + up)), reverse=True)
            alike.setdefault(tuple(distances), []).append(Move(cell))
    return {first: images for _, (first, *images) in sorted(alike.items())}


TRAITS = Traits(
    nodes=200,
    weak_engines=("random", *(f"mcts:nodes={nodes}" for nodes in (1, 10, 60, 300, 2000))),
    min_nodes=3,
    search_nodes=1000,
    cheap_nodes=2000,
    draw_causes=(),
    lead=_white_lead,
    lead_meaning="the larger largest group",
    move_count=_move_count,
    first_moves=_first_moves,
    solved=SOLVED,
)
