"""The board as SVG. No mark differs from another by colour alone."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cache

from solver.core.engine import Analysis, Candidate
from solver.core.game import Move, Side, Winner
from solver.core.renderer import percent
from solver.io import svg
from solver.io.svg import element

from ..cells import Cells
from ..rules import CatchupPosition
from .text import describe_margin

_PITCH = 48
_ROW, _CORNER = 42, 28  # Nearly regular hexagons, whose corners meet on whole numbers.
_STONE = 18
_MARGIN = 3
_HEAT_SHOWN, _HEAT_WRITTEN = 0.02, 0.08
_OWNERSHIP_SHOWN, _OWNERSHIP_SCALE = 0.05, 0.6
_HEAT = "#1f9d55"
_FILLS = {Side.WHITE: svg.WHITE_PIECE, Side.BLACK: svg.BLACK_PIECE}
_PANEL_WIDTH, _CAPTION_WIDTH, _LINE = 330, 270, 26


class BoardPicture:
    """Where each cell of one size of board lies, and the marks that go on it."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        across = len(cells.rows)
        self.width = across * _PITCH + 2 * _MARGIN
        self.height = (across - 1) * _ROW + 2 * _CORNER + 2 * _MARGIN
        self._centres = {
            name: (
                _MARGIN + _PITCH * (place + (across - len(row) + 1) / 2),
                _MARGIN + _CORNER + _ROW * depth,
            )
            for depth, row in enumerate(cells.rows)
            for place, name in enumerate(row)
        }

    def labelled_grid(self) -> str:
        names = (svg.text(name, x, y, 13) for name, (x, y) in self._centres.items())
        return self.grid() + element("g", *names, fill=svg.FAINT_INK)

    def grid(self) -> str:
        outline = "".join(map(self._hex_path, self._centres))
        return element("path", d=outline, fill=svg.BOARD, stroke=svg.BOARD_LINE, stroke_width=1.2)

    def _hex_path(self, name: str) -> str:
        (x, y), half, tip = self._centres[name], _PITCH // 2, _CORNER // 2
        return (
            f"M{x:g} {y - 2 * tip}l{half} {tip}v{2 * tip}l-{half} {tip}l-{half} -{tip}v-{2 * tip}z"
        )

    def _circles(self, names: Iterable[str], radius: float, **style: str | float) -> str:
        places = map(self._centres.__getitem__, names)
        return element("g", *(element("circle", cx=x, cy=y, r=radius) for x, y in places), **style)

    def stones(self, position: CatchupPosition) -> str:
        """Draws the stones. Neighbours of one colour are linked, so a group reads as one shape."""
        parts = []
        for side in Side:
            names = self._cells.names(position.stones_of(side))
            links = "".join(
                "M{:g} {:g}L{:g} {:g}".format(*self._centres[name], *self._centres[other])
                for name in names
                for other in self._cells.neighbours[name]
                if name < other and other in names
            )
            parts += [
                element("path", d=links, stroke=_FILLS[side], stroke_width=12),
                self._circles(names, _STONE, fill=_FILLS[side], stroke=svg.INK, class_=side.value),
            ]
        return "".join(parts)

    def heat(self, heat: Mapping[str, float], empty: int) -> str:
        marks = []
        for name in self._cells.names(empty):
            x, y = self._centres[name]
            if (share := heat.get(name, 0)) >= _HEAT_SHOWN:
                opacity = 0.1 + 0.45 * math.sqrt(share)
                marks.append(element("path", d=self._hex_path(name), fill=_HEAT, opacity=opacity))
                marks.append(svg.text(name, x, y, 13))
            if share >= _HEAT_WRITTEN:
                marks.append(svg.text(f"{share:.0%}", x, y + 12, 10, font_weight="bold"))
        return element("g", *marks, class_="heat", fill=svg.INK) if marks else ""

    def ownership(self, ownership: Mapping[str, float]) -> str:
        """Draws on each cell a square in the likelier owner's colour, whose area is the chance."""
        marks = []
        for name, share in ownership.items():
            if abs(share) >= _OWNERSHIP_SHOWN:
                (x, y), half = self._centres[name], 15 * math.sqrt(abs(share))
                fill = _FILLS[Side.WHITE if share > 0 else Side.BLACK]
                box = {"x": x - half, "y": y - half, "width": 2 * half, "height": 2 * half}
                marks.append(element("rect", **box, fill=fill))
        return element("g", *marks, class_="ownership", stroke=svg.INK)

    def best_turn_rings(self, move: Move) -> str:
        return self._circles(
            move.split(","),
            _STONE + 3.5,
            fill="none",
            stroke=svg.BETTER,
            stroke_width=4,
            stroke_dasharray="9 4.5",
            class_="better",
        )


board_picture = cache(BoardPicture)


def draw_analysis(analysis: Analysis, facts: Mapping[str, str]) -> str:
    """The board with the best turn and the heat, beside the candidates."""
    position = analysis.position
    assert isinstance(position, CatchupPosition)
    board = board_picture(position.game.cells)
    marks = [board.labelled_grid(), board.heat(analysis.heat, position.empty)]
    marks += [board.stones(position), board.best_turn_rings(analysis.best) if analysis.best else ""]
    rows = [svg.text(position.game.title, 0, 0, 16, font_weight="bold")]
    for label, fact in facts.items():
        rows.append(svg.text(label, 0, 0, 14, fill=svg.FAINT_INK) + svg.text(fact, 120, 0, 14))
    rows += ["", *_candidate_rows(analysis)]
    panel = [svg.moved(row, 0, _LINE * index) for index, row in enumerate(rows) if row]
    longest = max(map(len, facts.values()))
    height = max(board.height, _LINE * len(rows)) + 32
    width = board.width + 56 + max(_PANEL_WIDTH, 120 + 8 * longest)
    ownership = _ownership_panel(board, analysis)
    return svg.document(
        f"{position.game.title}: {position}",
        width + bool(ownership) * max(_OWNERSHIP_SCALE * board.width + 16, _CAPTION_WIDTH),
        height,
        svg.moved(element("g", *marks, text_anchor="middle"), 16, 16),
        svg.moved("".join(panel), board.width + 40, (height - _LINE * (len(rows) - 1)) / 2),
        svg.moved(ownership, width, (height - _OWNERSHIP_SCALE * board.height) / 2),
    )


def _ownership_panel(board: BoardPicture, analysis: Analysis) -> str:
    if not analysis.ownership or analysis.margin is None:
        return ""
    bottom = _OWNERSHIP_SCALE * board.height
    margin = describe_margin(analysis.margin)
    return (
        svg.text("Expected at the end", 0, -38, 14, fill=svg.FAINT_INK)
        + svg.text(margin[0].upper() + margin[1:], 0, -18, 14)
        + svg.moved(board.grid() + board.ownership(analysis.ownership), 0, 0, _OWNERSHIP_SCALE)
        + svg.text("Squares: ending in a largest group.", 0, bottom + 14, 12, fill=svg.FAINT_INK)
    )


def _candidate_rows(analysis: Analysis) -> list[str]:
    if analysis.best is None:
        assert analysis.winner
        result = f"{analysis.winner.value.capitalize()} has won."
        return [svg.text(result, 0, 0, 16, font_weight="bold")]
    (side,) = analysis.position.movers
    listed = analysis.candidates.get(side) or (Candidate(analysis.best, analysis.score),)
    rows = [svg.text(f"Best turns, with {side.label}'s chance", 0, 0, 14, fill=svg.FAINT_INK)]
    for rank, candidate in enumerate(listed[: svg.MAX_ROWS]):
        share = side.share(candidate.score) if candidate.score is not None else None
        if candidate.winner:
            label = "proven win" if candidate.winner is Winner.of(side) else "proven loss"
        else:
            label = "not searched" if share is None else percent(share)
        name = candidate.move + " *" * candidate.asked
        rows.append(svg.bar_row(name, share or 0, label, is_bold=not rank))
    key = ["Dashed rings: the best turn."] + ["Green: a cell's share of the search."] * bool(
        analysis.heat
    )
    key += ["* Played or asked about."] * any(each.asked for each in listed)
    return [*rows, *(svg.text(line, 0, 8, 12, fill=svg.FAINT_INK) for line in key)]
