"""Turns that are the same but for a turn or a flip of a symmetric position."""

from __future__ import annotations

from ..rules import CatchupPosition

IDENTITY = 0


class Mirrors:
    def __init__(self, position: CatchupPosition) -> None:
        self.mirrored = position.game.board.mirrored
        self.symmetries = position.game.board.symmetries(position.state)

    def images(self, turn: int) -> dict[int, int]:
        """The turn and its different images, each with a symmetry that gives it."""
        images = {turn: IDENTITY}
        for symmetry in self.symmetries:
            images.setdefault(self.mirrored(symmetry, turn), symmetry)
        return images

    def key(self, turn: int) -> int:
        """The same for all images."""
        return min(self.images(turn)) if self.symmetries else turn
