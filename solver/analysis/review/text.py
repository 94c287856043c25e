"""A review as text."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping
from statistics import fmean

from solver.core.game import Side
from solver.core.renderer import percent
from solver.games.registry import GAMES
from solver.io.terminal import Style, counted, paint, printable, signed, table

from .verdicts import FAULTS, GameReview, Judgement, Verdict, score_of
from .wording import best_play, findable, headline, levels_line, story, swing

Links = Callable[[GameReview, Judgement], Mapping[str, str]]
"""For a lesson, ways to go back to its position, by label."""

_WIDTH = 96
_INDENT = " " * 3
_STYLES = {Verdict.MISTAKE: Style.WHITE_PIECE, Verdict.BLUNDER: Style.BAD}


def review_as_text(
    review: GameReview, links: Links | None = None, numbered: bool = False, colour: bool = False
) -> str:
    record = review.record
    title = f"Game {record.number}: " * numbered + record.positions[0].game.title
    lines = [
        paint(title, Style.BOLD, colour),
        f"{record.player(Side.WHITE)} against {record.player(Side.BLACK)}. "
        f"{record.result} after {counted(len(record.turns), 'turn')}.",
        "",
        *wrapped(f"{headline(review)} {story(review)}"),
        "",
        *wrapped(levels_line(review)),
        "",
    ]
    for rank, lesson in enumerate(review.lessons, start=1):
        lines += [*_lesson(rank, lesson, links(review, lesson) if links else {}, colour), ""]
    if review.turns:
        lines += [*_totals(review), "", *_turn_table(review, colour), ""]
    method = f"Searched with {printable(review.method)}. Chances are estimates unless proven."
    return "\n".join([*lines, method])


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent)


def _marked(verdict: Verdict, colour: bool) -> str:
    word = f"{verdict.value} {verdict.mark}".strip()
    return paint(word, _STYLES[verdict], colour) if verdict in _STYLES else word


def _lesson(rank: int, lesson: Judgement, links: Mapping[str, str], colour: bool) -> list[str]:
    in_practice = lesson.practical.verdict in FAULTS
    verdict = _marked(lesson.practical.verdict if in_practice else lesson.verdict, colour)
    renderer = GAMES[lesson.position.game.name].renderer
    diagram = renderer.comparison_text(lesson.shown, colour)
    return [
        paint(f"Lesson {rank}.", Style.BOLD, colour)
        + f" Turn {lesson.number}, {lesson.side.label} played {lesson.move}: {verdict}"
        + f"{'' if in_practice else ' (by best play)'}  Better: {lesson.advice}",
        "",
        *((_INDENT + line).rstrip() for line in diagram),
        "",
        *wrapped(swing(lesson), _INDENT),
        *wrapped(" ".join(reason.text for reason in lesson.explanation), _INDENT),
        *wrapped(f"{best_play(lesson)} {findable(lesson)}", _INDENT),
        *(f"{_INDENT}{label + ':':9}{link}" for label, link in links.items()),
    ]


def _totals(review: GameReview) -> list[str]:
    rows = [["", "Inaccuracies", "Mistakes", "Blunders", "Mean loss"]]
    for side in Side:
        practicals = [each.practical for each in review.chosen_by(side)]
        counts = (
            f"{sum(each.verdict is fault for each in practicals)} ({review.count(side, fault)})"
            for fault in FAULTS
        )
        loss = fmean([each.loss for each in practicals] or [0])
        rows.append([side.label, *counts, f"{loss:.1%} ({review.mean_loss(side):.1%})"])
    return [f"Faults at level {review.level} (and by best play)", *table(rows, "<>>>>")]


def _turn_table(review: GameReview, colour: bool) -> list[str]:
    has_luck = any(each.luck is not None for each in review.judgements)
    extra = "Luck" if has_luck else "Margin"
    rows = [("Turn", "Side", "Move", "Chance", extra, "Verdict", "Better", "Best play", "")]
    for each in review.judgements:
        practical, played = each.practical, each.comparison.played
        is_fault = practical.verdict in FAULTS
        by_best_play = _marked(each.verdict, colour) if each.verdict in FAULTS else ""
        rows.append(
            (
                str(each.number),
                each.side.label,
                each.move,
                percent(practical.score),
                _luck(each) if has_luck else _margin(each),
                _marked(practical.verdict, colour),
                f"{practical.best} ({percent(practical.best_score)})" if is_fault else "",
                f"proven {score_of(played):.0%}" if played.winner else percent(score_of(played)),
                f"{by_best_play} {'' if each.sure else '(unsure)'}".strip(),
            )
        )
    caption = f"White's chance and {extra.lower()} after each move"
    return [caption, *table(rows, "><<>><<><")]


def _margin(judgement: Judgement) -> str:
    return "" if judgement.margin is None else signed(judgement.margin)


def _luck(judgement: Judgement) -> str:
    """Once a turn, on its last row."""
    luck = judgement.luck or 0
    return f"{luck:+.0%}" if judgement.side is Side.BLACK and abs(luck) >= 0.005 else ""
