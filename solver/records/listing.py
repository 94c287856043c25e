"""What the list of a file's games says of each."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from solver.core.errors import BadInput
from solver.games.registry import GameSpec

from .parsed import ParsedGame


def listing(parsed: ParsedGame, given: GameSpec, warn: Callable[[str], object]) -> dict[str, Any]:
    """A game's row in the list of a file's games."""
    try:
        record = parsed.replay(given)
        game, winner = record.positions[0].game.spec, record.winner
        result, fault = record.result, None
        for note in record.notes:
            warn(note)
    except BadInput as error:
        game, winner, result, fault = None, None, "Broken", str(error)
    return {
        "number": parsed.number,
        "date": parsed.date or None,
        **{side.value: name for side, name in parsed.players.items()},
        "turns": len(parsed.turns),
        "winner": winner and winner.value,
        "result": result,
        "game": game,
        "fault": fault,
        "title": parsed.headers.get("Title"),
    }
