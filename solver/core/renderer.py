"""How a game is shown to people: analyses, drawings, facts and reasons."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from .engine import Analysis, Candidate
from .game import Move, Position, Side


@dataclass(frozen=True)
class Comparison:
    """The move that a side played, beside the best one. Both have a score."""

    side: Side
    played: Candidate
    best: Candidate
    analysis: Analysis
    """Of the position in which the move was played."""
    replies: Mapping[Move, float]
    """In a simultaneous turn, the opponent's strategy that the move was judged against."""
    after: Mapping[Move, Analysis] = field(default_factory=dict)
    """The analyses of the positions that the moves lead to, as far as there are any."""

    @property
    def differs(self) -> bool:
        return self.played.move != self.best.move


@dataclass(frozen=True)
class Reason:
    """One sentence on why a move was worse than the best one. It holds no user's text."""

    text: str
    cells: tuple[str, ...] = ()
    """The cells that it speaks of."""
    reply: Move | None = None
    """The opponent's move that it speaks of."""
    kind: str = "other"
    """What sort of fault it describes, in a word or two."""


class Renderer(Protocol):
    """Shows one game. Its `as_` methods also take a finished game, or a bare move."""

    def facts(self, position: Position) -> dict[str, str]:
        """What a player would count on the board, by label."""

    def position_text(self, position: Position, colour: bool) -> list[str]:
        """The position, for someone who is to move in it."""

    def task(self, position: Position, side: Side) -> str:
        """What a mover may do, with an example to type."""

    def reasons(self, comparison: Comparison) -> list[Reason]:
        """What the move gave away and what the best one does instead, the weightiest first."""

    def comparison_text(self, comparison: Comparison, colour: bool) -> list[str]:
        """A small diagram to read the reasons by."""

    def trial_text(
        self, position: Position, side: Side, moves: Mapping[Side, Move], colour: bool
    ) -> list[str]:
        """Where `side`'s move leads. In a simultaneous turn `moves` may lack the reply."""

    def as_json(self, analysis: Analysis) -> dict[str, Any]: ...

    def as_rows(self, analysis: Analysis) -> list[dict[str, Any]]:
        """One row per candidate, or one for a finished game, always with the same keys."""

    def as_text(self, analysis: Analysis, colour: bool) -> str: ...

    def as_svg(self, analysis: Analysis) -> str:
        """A whole SVG document."""


def percent(chance: float) -> str:
    """A chance as a whole percentage, but never 0% or 100%, which would read as a certainty."""
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"
