"""Reviews as JSON objects and CSV rows."""

from __future__ import annotations

from typing import Any

from solver.core.game import Side
from solver.io.terminal import printable

from .verdicts import Judgement, Review

COLUMNS = (
    *("game_number", "game", "white", "black", "winner"),
    *("number", "player", "move", "score", "best", "best_score", "loss", "verdict", "why"),
    *("proven", "best_proven", "best_line"),
)


def review_as_json(review: Review) -> dict[str, Any]:
    record = review.record
    return {
        "number": record.number,
        "game": record.positions[0].game.spec,
        "players": {side.value: record.players[side] for side in Side},
        "winner": record.winner and record.winner.value,
        "turns": [_turn(judgement) for judgement in review.judgements],
    }


def _turn(judgement: Judgement) -> dict[str, Any]:
    played, best = judgement.comparison.played, judgement.comparison.best
    return {
        "number": judgement.number,
        "player": judgement.side.value,
        "move": played.move,
        "score": played.score,
        "best": best.move,
        "best_score": best.score,
        "loss": judgement.loss,
        "verdict": judgement.verdict.value,
        "why": judgement.why,
        "proven": played.winner is not None,
        "best_proven": best.winner is not None,
        "best_line": list(best.line or (best.move,)),
    }


def review_as_rows(review: Review) -> list[dict[str, Any]]:
    """Each has the keys of `COLUMNS`, in that order."""
    whole = review_as_json(review)
    names = {side: printable(name) for side, name in whole["players"].items()}
    shared = {"game_number": whole["number"], "game": whole["game"]} | names
    return [
        shared | {"winner": whole["winner"]} | turn | {"best_line": " ".join(turn["best_line"])}
        for turn in whole["turns"]
    ]
