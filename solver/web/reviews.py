"""A review as the pages get it, with every position of its lines worked out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver.analysis.review import wording
from solver.analysis.review.story import headline, key_turn
from solver.analysis.review.summary import performance
from solver.analysis.review.verdicts import GameReview, Judgement
from solver.core.engine import Candidate
from solver.core.game import Move, Position, Side, write_turn
from solver.core.renderer import Comparison

from .views import Json, candidate_json, overlays_json, view_json

_TURNS_OF_A_LINE = 5


def review_json(review: GameReview) -> Json:
    """The review for a page. Studies store it, so fields may be added but keep their meaning."""
    analyses = [turn[0].comparison.analysis for turn in review.turns]
    return {
        "moves": review.record.turns,
        "level": review.level,
        "headline": headline(review),
        "levels": wording.levels_line(review),
        "method": review.method,
        "decided_at": review.decided_at,
        "key_turn": key_turn(review),
        "lessons": [{"number": each.number, "side": each.side} for each in review.lessons],
        "points": [
            {"score": at.score, "winner": at.winner, "margin": at.margin, "practical": chance}
            | overlays_json(analysis)
            for at, chance, analysis in zip(
                review.outlooks, review.chances, [*analyses, None], strict=True
            )
        ],
        "turns": [
            [judgement_json(move) | {"guess": wording.guessed(review, move)} for move in turn]
            for turn in review.turns
        ],
        "performances": {side: performance(review, side) for side in Side},
    }


def judgement_json(judgement: Judgement) -> Json:
    comparison = judgement.comparison
    return {
        "number": judgement.number,
        "side": judgement.side,
        "move": judgement.move,
        "verdict": judgement.verdict,
        "mark": judgement.verdict.mark,
        "sure": judgement.sure,
        "advice": judgement.advice,
        "advice_line": comparison.best.line,
        "score": judgement.after,
        "best_score": judgement.before,
        "comment": wording.comment(judgement),
        "swing": wording.swing(judgement),
        "best_play": wording.best_play(judgement),
        "findable": wording.findable(judgement),
        "reasons": [{"text": each.text, "cells": each.cells} for each in judgement.reasons],
        "options": [candidate_json(judgement.position, each) for each in _listed_moves(comparison)],
        "lines": list(_lines_json(judgement)),
    }


def _listed_moves(comparison: Comparison) -> list[Candidate]:
    """The side's whole mixed strategy if it has one, and else its candidates; and the move."""
    analysis, played, best = comparison.analysis, comparison.played, comparison.best
    listed = {each.move: each for each in analysis.candidates.get(comparison.side, ())}
    if strategy := analysis.strategies.get(comparison.side):
        listed = {
            move: replace(listed.get(move, Candidate(move)), probability=odds)
            for move, odds in strategy.items()
        }

    def worth(candidate: Candidate) -> tuple[float, float]:
        score = candidate.score
        return candidate.probability, -1 if score is None else comparison.side.share(score)

    moves = ({best.move: best} | listed | {best.move: best, played.move: played}).values()
    # An option that seems to beat the best one has had too few visits to be believed.
    believed = [each for each in moves if strategy or each is played or worth(each) <= worth(best)]
    return sorted(believed, key=worth, reverse=True)


def _lines_json(judgement: Judgement) -> Iterator[Json]:
    comparison = judgement.comparison
    position, side = comparison.analysis.position, judgement.side
    played, best = comparison.played, comparison.best

    def line(label: str, title: str, of: Candidate, start: Position, turns: Sequence[str]) -> Json:
        figures = {"score": of.score, "winner": of.winner, "margin": of.margin}
        when = "before the reply is known" if len(position.movers) > 1 else "in this line"
        return {
            "label": label,
            "title": title,
            "figures": figures
            | {"practical": judgement.after if of is played else judgement.before},
            "basis": f"Chances {when}",
            "steps": _steps_json(start, turns),
        }

    if len(position.movers) == 1:
        if comparison.differs:
            title = f"{side.label} plays {best.move} instead of {played.move}"
            yield line("Better line", title, best, position, best.line or (best.move,))
        if len(played.line) > 1:
            title, after = f"What follows {played.move}", position.after({side: played.move})
            yield line("Expected reply", title, played, after, played.line[1:])
    elif judgement.is_fault and (reply := _telling_reply(judgement)):
        for label, own in (("risk", played), ("better move", best)):
            title = f"{side.label}'s {own.move} against {side.other.label}'s {reply}"
            turn: dict[Side, Move] = {side: own.move, side.other: reply}
            yield line(f"{side.label}'s {label}", title, own, position, [write_turn(turn)])


def _telling_reply(judgement: Judgement) -> Move | None:
    """The opponent's move that a reason speaks of, or else the likeliest."""
    replies = judgement.comparison.replies
    likeliest = max(replies, key=replies.__getitem__, default=None)
    return next((each.reply for each in judgement.reasons if each.reply), likeliest)


def _steps_json(position: Position, turns: Sequence[str]) -> list[Json]:
    steps = []
    for turn in turns[:_TURNS_OF_A_LINE]:
        position = position.after(position.read_turn(turn))
        steps.append({"turn": turn, "view": view_json(position)})
    return steps
