"""The lists and their replay as text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from solver.core.game import Side
from solver.io.terminal import Style, paint

from ..board import FILES, RANKS, Tanks
from ..notation import ORDERS
from ..replay import trace
from ..rules import ComplexityPosition

TANK_LABELS = ("W1", "W2", "B1", "B2")
_CANNONS = {"U": "^", "D": "v", "L": "<", "R": ">"}
_BOARDS_IN_A_ROW = 4
_BOARD_WIDTH = 15
_ORDERS_IN_A_ROW = 18


@dataclass(frozen=True)
class Frame:
    """The board after one step of a replay. Step 0 is the start."""

    step: int
    orders: tuple[str, ...]
    """White's and Black's; none at the start."""
    tanks: Tanks
    lost: tuple[str, ...]
    """The labels of the tanks that this step destroyed."""
    moved: Tanks = ()
    """The tanks before the shots."""
    shots: tuple[tuple[int, int], ...] = ()
    """The shooter and the victim of each hit, as indices into `moved`."""

    @property
    def caption(self) -> str:
        return f"{self.step}. {'/'.join(self.orders)}" if self.step else "Start"


def frames(position: ComplexityPosition) -> list[Frame]:
    shown = [Frame(0, (), position.game.start_tanks, ())]
    for index, step in enumerate(trace(position.game.native, position.lists)):
        fates = zip(TANK_LABELS, step.moved, step.tanks, strict=True)
        lost = tuple(label for label, before, after in fates if before and not after)
        orders = tuple(ORDERS[own[index]] if own[index:] else "-" for own in position.lists)
        shown.append(Frame(index + 1, orders, step.tanks, lost, step.moved, step.shots))
    return shown


def draw_lists(position: ComplexityPosition, colour: bool) -> list[str]:
    """Both lists, each order under its place."""
    if not position.turn:
        return ["Both lists are empty."]
    lines = []
    for first in range(0, position.turn, _ORDERS_IN_A_ROW):
        places = range(first, min(first + _ORDERS_IN_A_ROW, position.turn))
        numbers = "".join(f"{place + 1:>4}" for place in places)
        lines.append(paint(f"Place{numbers}", Style.DIM, colour))
        for side in Side:
            orders = position.orders(side)
            lines.append(side.label + "".join(f"{ORDERS[orders[place]]:>4}" for place in places))
    if position.closed and position.movers:
        lines.append(f"The window has closed {_first_places_phrase(position.closed)}.")
    return lines


def _first_places_phrase(count: int) -> str:
    return "place 1" if count == 1 else f"places 1 to {count}"


def draw_replay(position: ComplexityPosition, colour: bool) -> list[str]:
    """A small board for the start and for each step, in rows that fit 80 columns."""
    shown, lines = frames(position), []
    for first in range(0, len(shown), _BOARDS_IN_A_ROW):
        boards = [
            _draw_frame(frame, position.game.wall_cells, colour)
            for frame in shown[first : first + _BOARDS_IN_A_ROW]
        ]
        for row, parts in enumerate(zip_longest(*boards, fillvalue=" " * _BOARD_WIDTH)):
            rank = RANKS[-row] if 1 <= row <= len(RANKS) else " "
            lines.append(f"{rank} {'    '.join(parts)}".rstrip())
        lines.append("")
    return lines[:-1]


def _draw_frame(frame: Frame, walls: Sequence[str], colour: bool) -> list[str]:
    """One step's board. A tank that is hit shows as xx and its cannon, with the shot below."""
    cells = dict.fromkeys(walls, "###")
    for label, tank in zip(TANK_LABELS, frame.moved or frame.tanks, strict=True):
        if tank and label in frame.lost:
            cells[tank.cell] = paint("xx" + _CANNONS[tank.way], Style.BAD, colour)
        elif tank:
            style = Style.WHITE_PIECE if label[0] == "W" else Style.BLACK_PIECE
            cells[tank.cell] = paint(label + _CANNONS[tank.way], style, colour)
    shots = [
        f"{TANK_LABELS[shooter]} hits {TANK_LABELS[victim]}, {hit.cell}"
        for shooter, victim in sorted(frame.shots)
        if (hit := frame.moved[victim])
    ]
    return [
        paint(frame.caption.ljust(_BOARD_WIDTH), Style.BOLD, colour),
        *(" ".join(cells.get(file + rank, " . ") for file in FILES) for rank in reversed(RANKS)),
        paint(" ".join(f" {file} " for file in FILES), Style.DIM, colour),
        *(paint(shot.ljust(_BOARD_WIDTH), Style.BAD, colour) for shot in shots),
    ]
