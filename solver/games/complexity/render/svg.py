"""A replay as SVG, one scene for each step. No mark differs from another by colour alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise, product

from solver.core.engine import Analysis
from solver.core.game import Side
from solver.core.renderer import percent
from solver.io import svg
from solver.io.svg import element

from ..board import CELLS, FILES, RANKS, Tank, Tanks
from ..rules import Complexity, ComplexityPosition, complexity_position
from .text import TANK_LABELS, Frame, frames

_CELL, _EDGE = 90, 22
_BOARD_SIZE = 4 * _CELL + 2 * _EDGE
_ANGLES = {"U": 0, "R": 90, "D": 180, "L": 270}
_SCENE_SCALE, _SCENES_IN_A_ROW, _LINE = 0.46, 4, 26


def _centre(cell: str) -> tuple[float, float]:
    return (
        _EDGE + _CELL * (FILES.index(cell[0]) + 0.5),
        _EDGE + _CELL * (3.5 - RANKS.index(cell[1])),
    )


def draw_empty_board(game: Complexity) -> str:
    parts = []
    for cell in CELLS:
        x, y = _centre(cell)
        is_wall = cell in game.wall_cells
        square = {"x": x - _CELL / 2, "y": y - _CELL / 2, "width": _CELL, "height": _CELL}
        fill = svg.FAINT_INK if is_wall else svg.BOARD
        parts.append(element("rect", **square, fill=fill, stroke=svg.BOARD_LINE, stroke_width=1.5))
        if is_wall:
            parts.append(svg.text("wall", x, y, 18, fill=svg.PAPER))
    names = [svg.text(file, _centre(f"{file}1")[0], _BOARD_SIZE - _EDGE / 2, 15) for file in FILES]
    names += [svg.text(rank, _EDGE / 2, _centre(f"a{rank}")[1], 15) for rank in RANKS]
    rim = element("rect", width=_BOARD_SIZE, height=_BOARD_SIZE, rx=8, fill="#d3b87f")
    return rim + "".join(parts) + element("g", *names, fill=svg.INK)


def scenes(position: ComplexityPosition) -> list[str]:
    """The tanks at the start and after each step, to go over the empty board."""
    steps = frames(position)
    start = "".join(_draw_tank(label, tank) for label, tank in _labelled_tanks(steps[0].tanks))
    return [start, *(_draw_step(before, frame) for before, frame in pairwise(steps))]


def _labelled_tanks(tanks: Tanks) -> Iterator[tuple[str, Tank]]:
    return ((label, tank) for label, tank in zip(TANK_LABELS, tanks, strict=True) if tank)


def _draw_step(before: Frame, frame: Frame) -> str:
    tracks, bodies = [], []
    origins = dict(_labelled_tanks(before.tanks))
    for label, tank in _labelled_tanks(frame.moved):
        if tank.cell != origins[label].cell:
            tracks.append(_draw_track(origins[label].cell, tank.cell))
        bodies.append(_draw_wreck(label, tank) if label in frame.lost else _draw_tank(label, tank))
    return "".join(tracks + bodies)


def _draw_track(origin: str, target: str) -> str:
    (x, y), (to_x, to_y) = _centre(origin), _centre(target)
    path = f"M{x:g} {y:g}l{0.7 * (to_x - x):g} {0.7 * (to_y - y):g}"  # Up to the tank's back.
    return element("path", d=path, stroke=svg.BETTER, stroke_width=7, stroke_dasharray="9 6")


def _draw_tank(label: str, tank: Tank) -> str:
    white, black = svg.WHITE_PIECE, svg.BLACK_PIECE
    fill, ink = (white, black) if label[0] == "W" else (black, white)
    body = element(
        "path",
        d="M-5 -43h10v21h13v-5h10v54h-10v-4h-36v4h-10v-54h10v5h13z",
        fill=fill,
        stroke=svg.INK,
        stroke_width=2,
        transform=f"rotate({_ANGLES[tank.way]})",
    )
    name = svg.text(label, 0, 0, 19, fill=ink, font_weight="bold")
    return svg.moved(body + name, *_centre(tank.cell))


def _draw_wreck(label: str, tank: Tank) -> str:
    """Draws a destroyed tank, faded, under a cross that is open where the label is."""
    x, y = _centre(tank.cell)
    corners = product((-1, 1), repeat=2)
    cross = "".join(f"M{x + 17 * dx:g} {y + 17 * dy:g}l{16 * dx} {16 * dy}" for dx, dy in corners)
    return element("g", _draw_tank(label, tank), opacity=0.5) + element(
        "path", d=cross, stroke=svg.PLAYED, stroke_width=6, stroke_linecap="round", class_="wreck"
    )


def draw_analysis(analysis: Analysis, facts: Mapping[str, str]) -> str:
    """Every step of the replay, above both sides' strategies."""
    position = complexity_position(analysis.position)
    board, pitch = draw_empty_board(position.game), _BOARD_SIZE * _SCENE_SCALE + 10
    parts = [svg.text(position.game.title, 16, 28, 16, font_weight="bold")]
    parts.append(svg.text(_verdict_text(analysis, facts), 16, 54, 14))
    steps = list(zip(frames(position), scenes(position), strict=True))
    for index, (frame, scene) in enumerate(steps):
        row, column = divmod(index, _SCENES_IN_A_ROW)
        x, y = 16 + column * pitch, 100 + row * (pitch + _LINE)
        parts.append(svg.text(frame.caption, x, y - 13, 14))
        drawn = element("g", board, scene, text_anchor="middle")
        parts.append(svg.moved(drawn, x, y, _SCENE_SCALE))
    top = bottom = y + pitch + 16
    for column, side in enumerate(Side):
        for row, markup in enumerate(_strategy_rows(analysis, side)):
            parts.append(svg.moved(markup, 16 + 2 * pitch * column, top + _LINE * row))
            bottom = max(bottom, top + _LINE * (row + 1))
    width = max(_SCENES_IN_A_ROW * pitch + 22, 32 + 10 * len(position.game.title))
    return svg.document(f"{position.game.title}: {position}", width, bottom, *parts)


def _verdict_text(analysis: Analysis, facts: Mapping[str, str]) -> str:
    tanks = f"Tanks left: {facts['Tanks left']}."
    if analysis.winner:
        how = "Proven" if analysis.position.movers else "The game is over"
        name = analysis.winner.value.capitalize()
        return f"{tanks} {how}: {'a draw' if name == 'Draw' else f'{name} wins'}."
    if analysis.score is None:
        return tanks
    if analysis.estimate is not None:
        return f"{tanks} White scores {percent(analysis.estimate)} (an estimate)."
    basis = f"horizon {analysis.certificate.horizon}" if analysis.certificate else "an estimate"
    return f"{tanks} White scores {percent(analysis.score)} ({basis})."


def _strategy_rows(analysis: Analysis, side: Side) -> list[str]:
    strategy = list(analysis.strategies.get(side, {}).items())
    rows = [svg.bar_row(move, odds, f"{odds:.1%}") for move, odds in strategy[: svg.MAX_ROWS]]
    if rest := strategy[svg.MAX_ROWS :]:
        odds = sum(odds for _, odds in rest)
        rows.append(svg.bar_row(f"{len(rest)} others", odds, f"{odds:.1%}"))
    heading = svg.text(f"{side.label}'s strategy", 0, 0, 14, fill=svg.FAINT_INK)
    return [heading, *rows] if rows else []
