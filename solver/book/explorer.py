"""A position's turns in the book, beside those in a person's own games."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from solver.core.engine import Analysis
from solver.core.game import Move, Position, Side
from solver.records.selection import name_key

from .played import PlayedGame, PlayedTurn, played_turns

PLAYER_COLUMNS = tuple(
    f"as_{side.value}_{count}" for side in Side for count in ("games", "won", "lost")
)


def explorer_rows(
    position: Position, book: Analysis | None, games: Sequence[PlayedGame], player: str | None
) -> list[dict[str, Any]]:
    """The book's turns, best first, and then the others that were played. Scores are White's.

    With `player`, a full name, only that player's games count, and the rows have `PLAYER_COLUMNS`:
    the player's own results with each side.
    """

    def tallies(*sides: Side) -> dict[Move, PlayedTurn]:
        own = (g for g in games if key is None or key in (name_key(g.players[s]) for s in sides))
        return {turn.move: turn for turn in played_turns(position, own)}

    key = None if player is None else name_key(player)
    listed = {c.move: c for moves in book.candidates.values() for c in moves} if book else {}
    played = tallies(*Side)
    played_with = {} if player is None else {side: tallies(side) for side in Side}

    def row(move: Move) -> dict[str, Any]:
        candidate, never = listed.get(move), PlayedTurn(move, 0, 0, 0, 0)
        tally, counts = played.get(move, never), list[int]()
        for side, turns in played_with.items():
            own = turns.get(move, never)
            counts += own.games, own.wins(side), own.wins(side.other)
        return {
            "move": move,
            "score": candidate and candidate.score,
            "margin": candidate and candidate.margin,
            "line": candidate.line if candidate else (move,),
            "same_as": candidate.same_as if candidate else (),
            **tally._asdict(),
            "games_score": tally.score,
            **dict(zip(PLAYER_COLUMNS, counts, strict=False)),
        }

    return list(map(row, listed | played))
