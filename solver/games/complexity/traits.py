"""Complexity, as the report on a variant sees it."""

from __future__ import annotations

from solver.core.game import Position, Side
from solver.core.traits import Traits

from .rules import complexity_position


def _lead(position: Position) -> int:
    white, black = complexity_position(position).tanks_left
    return white - black


def _move_count(position: Position, side: Side) -> int:
    """Eight orders in each place, less one for each order that could go either side of its twin."""
    return 7 * complexity_position(position).turn + 8


TRAITS = Traits(
    nodes=300,
    weak_engines=("random", "mcts:model=none,nodes=15", "greedy"),
    min_nodes=20,
    draw_causes=("both sides out", "turn limit"),
    lead=_lead,
    lead_meaning="more tanks at the end of the replay",
    move_count=_move_count,
    first_moves=lambda game: dict.fromkeys(game.start().legal_moves(Side.WHITE), ()),
)
