"""The position that a search is asked about, and what is proven of it so far."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from solver.core.engine import Focus
from solver.core.game import Position, Side

from .. import states
from ..rules import CatchupPosition
from ..states import LOSS, UNKNOWN, WIN, Mirrors, State


class Root:
    """The question. It never changes."""

    def __init__(self, position: Position, side: Side, focus: Focus) -> None:
        assert isinstance(position, CatchupPosition)
        game = self.game = position.game
        self.position, self.side, self.state = position, side, position.state
        self.empties = position.empty.bit_count()
        self.mirrors = Mirrors(game, self.state)
        self.turn_count = states.count_turns(game, self.state)
        self.lists_all = focus.top is None
        self.wants_report = focus.top != 0
        self.top = min(max(self.turn_count if focus.top is None else focus.top, 1), self.turn_count)
        self.asked = list(dict.fromkeys(game.cells.of_move(turn[side]) for turn in focus.turns))

    @property
    def breadth(self) -> int:
        """How many of the best turns are sure to hold `top` that are not mirror images."""
        return min((self.top - 1) * (1 + len(self.mirrors.symmetries)) + 1, self.turn_count)

    def after(self, turn: int) -> State:
        return states.after(self.game, self.state, turn)

    def legal_turns(self) -> Iterator[int]:
        return states.legal_turns(self.game, self.state)


class Proofs:
    """All are for the root's mover."""

    def __init__(self, root: Root) -> None:
        self._root = root
        self.of_root = UNKNOWN
        self.turns: dict[int, int] = {}

    def of(self, turn: int) -> int:
        return LOSS if self.of_root == LOSS else self.turns.get(turn, UNKNOWN)

    def add_root(self, proof: int, winning_turn: int = 0) -> None:
        self.of_root = proof or self.of_root
        if winning_turn:
            self.add_turn(winning_turn, WIN)

    def add_turn(self, turn: int, proof: int) -> None:
        if proof:
            self.turns |= dict.fromkeys(self._root.mirrors.images(turn), proof)
        if proof == WIN:
            self.of_root = WIN
        elif self.of_root == UNKNOWN and len(self.turns) == self._root.turn_count:
            self.of_root = LOSS

    def still_wanted(self) -> list[int]:
        """The turns that the caller wants proven once the root is, the asked ones first."""
        root = self._root
        turns = dict.fromkeys(chain(root.asked, root.legal_turns() if root.lists_all else ()))
        return [turn for turn in turns if not self.of(turn)]
