"""The list of a file's games."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.io.terminal import printable, table

from .parsed import ParsedGame
from .record import shown_name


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
    }


def listing_as_text(games: Iterable[Mapping[str, Any]]) -> str:
    """`games` are rows of `listing`."""
    rows = [("Game", "Date", "White", "Black", "Turns", "Result", "Rules")]
    for game in games:
        rows.append(
            (
                str(game["number"]),
                printable(game["date"] or "-"),
                shown_name(game["white"]),
                shown_name(game["black"]),
                str(game["turns"]),
                game["result"],
                game["game"] or printable(game["fault"]),
            )
        )
    return "\n".join(table(rows, "><<<><<"))
