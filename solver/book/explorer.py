"""A position's turns in the book, beside those in a person's own games."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from solver.core.engine import Analysis
from solver.core.game import Move

from .played import PlayedTurn


def explorer_rows(book: Analysis | None, played: Sequence[PlayedTurn]) -> list[dict[str, Any]]:
    """The book's turns, best first, and then the others that were played. Scores are White's."""
    listed = {c.move: c for moves in book.candidates.values() for c in moves} if book else {}
    tallies = {turn.move: turn for turn in played}

    def row(move: Move) -> dict[str, Any]:
        candidate, tally = listed.get(move), tallies.get(move, PlayedTurn(move, 0, 0, 0, 0))
        return {
            "move": move,
            "score": candidate and candidate.score,
            "margin": candidate and candidate.margin,
            "line": candidate.line if candidate else (move,),
            **tally._asdict(),
            "games_score": tally.score,
        }

    return list(map(row, listed | tallies))
