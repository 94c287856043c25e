"""Reviews as JSON objects and CSV rows."""

from __future__ import annotations

from typing import Any

from solver.core.game import Side
from solver.io.terminal import printable

from .verdicts import GameReview, Judgement

_PRACTICAL = ("score", "best", "best_score", "loss", "verdict")
COLUMNS = (
    *("game_number", "game", "white", "black", "winner"),
    *("number", "player", "move", "score", "best", "best_score", "loss", "verdict", "why"),
    *("proven", "best_proven", "best_line"),
    *("margin", "best_margin", "found_at", "sure", "luck"),
    *(f"practical_{key}" for key in _PRACTICAL),
    *("level", "player_level", "lesson", "decided_at"),
)


def review_as_json(review: GameReview) -> dict[str, Any]:
    record, guess = review.record, review.guess
    return {
        "number": record.number,
        "game": record.positions[0].game.spec,
        "players": {side.value: record.players[side] for side in Side},
        "winner": record.winner and record.winner.value,
        "level": review.level,
        "levels": {side.value: level for side, level in review.levels.items()},
        "lessons": [lesson.number for lesson in review.lessons],
        "decided_at": review.decided_at,
        "guess": guess and {"number": guess.number, "odds": guess.odds},
        "turns": [judgement_as_json(judgement) for judgement in review.judgements],
    }


def judgement_as_json(judgement: Judgement) -> dict[str, Any]:
    played, best = judgement.comparison.played, judgement.comparison.best
    practical = judgement.practical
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
        "best_line": list(best.line),
        "margin": judgement.margin,
        "best_margin": judgement.best_margin,
        "found_at": judgement.found_at,
        "sure": judgement.sure,
        "luck": judgement.luck,
        "practical": {
            "score": practical.score,
            "best": practical.best,
            "best_score": practical.best_score,
            "loss": practical.loss,
            "verdict": practical.verdict.value,
        },
        "reasons": [
            {"text": each.text, "cells": list(each.cells), "reply": each.reply, "kind": each.kind}
            for each in judgement.explanation
        ],
    }


def review_as_rows(review: GameReview) -> list[dict[str, Any]]:
    """Each has the keys of `COLUMNS`, in that order."""
    whole = review_as_json(review)
    names = {side: printable(name) for side, name in whole["players"].items()}
    ranks = {(each.number, each.side.value): rank for rank, each in enumerate(review.lessons, 1)}
    rows = []
    for turn in whole["turns"]:
        row = (
            whole
            | names
            | turn
            | {f"practical_{key}": turn["practical"][key] for key in _PRACTICAL}
        )
        row |= {
            "game_number": whole["number"],
            "best_line": " ".join(turn["best_line"]),
            "player_level": whole["levels"][turn["player"]],
            "lesson": ranks.get((turn["number"], turn["player"])),
        }
        rows.append({column: row[column] for column in COLUMNS})
    return rows
