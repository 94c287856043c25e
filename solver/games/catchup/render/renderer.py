"""Catchup for people who review or play it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from solver.core.engine import Analysis
from solver.core.game import Game, Move, Position, Side
from solver.core.renderer import Backdrop, Comparison, Scene, View

from ..cells import SIZES, cells_of_size
from ..levels import LEVELS
from ..rules import SIZE, Catchup, CatchupPosition
from . import report
from .reasons import reasons
from .svg import board_picture, draw_analysis
from .text import draw_board

_TURNS_OF_A_LINE = 4


class CatchupRenderer:
    levels: Sequence[str] = LEVELS
    joiner = ","
    legend: Sequence[str] = (
        "A triangle marks each stone of the turn, and a dashed ring each cell of a better turn.",
        "Numbered stones are a line that the engine expects, turn by turn.",
        "Heat: the share of the search for this turn that went to turns with a stone on the cell.",
    )

    as_json = staticmethod(report.as_json)
    as_rows = staticmethod(report.as_rows)
    as_text = staticmethod(report.as_text)
    reasons = staticmethod(reasons)

    def shown_by_turns(self, turns: Sequence[str]) -> dict[str, int]:
        """One cell off the usual board may be a typo. Several, or a full board, show the size."""
        names = {name for turn in turns for name in turn.lower().split(",")}
        strays = names - cells_of_size(SIZE.default).bit.keys()
        for size in SIZES:
            board = cells_of_size(size).bit.keys()
            if names == board or (len(strays) > 1 and names <= board):
                return {SIZE.name: size}
        return {}

    def facts(self, position: Position) -> dict[str, str]:
        position = _catchup(position)
        facts = {
            f"{side.label}'s groups": ", ".join(map(str, position.groups(side))) or "none"
            for side in Side
        }
        for side in position.movers:
            facts["To move"] = f"{side.label}, {_allowance(position)}"
        return facts

    def position_text(self, position: Position, colour: bool) -> list[str]:
        position = _catchup(position)
        groups = [f"{label}: {fact}" for label, fact in self.facts(position).items()][: len(Side)]
        last = Move(position.history[-1]) if position.history else None
        return [*draw_board(position, colour, last), "", *groups]

    def task(self, position: Position, side: Side) -> str:
        position = _catchup(position)
        example = position.game.cells.names(position.empty)[: position.layout.stones]
        return f"place {_allowance(position)}, like {','.join(example)}"

    def comparison_text(self, comparison: Comparison, colour: bool) -> list[str]:
        position, played = _catchup(comparison.analysis.position), comparison.played.move
        after = position.after({comparison.side: played})
        board = draw_board(after, colour, comparison.best.move, played)
        return [*board[:-1], f"{board[-1]}     ( ) played, [ ] better, < > both"]

    def trial_text(
        self, position: Position, side: Side, moves: Mapping[Side, Move], colour: bool
    ) -> list[str]:
        after = _catchup(position).after(moves)
        next_turn = [f"{each.label} could then place {_allowance(after)}." for each in after.movers]
        return [*self.position_text(after, colour), *next_turn]

    def backdrop(self, game: Game) -> Backdrop:
        assert isinstance(game, Catchup)
        return board_picture(game.cells).backdrop()

    def views(self, position: Position, comparisons: Sequence[Comparison]) -> list[View]:
        position = _catchup(position)
        board = board_picture(position.game.cells)
        if not comparisons:
            return [View("Start", [Scene(board.stones(position), "The start")])]
        (comparison,) = comparisons
        side, played, best = comparison.side, comparison.played, comparison.best
        heat = board.heat(comparison.analysis.heat, position.empty)
        markup = board.stones(position) + board.played(played.move)
        caption = f"{side.label} played {played.move}."
        if comparison.differs:
            markup += board.better(best.move)
            caption += f" The engine prefers {best.move}."
        views = [View("Played", [Scene(heat + markup, caption)])]
        if comparison.differs:
            before = board.stones(_catchup(comparison.analysis.position)) + board.better(best.move)
            views.append(_line("Better line", position, before, best.line or (best.move,), side))
        if len(played.line) > 1:
            after = board.stones(position) + board.played(played.move)
            views.append(_line("Expected reply", position, after, played.line[1:], side.other))
        return views

    def as_svg(self, analysis: Analysis) -> str:
        return draw_analysis(analysis, self.facts(analysis.position))


def _line(
    label: str, position: CatchupPosition, under: str, turns: Sequence[str], first: Side
) -> View:
    board = board_picture(position.game.cells)
    scenes, captions = [], []
    for index, turn in enumerate(turns[:_TURNS_OF_A_LINE]):
        captions.append(f"{index + 1}.\xa0{(first.other if index % 2 else first).label}\xa0{turn}")
        scenes.append(Scene(under + board.line(turns[: index + 1], first), " ".join(captions)))
    return View(label, scenes)


def _allowance(position: CatchupPosition) -> str:
    stones = position.layout.stones
    return f"up to {stones} stones" if stones > 1 else "1 stone"


def _catchup(position: Position) -> CatchupPosition:
    assert isinstance(position, CatchupPosition)
    return position
