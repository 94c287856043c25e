"""A review as text."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping

from solver.core.game import Side
from solver.games.registry import GAMES
from solver.io.terminal import Style, counted, paint, printable, signed, table

from .story import headline
from .verdicts import FAULTS, GameReview, Judgement, Verdict
from .wording import findable, levels_line, share, swing

Links = Callable[[GameReview, Judgement], Mapping[str, str]]
"""For a move, ways to go back to its position, by label."""

_WIDTH = 96
_INDENT = " " * 3
_STYLES = {Verdict.MISTAKE: Style.WHITE_PIECE, Verdict.BLUNDER: Style.BAD}
_SCALES = (
    "Chances are estimates, and below level 8 they allow for both players' later mistakes. "
    "`solver analyze position` assumes best play, so its chances can be far nearer to 0% or 100%."
)


def review_as_text(
    review: GameReview, links: Links | None = None, numbered: bool = False, colour: bool = False
) -> str:
    record = review.record
    title = record.positions[0].game.title
    lines = [
        paint(f"Game {record.number}: {title}" if numbered else title, Style.BOLD, colour),
        f"{record.player(Side.WHITE)} against {record.player(Side.BLACK)}. "
        f"{record.result} after {counted(len(record.turns), 'turn')}.",
        "",
        *wrapped(headline(review)),
        "",
        *wrapped(levels_line(review)),
        "",
    ]
    if links and (guess := review.guess):
        lines += [f"Explore turn {guess.number}: {links(review, guess)['Explore']}", ""]
    for rank, lesson in enumerate(review.lessons, start=1):
        lines += [*_lesson(rank, lesson, links(review, lesson) if links else {}, colour), ""]
    if review.turns:
        lines += [*_totals(review), "", *_turn_table(review, colour), ""]
    return "\n".join([*lines, *wrapped(f"Searched with {printable(review.method)}. {_SCALES}")])


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent)


def _marked(verdict: Verdict, colour: bool) -> str:
    word = f"{verdict.value} {verdict.mark}".strip()
    return paint(word, _STYLES[verdict], colour) if verdict in _STYLES else word


def _lesson(rank: int, lesson: Judgement, links: Mapping[str, str], colour: bool) -> list[str]:
    diagram = GAMES[lesson.position.game.name].renderer.comparison_text(lesson.comparison, colour)
    return [
        f"{paint(f'Lesson {rank}.', Style.BOLD, colour)} Turn {lesson.number}, {lesson.side.label} "
        f"played {lesson.move}: {_marked(lesson.verdict, colour)}  Better: {lesson.advice}",
        "",
        *((_INDENT + line).rstrip() for line in diagram),
        "",
        *wrapped(swing(lesson), _INDENT),
        *wrapped(" ".join(reason.text for reason in lesson.reasons), _INDENT),
        *wrapped(findable(lesson), _INDENT),
        *(f"{_INDENT}{label + ':':9}{link}" for label, link in links.items()),
    ]


def _totals(review: GameReview) -> list[str]:
    rows = [["", "Inaccuracies", "Mistakes", "Blunders"]]
    for side in Side:
        verdicts = [each.verdict for each in review.chosen_by(side)]
        rows.append([side.label, *(str(verdicts.count(fault)) for fault in FAULTS)])
    return table(rows, "<>>>")


def _turn_table(review: GameReview, colour: bool) -> list[str]:
    extra, drift = "Margin", "since a lead grows safer as the board fills"
    if len(review.turns[0]) > 1:
        extra, drift = "Luck", "by luck"
    rows = [("Turn", "Side", "Move", "Verdict", "Better", "Loss", "Chance", extra, "Proven")]
    for turn in review.turns:
        for move in turn:
            verdict = _marked(move.verdict, colour) + ("" if move.sure else " (unsure)")
            loss = f"{int(1000 * move.loss) / 1000:.1%}"  # Never up, into the next verdict's range.
            judged = verdict, move.advice if move.is_fault else "", loss
            figures = _after_turn(review, move) if move is turn[-1] else ("", "", "")
            rows.append((str(move.number), move.side.label, move.move, *judged, *figures))
    caption = (
        f"White's chance starts at {share(Side.WHITE, review.chances[0])}. {extra} is White's too. "
        f"A verdict goes by the mover's loss. The chance can also move without one, {drift}."
    )
    return [*wrapped(caption), *table(rows, "><<<<>>><")]


def _after_turn(review: GameReview, move: Judgement) -> tuple[str, str, str]:
    margin, winner = move.comparison.played.margin, review.outlooks[move.number].winner
    extra = "" if margin is None else signed(margin)
    if (luck := review.luck(move.number)) and abs(luck) >= 0.005:
        extra = f"{luck:+.0%}"
    return share(Side.WHITE, review.chances[move.number]), extra, winner.title() if winner else ""
