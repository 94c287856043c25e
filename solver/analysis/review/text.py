"""A review as text."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from solver.core.engine import Candidate
from solver.core.game import Side
from solver.core.renderer import percent
from solver.io.terminal import Style, counted, paint, printable, table

from .verdicts import FAULTS, Judgement, Review, Verdict
from .wording import Commands, story, swing

_WIDTH = 96
_STYLES = {Verdict.MISTAKE: Style.WHITE_PIECE, Verdict.BLUNDER: Style.BAD}


def review_as_text(review: Review, source: Sequence[str], numbered: bool, colour: bool) -> str:
    record = review.record
    title = f"Game {record.number}: " * numbered + record.positions[0].game.title
    length = counted(len(record.turns), "turn")
    lines = [
        paint(title, Style.BOLD, colour),
        f"{record.player(Side.WHITE)} against {record.player(Side.BLACK)}. "
        f"{record.result} after {length}.",
        "",
        paint("Turning points", Style.BOLD, colour),
    ]
    commands = Commands(record, tuple(source))
    for judgement in review.turning_points:
        lines += [*_turning_point(judgement, commands, colour), ""]
    if told := story(review):
        lines += [*textwrap.wrap(told, _WIDTH, initial_indent="  ", subsequent_indent="  "), ""]
    if review.turns:
        lines += [*_summary(review), "", *_turn_table(review, colour), ""]
    method = f"Searched with {printable(review.method)}. Chances are estimates unless proven."
    return "\n".join([*lines, method])


def _verdict(judgement: Judgement, colour: bool) -> str:
    verdict = judgement.verdict
    word = f"{verdict.value} {verdict.mark}".strip()
    return paint(word, _STYLES[verdict], colour) if verdict in _STYLES else word


def _turning_point(judgement: Judgement, commands: Commands, colour: bool) -> list[str]:
    number, side = judgement.number, judgement.side
    move = judgement.comparison.played.move
    indent = " " * 4
    return [
        f"  Turn {number}, {side.label} played {move}: {_verdict(judgement, colour)}",
        indent + swing(judgement),
        *textwrap.wrap(judgement.why, _WIDTH, initial_indent=indent, subsequent_indent=indent),
        f"{indent}Explore: {commands.explore(number)}",
        f"{indent}Retry:   {commands.retry(number, side)}",
    ]


def _summary(review: Review) -> list[str]:
    rows = [("", "Inaccuracies", "Mistakes", "Blunders", "Mean loss")]
    for side in Side:
        inaccuracies, mistakes, blunders = (str(review.count(side, fault)) for fault in FAULTS)
        rows.append((side.label, inaccuracies, mistakes, blunders, f"{review.mean_loss(side):.1%}"))
    return table(rows, "<>>>>")


def _turn_table(review: Review, colour: bool) -> list[str]:
    rows = [("Turn", "Side", "Move", "White's chance", "Loss", "Verdict", "Better")]
    for each in review.judgements:
        comparison = each.comparison
        rows.append(
            (
                str(each.number),
                each.side.label,
                comparison.played.move,
                _whites_chance(comparison.played),
                f"{each.loss:.0%}" if each.loss >= 0.005 else "",
                _verdict(each, colour),
                comparison.best.move if comparison.differs else "",
            )
        )
    return table(rows, "><<>><<")


def _whites_chance(played: Candidate) -> str:
    assert played.score is not None
    return f"proven {played.score:.0%}" if played.winner else percent(played.score)
