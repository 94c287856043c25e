"""Each game in OpenSpiel's terms: numbered actions, and a tensor to observe."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import prod

from solver.core.errors import BadInput
from solver.core.game import Move, Position, Side
from solver.games.catchup.cells import Cells
from solver.games.catchup.rules import CatchupPosition
from solver.games.complexity import notation
from solver.games.complexity.rules import ComplexityPosition

PLAYERS = tuple(Side)
END_TURN = "end"


class Node(ABC):
    """A position, with any part of a turn that is under way. Immutable."""

    position: Position

    @abstractmethod
    def __init__(self, position: Position) -> None: ...

    @property
    @abstractmethod
    def action_count(self) -> int: ...

    @property
    @abstractmethod
    def longest_game(self) -> int:
        """The most calls of `after` that can follow."""

    @abstractmethod
    def legal_actions(self, side: Side) -> list[int]:
        """The actions that a mover may take, in ascending order."""

    @abstractmethod
    def action_name(self, action: int) -> str: ...

    @abstractmethod
    def after(self, actions: Sequence[int]) -> Node:
        """The node after an action of each mover. Bad input unless they are legal."""

    @property
    def joint_action_count(self) -> int:
        return prod(len(self.legal_actions(side)) for side in self.position.movers)

    def split(self, action: int) -> list[int]:
        """Each mover's part of an action. A joint one is OpenSpiel's: its digits, White's the
        lowest, are places in the movers' lists of legal actions."""
        if len(self.position.movers) < len(PLAYERS):
            return [action]
        white, black = map(self.legal_actions, PLAYERS)
        if not 0 <= action < len(white) * len(black):
            raise BadInput(f"joint action {action} is illegal in {self}")
        return [white[action % len(white)], black[action // len(white)]]

    @abstractmethod
    def next_action(self, side: Side, move: Move) -> int | None:
        """The action that carries `move` on, or None if the turn has taken another course."""

    def ways_to_finish(self) -> list[Move]:
        """The moves that agree with a turn under way. Empty between turns."""
        return []

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int, int]: ...

    @abstractmethod
    def ones(self, observer: Side) -> Iterator[tuple[int, int, int]]:
        """The indices at which the observation tensor is 1."""

    def __deepcopy__(self, memo: object) -> Node:
        return self  # OpenSpiel clones a state by a deep copy, once for each simulation.


@cache
def _names_and_bits(cells: Cells) -> tuple[tuple[str, int], ...]:
    return tuple(cells.bit.items())


@dataclass(frozen=True)
class CatchupNode(Node):
    """An action is a cell or, numbered last, the end of a turn that has stones to spare."""

    position: CatchupPosition
    placed: int = 0

    def __str__(self) -> str:
        placed = self._cells.write(self.placed)
        return f"{self.position} placed {placed}" if placed else str(self.position)

    @property
    def _cells(self) -> Cells:
        return self.position.game.cells

    @property
    def _stones_left(self) -> int:
        return self.position.layout.stones - self.placed.bit_count()

    @property
    def action_count(self) -> int:
        return len(self._cells.bit) + 1

    @property
    def longest_game(self) -> int:
        return 2 * self.position.empty.bit_count()

    def legal_actions(self, side: Side) -> list[int]:
        free, cells = self.position.empty ^ self.placed, _names_and_bits(self._cells)
        actions = [action for action, (_, bit) in enumerate(cells) if bit & free]
        return [*actions, len(cells)] if self.placed else actions

    def action_name(self, action: int) -> str:
        cells = _names_and_bits(self._cells)
        return END_TURN if action == len(cells) else cells[action][0]

    def after(self, actions: Sequence[int]) -> CatchupNode:
        (action,), position, placed = actions, self.position, self.placed
        cells = _names_and_bits(self._cells)
        if 0 <= action < len(cells) and cells[action][1] & (position.empty ^ placed):
            placed |= cells[action][1]
            if self._stones_left > 1:
                return CatchupNode(position, placed)
        elif action != len(cells) or not placed:
            raise BadInput(f"action {action} is illegal in {self}")
        return CatchupNode(position.after({position.layout.side: self._cells.write(placed)}))

    def next_action(self, side: Side, move: Move) -> int | None:
        stones = self._cells.of_move(move)
        if self.placed & ~stones:
            return None
        cells, missing = _names_and_bits(self._cells), stones ^ self.placed
        return next((action for action, (_, bit) in enumerate(cells) if bit & missing), len(cells))

    def ways_to_finish(self) -> list[Move]:
        if not self.placed:
            return []
        free = [bit for bit in self._cells.bit.values() if bit & self.position.empty & ~self.placed]
        return [
            self._cells.write(self.placed | sum(more))
            for count in range(self._stones_left + 1)
            for more in combinations(free, count)
        ]

    @property
    def shape(self) -> tuple[int, int, int]:
        return 8, len(self._cells.rows), len(self._cells.rows)

    def ones(self, observer: Side) -> Iterator[tuple[int, int, int]]:
        white, black, side, _ = self.position.layout
        full = self._cells.full
        planes = [white, black, self.position.empty ^ self.placed, self.placed]
        planes += [
            full * (side is Side.BLACK),
            *(full * (self._stones_left == n) for n in (1, 2, 3)),
        ]
        for row, names in enumerate(self._cells.rows):
            # The upper rows are shifted right, so that neighbours lie within a 3x3 window.
            for column, name in enumerate(names, start=max(self._cells.size - 1 - row, 0)):
                bit = self._cells.bit[name]
                yield from ((index, row, column) for index, on in enumerate(planes) if on & bit)


@dataclass(frozen=True)
class ComplexityNode(Node):
    """An action is a `notation.Slot`."""

    position: ComplexityPosition

    def __str__(self) -> str:
        return str(self.position)

    @property
    def action_count(self) -> int:
        return len(notation.ORDERS) * self.position.game.turns

    @property
    def longest_game(self) -> int:
        return self.position.turns_left

    def legal_actions(self, side: Side) -> list[int]:
        return self.position.slots(side)

    def action_name(self, action: int) -> str:
        return notation.write_slot(action)

    def after(self, actions: Sequence[int]) -> ComplexityNode:
        if len(actions) != len(PLAYERS) or min(actions) < 0:
            raise BadInput(f"actions {list(actions)} are illegal in {self}")
        moves = zip(PLAYERS, map(notation.write_slot, actions), strict=True)
        return ComplexityNode(self.position.after(dict(moves)))

    def next_action(self, side: Side, move: Move) -> int:
        return self.position.slot(side, move)

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(PLAYERS) + 1, self.position.game.turns, len(notation.ORDERS)

    def ones(self, observer: Side) -> Iterator[tuple[int, int, int]]:
        for player, orders in enumerate(self.position.lists):
            yield from ((player, place, order) for place, order in enumerate(orders))
        if observer is Side.BLACK:
            planes, places, orders_a_place = self.shape
            yield from product([planes - 1], range(places), range(orders_a_place))


NODES: dict[str, type[Node]] = {"catchup": CatchupNode, "complexity": ComplexityNode}
