"""Catchup for people who review or play it."""

from __future__ import annotations

from collections.abc import Mapping

from solver.core.engine import Analysis
from solver.core.game import Move, Position, Side
from solver.core.renderer import Comparison

from ..rules import CatchupPosition
from . import report
from .reasons import reasons
from .svg import draw_analysis
from .text import draw_board


class CatchupRenderer:
    as_json = staticmethod(report.as_json)
    as_rows = staticmethod(report.as_rows)
    as_text = staticmethod(report.as_text)
    reasons = staticmethod(reasons)

    def facts(self, position: Position) -> dict[str, str]:
        position = _as_catchup(position)
        facts = {
            f"{side.label}'s groups": ", ".join(map(str, position.groups(side))) or "none"
            for side in Side
        }
        for side in position.movers:
            facts["To move"] = f"{side.label}, {_allowance(position)}"
        return facts

    def position_text(self, position: Position, colour: bool) -> list[str]:
        position = _as_catchup(position)
        groups = [f"{label}: {fact}" for label, fact in self.facts(position).items()][: len(Side)]
        last = Move(position.history[-1]) if position.history else None
        return [*draw_board(position, colour, last), "", *groups]

    def task(self, position: Position, side: Side) -> str:
        position = _as_catchup(position)
        example = position.game.cells.names(position.empty)[: position.layout.stones]
        return f"place {_allowance(position)}, like {','.join(example)}"

    def comparison_text(self, comparison: Comparison, colour: bool) -> list[str]:
        position, played = _as_catchup(comparison.analysis.position), comparison.played.move
        after = position.after({comparison.side: played})
        board = draw_board(after, colour, comparison.best.move, played)
        return [*board[:-1], f"{board[-1]}     ( ) played, [ ] better, < > both"]

    def trial_text(
        self, position: Position, side: Side, moves: Mapping[Side, Move], colour: bool
    ) -> list[str]:
        after = _as_catchup(position).after(moves)
        next_turn = [f"{each.label} could then place {_allowance(after)}." for each in after.movers]
        return [*self.position_text(after, colour), *next_turn]

    def as_svg(self, analysis: Analysis) -> str:
        return draw_analysis(analysis, self.facts(analysis.position))


def _allowance(position: CatchupPosition) -> str:
    """How many stones the mover may place, in words: "1 stone" or "up to 2 stones"."""
    stones = position.layout.stones
    return f"up to {stones} stones" if stones > 1 else "1 stone"


def _as_catchup(position: Position) -> CatchupPosition:
    assert isinstance(position, CatchupPosition)
    return position
