"""Complexity for people who review or play it."""

from __future__ import annotations

from collections.abc import Mapping

from solver.core.engine import Analysis
from solver.core.game import Move, Position, Side
from solver.core.renderer import Comparison

from ..notation import ORDERS, inserted
from ..rules import ComplexityPosition, complexity_position
from . import report
from . import svg as picture
from .reasons import reasons
from .text import draw_lists, draw_replay


class ComplexityRenderer:
    as_json = staticmethod(report.as_json)
    as_rows = staticmethod(report.as_rows)
    as_text = staticmethod(report.as_text)
    reasons = staticmethod(reasons)

    def facts(self, position: Position) -> dict[str, str]:
        position = complexity_position(position)
        lists = {
            f"{side.label}'s list": " ".join(ORDERS[order] for order in position.orders(side))
            for side in Side
        }
        tanks = "White {}, Black {}".format(*position.tanks_left)
        return {label: orders or "empty" for label, orders in lists.items()} | {"Tanks left": tanks}

    def position_text(self, position: Position, colour: bool) -> list[str]:
        position = complexity_position(position)
        return [*draw_replay(position, colour), "", *draw_lists(position, colour)]

    def task(self, position: Position, side: Side) -> str:
        position = complexity_position(position)
        first, last = position.closed + 1, position.turn + 1
        places = f"a place from {first} to {last}" if last > first else f"place {last}"
        example = "1U" if side is Side.WHITE else "1D"
        return f"insert an order (tank 1 or 2; U, D, L or R) at {places}, like {example}@{last}"

    def comparison_text(self, comparison: Comparison, colour: bool) -> list[str]:
        return draw_lists(complexity_position(comparison.analysis.position), colour)

    def trial_text(
        self, position: Position, side: Side, moves: Mapping[Side, Move], colour: bool
    ) -> list[str]:
        position = complexity_position(position)
        if side.other in moves:
            return self.position_text(position.after(moves), colour)
        own = inserted(position.orders(side), position.slot(side, moves[side]))
        white, black = (own if each is side else position.orders(each) for each in Side)
        uneven = ComplexityPosition(position.game, (white, black))
        return [
            *draw_replay(uneven, colour),
            "",
            f"That is against {side.other.label}'s present list, which will get an order too.",
        ]

    def as_svg(self, analysis: Analysis) -> str:
        return picture.draw_analysis(analysis, self.facts(analysis.position))
