"""What a game tells the board in a browser, so that no rule is written again in JavaScript."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias

from .game import Game, Move, Position, Side

Draft: TypeAlias = Mapping[Side, Move]
"""What has been chosen so far for the next turn: some movers' moves, or a part of one."""


class BoardData(Protocol):
    """A game's data for the board. Its shapes are in solver/web/static/common/types.d.ts."""

    def geometry(self, game: Game) -> dict[str, Any]: ...

    def view(self, position: Position, draft: Draft) -> dict[str, Any]:
        """The game's own part of a `View`."""

    def note(self, position: Position, move: Move) -> str:
        """A word or two on a move that a list of moves should show, or nothing."""

    def remainder(self, position: Position, draft: Draft) -> Position | None:
        """If a move is half made, a position whose good moves are ideas for the rest of it."""

    def finishes(self, position: Position, draft: Draft, ideas: Iterable[Move]) -> list[Move]:
        """The whole moves to compare, given good moves in the `remainder`."""
