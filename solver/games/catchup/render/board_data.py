"""Catchup for the board in a browser."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from solver.core.board_data import Draft
from solver.core.game import Game, Move, Position, Side

from ..notation import Layout, write_layout
from ..rules import Catchup, CatchupPosition


class CatchupBoardData:
    def geometry(self, game: Game) -> dict[str, Any]:
        assert isinstance(game, Catchup)
        return {"rows": game.cells.rows}

    def view(self, position: Position, draft: Draft) -> dict[str, Any]:
        assert isinstance(position, CatchupPosition)
        cells, placed = position.game.cells, _placed(position, draft)
        layout = _with_stones(position.layout, placed)
        free = cells.names(position.empty & ~placed) if layout.stones else []
        return {
            "groups": {
                "white": _group_cells(position.game, layout.white),
                "black": _group_cells(position.game, layout.black),
            },
            "last": position.history[-1].split(",") if position.history else [],
            "stones": position.layout.stones,
            "placed": cells.names(placed),
            "complete": bool(placed) and not layout.stones,
            "gives_three": bool(placed) and position.gives_three(cells.write(placed)),
            "three_cells": [
                name for name in free if position.gives_three(cells.write(placed | cells.bit[name]))
            ],
        }

    def note(self, position: Position, move: Move) -> str:
        assert isinstance(position, CatchupPosition)
        return "gives 3" if position.gives_three(move) else ""

    def remainder(self, position: Position, draft: Draft) -> Position | None:
        assert isinstance(position, CatchupPosition)
        layout = _with_stones(position.layout, _placed(position, draft))
        if not draft or not layout.stones:
            return None
        return position.game.read_position(write_layout(layout, position.game.cells))

    def finishes(self, position: Position, draft: Draft, ideas: Iterable[Move]) -> list[Move]:
        """The whole turns to compare: one for each idea, stopping here, and growing the most.
        The remainder forgets that three may have been given already, and shuns free growth."""
        assert isinstance(position, CatchupPosition)
        cells, board, placed = position.game.cells, position.game.board, _placed(position, draft)
        own, greedy = position.state[0], placed
        for _ in range(position.layout.stones - placed.bit_count()):
            free = (bit for bit in cells.bit.values() if bit & position.empty & ~greedy)
            greedy = max((greedy | bit for bit in free), key=lambda t: board.group_sizes(own | t))
        turns = [*(placed | cells.of_move(idea) for idea in ideas), greedy, placed]
        return [cells.write(turn) for turn in dict.fromkeys(turns)]


def _placed(position: CatchupPosition, draft: Draft) -> int:
    """The stones that the draft has placed so far, as a bitboard."""
    return sum(map(position.game.cells.of_move, draft.values()))


def _with_stones(layout: Layout, placed: int) -> Layout:
    """The layout once the mover has placed these stones, and is still to move."""
    white, black = (placed, 0) if layout.side is Side.WHITE else (0, placed)
    left = layout.stones - placed.bit_count()
    return Layout(layout.white | white, layout.black | black, layout.side, left)


def _group_cells(game: Catchup, stones: int) -> list[list[str]]:
    """The groups, largest first. Each starts with its best connected cell, for its label."""
    return [
        sorted(group, key=lambda name: -len(set(group).intersection(game.cells.neighbours[name])))
        for group in map(game.cells.names, game.board.groups(stones))
    ]
