"""A played game as a row of games.csv."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from solver.core.game import Side
from solver.games.game_loop import Choice, Fault, PlayedGame
from solver.records.games_csv import UNKNOWN, Reason

from .games_csv import GameRow
from .schedule import Fixture


class Result(NamedTuple):
    record: GameRow
    faults: tuple[Fault, ...]


def game_result(fixture: Fixture, played: PlayedGame) -> Result:
    history = played.position.history
    opening = history[: len(history) - len(played.turns)]

    def per_move(write: Callable[[Choice], str]) -> str:
        """A figure for each move, in the shape of the move list."""
        unknown = ["/".join(UNKNOWN for _ in turn.split("/")) for turn in opening]
        return " ".join(unknown + ["/".join(map(write, turn.values())) for turn in played.turns])

    record = GameRow(
        fixture.game_id,
        fixture.game.spec,
        fixture.white.name,
        fixture.black.name,
        played.winner,
        Reason(played.faults[0].reason) if played.faults else Reason.RULES,
        " ".join(history),
        fixture.seed,
        round(played.seconds[Side.WHITE], 4),
        round(played.seconds[Side.BLACK], 4),
        fixture.pair_id,
        len(opening),
        per_move(lambda choice: _format_or_unknown(choice.analysis.score, ".3f")),
        per_move(lambda choice: _format_or_unknown(choice.analysis.nodes, "")),
        per_move(lambda choice: _format_or_unknown(choice.seconds, ".4f")),
        played.position.origin or "",
    )
    return Result(record, played.faults)


def _format_or_unknown(value: float | None, form: str) -> str:
    return UNKNOWN if value is None else format(value, form)
