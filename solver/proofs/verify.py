"""Checks a proof. With plain_rules.py and csrc/catchup/verify, this is all that it relies on.

Every row must be legal, and every reply after a row that is no leaf must have a row. Rows
only lead to fuller boards, so the proof then stands if its leaves do. Those are solved again.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from .plain_rules import OTHER, Board, PlainRules

Adviser = Callable[[str, bool], tuple[str, str | None]]
"""From a position, and whether its mover should win, to the engine's turn and its proven winner."""

# The plain solver's nodes. With more empty cells, it can only finish a lopsided game.
_NODES, _EMPTIES_IN_REACH, _NODES_BEYOND_REACH = 30_000_000, 20, 100_000
_NODES_ON_A_LINE, _LINES_PER_LEAF = 1_000_000, 2


class FaultyProof(Exception):
    def __init__(self, position: str, cause: object) -> None:
        super().__init__(f"{position}: {cause}")


class Row(NamedTuple):
    position: str
    turn: str
    leaf: str


@dataclass
class Checked:
    """What has been checked so far."""

    winner: str | None = None
    rows: int = 0
    replies: int = 0
    leaves: int = 0
    leaves_checked: int = 0
    """Solved again in full."""
    leaves_probed: int = 0
    """Too large for that, so only lines from them were followed, and their ends solved."""
    lines_solved: int = 0

    @property
    def is_complete(self) -> bool:
        return self.leaves_checked == self.leaves


def _is_in_reach(board: Board) -> bool:
    return board.cells.count(".") <= _EMPTIES_IN_REACH


class Verifier:
    """Its checks raise FaultyProof."""

    def __init__(self, size: int, rules: str, root: str) -> None:
        self._rules = PlainRules(size, rules)
        self._root = self._rules.read(root)
        self._winner = OTHER[self._root.mover]  # Unless the rows say otherwise.
        self._leaves: list[tuple[Row, Board]] = []
        self.checked = Checked()

    def check_rows(self, rows: Sequence[Row]) -> None:
        rules, covered, branches = self._rules, set(), list[tuple[Row, Board]]()
        self.checked.rows = len(rows)
        for number, row in enumerate(rows):
            try:
                board = rules.read(row.position)
                after = rules.play(board, rules.read_turn(board, row.turn))
            except ValueError as error:
                raise FaultyProof(row.position, error) from None
            self._winner = self._winner if number else board.mover
            if board.mover != self._winner:
                raise FaultyProof(row.position, "the other rows have the other side to move")
            if row.leaf.lower() not in ("yes", "no"):
                raise FaultyProof(row.position, "its leaf must be yes or no")
            if not after.stones and rules.winner(after) != self._winner:
                raise FaultyProof(row.position, f"{row.turn} ends the game, and loses it")
            covered.add(rules.least_image(board))
            (self._leaves if row.leaf.lower() == "yes" else branches).append((row, after))
        self.checked.winner, self.checked.leaves = self._winner, len(self._leaves)
        if self._root.mover != self._winner:
            self._check_replies(rules.write(self._root), self._root, covered)
        elif rules.least_image(self._root) not in covered:
            raise FaultyProof(rules.write(self._root), "the root has no row")
        for row, after in branches:
            self._check_replies(f"{row.position}, after {row.turn}", after, covered)

    def _check_replies(self, place: str, board: Board, covered: set[Board]) -> None:
        rules = self._rules
        for reply in rules.turns(board):
            after, name = rules.play(board, reply), rules.write_turn(reply)
            if not after.stones and rules.winner(after) != self._winner:
                raise FaultyProof(place, f"the reply {name} ends the game, and wins it")
            if after.stones and rules.least_image(after) not in covered:
                raise FaultyProof(place, f"the reply {name} has no row: {rules.write(after)}")
            self.checked.replies += 1

    def draw_leaves(self, count: int | None, random: Random) -> list[tuple[Row, Board]]:
        """In random order. Without a count, all of them."""
        most = len(self._leaves)
        return random.sample(self._leaves, most if count is None else min(count, most))

    def check_leaves(
        self,
        leaves: Iterable[tuple[Row, Board]],
        advise: Adviser,
        random: Random,
        max_probes: float = math.inf,
    ) -> None:
        """After `max_probes` leaves have turned out too large to solve, large ones are left out."""
        for row, board in leaves:
            if self.checked.leaves_probed >= max_probes and not _is_in_reach(board):
                continue
            if winner := self._solved(board, _NODES):
                if winner != self._winner:
                    raise FaultyProof(row.position, f"{row.turn} does not win")
                self.checked.leaves_checked += 1
                continue
            for line in range(_LINES_PER_LEAF):
                self._follow_line(row, board, advise, random if line else None)
            self.checked.leaves_probed += 1

    def _solved(self, board: Board, nodes: int) -> str | None:
        return self._rules.winner(board, nodes if _is_in_reach(board) else _NODES_BEYOND_REACH)

    def _follow_line(self, row: Row, board: Board, advise: Adviser, random: Random | None) -> None:
        """The loser plays at `random`, or else the engine's hardest replies. The winner plays what
        the prover says, until the plain solver can tell whether that was true."""
        rules, line, winner = self._rules, [row.turn], None
        while not winner:
            is_winners = board.mover == self._winner
            if random and not is_winners:
                turn = random.choice(list(rules.turns(board)))
            else:
                name, proven = advise(rules.write(board), is_winners)
                if proven == OTHER[self._winner]:
                    raise FaultyProof(row.position, f"the prover loses after {' '.join(line)}")
                if is_winners and not proven:
                    cause = f"the prover finds no win after {' '.join(line)}, within its limit"
                    raise FaultyProof(row.position, cause)
                turn = rules.read_turn(board, name)
            line.append(rules.write_turn(turn))
            board = rules.play(board, turn)
            winner = self._solved(board, _NODES_ON_A_LINE)
        if winner != self._winner:
            raise FaultyProof(row.position, f"the line {' '.join(line)} loses")
        self.checked.lines_solved += 1
