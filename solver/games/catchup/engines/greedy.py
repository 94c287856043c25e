"""The `greedy` baseline."""

from __future__ import annotations

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.game import Position, Side
from solver.core.random_engine import RandomEngine

from ..rules import CatchupPosition


class GreedyEngine(RandomEngine):
    """Places every stone that it may, each where it most improves its own groups."""

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        assert isinstance(position, CatchupPosition)
        board, cells = position.game.board, position.game.cells
        empty = [bit for bit in cells.bit.values() if bit & position.empty]
        self._random.shuffle(empty)
        before = stones = position.stones_of(side)
        for _ in range(position.layout.stones):
            groups = [board.group_sizes(stones | bit) for bit in empty]
            stones |= empty.pop(groups.index(max(groups)))
        return Analysis(position, cells.write(stones ^ before), nodes=0)
