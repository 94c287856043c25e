"""Complexity, as the report on a variant sees it."""

from __future__ import annotations

from solver.core.game import Position, Side
from solver.core.traits import Traits

from .guesswork import SecretMoveJudge
from .rules import complexity_position


def _white_lead(position: Position) -> int:
    white, black = complexity_position(position).tanks_left
    return white - black


def _move_count(position: Position, side: Side) -> int:
    return len(complexity_position(position).slots(side))


def _share_of_upsetting_moves(position: Position) -> float:
    position = complexity_position(position)
    upsetting = sum(position.game.native.upsetting_moves(position.lists, side) for side in (0, 1))
    return upsetting / sum(_move_count(position, side) for side in Side)


TRAITS = Traits(
    nodes=300,
    weak_engines=("random", "mcts:model=none,nodes=15", "greedy"),
    min_nodes=20,
    search_nodes=50,
    cheap_nodes=300,
    draw_causes=("both sides out", "turn limit"),
    lead=_white_lead,
    lead_meaning="more tanks at the end of the replay",
    move_count=_move_count,
    first_moves=lambda game: dict.fromkeys(game.start().legal_moves(Side.WHITE), ()),
    chaos=_share_of_upsetting_moves,
    judge=SecretMoveJudge,
)
