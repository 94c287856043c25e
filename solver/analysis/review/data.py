"""Reviews as JSON objects and CSV rows."""

from __future__ import annotations

from typing import Any

from solver.io.terminal import printable

from .story import headline
from .verdicts import GameReview, Judgement
from .wording import lost_win

_PRACTICAL = ("score", "best", "best_score", "loss", "verdict")
COLUMNS = (
    *("game_number", "game", "white", "black", "winner"),
    *("number", "player", "move", "score", "best", "best_score", "loss", "verdict", "why"),
    *("proven", "best_proven", "best_line"),
    *("margin", "best_margin", "found_at", "sure", "luck"),
    *(f"practical_{key}" for key in _PRACTICAL),
    *("level", "player_level", "lesson", "decided_at", "date"),
)


def review_as_json(review: GameReview) -> dict[str, Any]:
    record, guess = review.record, review.guess
    skills = {side.value: skill for side, skill in review.skills.items()}
    return {
        "number": record.number,
        "game": record.positions[0].game.spec,
        "players": {side.value: name for side, name in record.players.items()},
        "winner": record.winner and record.winner.value,
        "date": record.date or None,
        "headline": headline(review),
        "loser": review.loser and review.loser.value,
        "level": int(review.level) if review.level % 1 == 0 else review.level,
        "levels": {side: skill and skill.value for side, skill in skills.items()},
        "levels_low": {side: skill and skill.low for side, skill in skills.items()},
        "levels_high": {side: skill and skill.high for side, skill in skills.items()},
        "lessons": [lesson.number for lesson in review.lessons],
        "decided_at": review.decided_at,
        "guess": guess and {"number": guess.number, "odds": guess.guess_odds},
        "chances": list(review.chances),
        "turns": [_move_as_json(review, move) for move in review.judgements],
    }


def _verdict_as_json(move: Judgement) -> dict[str, Any]:
    figures = move.after, move.advice, move.before, move.loss, move.verdict.value
    return dict(zip(_PRACTICAL, figures, strict=True))


def _move_as_json(review: GameReview, move: Judgement) -> dict[str, Any]:
    exact = move.by_best_play
    played, best = exact.comparison.played, exact.comparison.best
    proof = [lost_win(move)] if move.gave_up_win else []
    return {
        "number": move.number,
        "player": move.side.value,
        "move": move.move,
        **_verdict_as_json(exact),
        "why": " ".join([*proof, *(each.text for each in exact.reasons)]) if exact.is_fault else "",
        "proven": played.winner is not None,
        "best_proven": best.winner is not None,
        "best_line": list(best.line),
        "margin": played.margin,
        "best_margin": move.comparison.best.margin,
        "found_at": move.found_at,
        "sure": move.sure,
        "luck": review.luck(move.number, by_best_play=True),
        "practical": _verdict_as_json(move),
        "reasons": [
            {"text": each.text, "cells": list(each.cells), "reply": each.reply, "kind": each.kind}
            for each in move.reasons or exact.reasons
        ],
    }


def review_as_rows(review: GameReview) -> list[dict[str, Any]]:
    """Each has the keys of `COLUMNS`, in that order."""
    whole = review_as_json(review)
    whole |= {side: printable(name) for side, name in whole["players"].items()}
    whole |= {"game_number": whole["number"], "date": printable(review.record.date)}
    ranks = {(each.number, each.side.value): rank for rank, each in enumerate(review.lessons, 1)}
    rows = []
    for turn in whole["turns"]:
        row = whole | turn | {f"practical_{key}": turn["practical"][key] for key in _PRACTICAL}
        row |= {
            "best_line": " ".join(turn["best_line"]),
            "player_level": whole["levels"][turn["player"]],
            "lesson": ranks.get((turn["number"], turn["player"])),
        }
        rows.append({column: row[column] for column in COLUMNS})
    return rows
