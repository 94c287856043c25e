"""Complexity for the board in a browser."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from solver.core.board_data import Draft
from solver.core.game import Game, Move, Position, Side, Winner

from ..board import FILES, RANKS, TANK_NAMES, Tanks
from ..notation import ORDERS, Lists, inserted
from ..presets import PRESETS
from ..replay import Step, trace
from ..rules import ComplexityPosition, complexity_game, complexity_position


class ComplexityBoardData:
    def geometry(self, game: Game) -> dict[str, Any]:
        game = complexity_game(game)
        return {
            "rows": [[file + rank for file in FILES] for rank in reversed(RANKS)],
            "walls": game.wall_cells,
            "tanks": list(map(str, game.start_tanks)),
            "presets": [preset._asdict() for preset in PRESETS],
        }

    def view(self, position: Position, draft: Draft) -> dict[str, Any]:
        """The lists and their replay. A side with no move in the draft keeps its present list."""
        position = complexity_position(position)
        closed = position.closed
        if len(draft) == len(Side):
            position, draft = position.after(draft), {}
        white, black = (
            inserted(orders, position.slot(side, draft[side])) if side in draft else orders
            for side, orders in zip(Side, position.lists, strict=True)
        )
        steps = trace(position.game.native, (white, black))
        tanks = [position.game.start_tanks, *(step.tanks for step in steps)]
        return {
            "lists": {"white": _order_names(white), "black": _order_names(black)},
            "closed": closed,
            "newest": {
                side: _place_of(move) for side, move in _last_moves(position, draft).items()
            },
            "steps": [
                _step_json(step, tanks[index], _ways_by_tank((white, black), index))
                for index, step in enumerate(steps)
            ],
            "outcome": _outcome_text(position, tanks[-1]),
        }

    def note(self, position: Position, move: Move) -> str:
        return ""

    def remainder(self, position: Position, draft: Draft) -> None:
        return None

    def finishes(self, position: Position, draft: Draft, ideas: Iterable[Move]) -> list[Move]:
        return []


def _order_names(orders: bytes) -> list[str]:
    return [ORDERS[order] for order in orders]


def _last_moves(position: ComplexityPosition, draft: Draft) -> Mapping[Side, str]:
    if draft or not position.history:
        return draft
    return dict(zip(Side, position.history[-1].split("/"), strict=True))


def _place_of(move: str) -> int:
    return int(move.partition("@")[2]) - 1


def _ways_by_tank(lists: Lists, step: int) -> dict[int, str]:
    """The way that each tank is told to go in a step, by its index."""
    named = ((side, ORDERS[orders[step]]) for side, orders in enumerate(lists) if orders[step:])
    return {2 * side + int(order[0]) - 1: order[1] for side, order in named}


def _step_json(step: Step, before: Tanks, orders: Mapping[int, str]) -> dict[str, Any]:
    blocked = []

    def event_sentences() -> Iterator[str]:
        for index, way in orders.items():
            name, origin, tank = TANK_NAMES[index], before[index], step.moved[index]
            if origin is None or tank is None:
                yield f"{name} is gone."
            elif origin.cell == tank.cell:
                blocked.append({"tank": index, "way": way})
                yield f"{name} is blocked."
            else:
                yield f"{name} to {tank.cell}."
        for shooter, victim in step.shots:
            if (victim, shooter) not in step.shots:
                yield f"{TANK_NAMES[shooter]} destroys {TANK_NAMES[victim]}."
            elif shooter < victim:
                yield f"{TANK_NAMES[shooter]} and {TANK_NAMES[victim]} destroy each other."

    caption = " ".join(event_sentences())
    tanks = [tank and str(tank) for tank in step.moved]
    return {"tanks": tanks, "blocked": blocked, "shots": step.shots, "caption": caption}


def _outcome_text(position: ComplexityPosition, tanks: Tanks) -> str:
    if position.winner is Winner.DRAW:
        return f"A draw: {position.ending}"
    if position.winner:
        return f"{position.winner.value.capitalize()} wins"
    white, black = (sum(tank is not None for tank in own) for own in (tanks[:2], tanks[2:]))
    return f"Tanks left: White {white}, Black {black}"
