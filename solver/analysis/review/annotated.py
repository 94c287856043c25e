"""A review as its game's record, with marks, comments and better lines, ready for PGN."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from solver.records.record import GLYPHS, Node, Record

from . import wording
from .verdicts import GameReview, Judgement

_LINE_LENGTH = 4  # Turns of a better line. A search knows little of the later ones.


def annotated(review: GameReview) -> Record:
    """The record's own comments and variations stay, before the review's."""
    record = review.record
    nodes = list(record.root.main_line())
    node = nodes[-1]
    for parent, judgements in zip(nodes[-2::-1], review.turns[::-1], strict=True):
        faults = [each for each in judgements if each.is_fault]
        known = {child.turn for child in parent.children}
        better = [
            line for fault in faults for line in _better_line(fault) if line.turn not in known
        ]
        node = replace(parent, children=(_marked(node, faults), *parent.children[1:], *better))
    headers = {"Annotator": f"solver ({review.method})" if review.method else "solver"}
    root = replace(node, comment=f"{node.comment} {wording.headline(review)}".strip())
    return replace(record, root=root, headers={**headers, **record.headers})


def _marked(node: Node, faults: Sequence[Judgement]) -> Node:
    sentences, glyphs = [node.comment], list(node.glyphs)
    for fault in faults:
        sentences += [wording.swing(fault), *(reason.text for reason in fault.explanation)]
        sentences.append(wording.best_play(fault))
        glyphs.append(GLYPHS[fault.practical.verdict.mark or fault.verdict.mark])
    comment = " ".join(filter(None, sentences))
    return replace(node, comment=comment, glyphs=tuple(dict.fromkeys(glyphs)))


def _better_line(fault: Judgement) -> tuple[Node, ...]:
    """None where both sides move at once, since a better move is then only half of a turn."""
    start = end = fault.position
    if len(start.movers) > 1:
        return ()
    for turn in (fault.shown.best.line or (fault.advice,))[:_LINE_LENGTH]:
        end = end.after(end.read_turn(turn))
    return Node.leading_to(end, start).children
