"""Command lines that go back to a game, or to one of its turns."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from solver.analysis.review.verdicts import GameReview, Judgement
from solver.core.game import Position
from solver.play.session import GameSession


def lesson_commands(source: Sequence[str], review: GameReview, lesson: Judgement) -> dict[str, str]:
    """The command lines that explore and retry a lesson's turn, by their labels.

    `source` has the flags that name the game in its file. Without them, they carry the moves.
    """
    place = [*source, "--turn", str(lesson.number)] if source else _position_args(lesson.position)
    candidate = () if source else ("--candidate", review.record.turns[lesson.number - 1])
    coached = ("--side", lesson.side.value, "--level", f"{review.level:g}", "--coach")
    return {
        "Explore": shlex.join(["solver", "analyze", "position", *place, *candidate]),
        "Retry": shlex.join(["solver", "play", *place, *coached]),
    }


def review_command(session: GameSession) -> str:
    flags = ["--game", session.game.spec, "--moves", session.move_list]
    if session.position.origin:
        flags = ["--moves", session.record()]
    return shlex.join(["solver", "analyze", "game", *flags])


def _position_args(position: Position) -> list[str]:
    origin = [position.origin] if position.origin else []
    moves = ["--moves", " ".join(position.history)] if position.history else []
    return [*origin, "--game", position.game.spec, *moves]
