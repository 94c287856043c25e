"""A review as its game's record, with marks, comments and better lines, ready for PGN.

All that a review writes into a comment stands in `[solver: ...]`, so the next one can replace it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from solver.records.record import GLYPHS, Node, Record

from .verdicts import FAULTS

_LINE_LENGTH = 4  # Turns of a better line. A search knows little of the later ones.
_OWN_TEXT = re.compile(r"\s*\[solver:[^\]]*\]")
_IN_SENTENCE = r"(?:(?!\. ).)*"
_UNBRACKETED = re.compile(
    r"\s*(?:The game was (?:decided in turn \d+, when|not decided on the board|drawn\.)"
    r"|No single move of \w+'s threw|A guess decided the game in|\w+ took a needless risk in turn)"
    rf"(?:(?<=\.)|{_IN_SENTENCE}\.)"
    r"(?: (?:Where the moves end|In practice, turn|A guess decided the game in|Expected finish"
    rf"|(?:Against )?(?:White|Black)'s (?:chance|best mix)){_IN_SENTENCE}\.)*"
    r"|\s*\w+'s chance (?:went from|stayed at) .*With best play .*?(?:\)|either way)\."
    r"(?: A longer search may judge otherwise\.)?"
)
"""What reviews of version 0.2 wrote on the game and on a fault, in files that people have kept."""
_USERS_MARK = re.compile(r"The record marked it (\S+)\.")
_MOVE_MARKS = {GLYPHS[sign]: sign for sign in ("!", "?", "!!", "??", "!?", "?!")}
_FAULT_NAMES = {fault.mark: f"{fault.value.capitalize()}." for fault in FAULTS}


def annotated(record: Record, review: Mapping[str, Any]) -> Record:
    """`review` is in the form that studies store, and may be of a variation. The record's own
    comments and variations stay, before the review's."""
    is_own = record.headers.get("Annotator", "solver").partition(" (")[0] == "solver"
    is_unbracketed = (
        is_own and "Annotator" in record.headers and "[solver:" not in record.root.comment
    )
    nodes = [record.root]
    for turn in review["moves"]:
        nodes.append(next(child for child in nodes[-1].children if child.turn == turn))
    cleaned = _without_unbracketed if is_unbracketed else lambda node: node
    node = nodes[-1]
    for parent, old, moves in zip(nodes[-2::-1], nodes[::-1], review["turns"][::-1], strict=False):
        children = [
            _marked(cleaned(node), moves) if child is old else child
            for child in parent.children
            if child is old or not _is_reviews_line(child)
        ]
        # Where both sides move at once, a better move is only half a turn, and so starts no line.
        if len(moves) == 1 and moves[0]["mark"]:
            better = moves[0].get("advice_line", [moves[0]["advice"]])[:_LINE_LENGTH]
            if all(child.turn != better[0] for child in children):
                children.append(_variation(parent, better))
        node = replace(parent, children=tuple(children))
    headers = dict(record.headers)
    if is_own:
        headers["Annotator"] = f"solver ({review['method']})" if review["method"] else "solver"
    root = replace(node, comment=_comment(cleaned(node), review["headline"]))
    return replace(record, root=root, headers=headers)


def _without_unbracketed(node: Node) -> Node:
    """Such a review put its mark last."""
    comment, found = _UNBRACKETED.subn("", " ".join(node.comment.split()))
    return replace(node, comment=comment, glyphs=node.glyphs[:-1]) if found else node


def _comment(node: Node, text: str) -> str:
    users = _OWN_TEXT.sub("", node.comment)
    return f"{users} [solver: {text}]".strip() if text else users.strip()


def _note(move: Mapping[str, Any]) -> str:
    """All that there is to say of a fault or a lost guess, as one paragraph."""
    if move["mark"]:
        return " ".join([move["swing"], *(reason["text"] for reason in move["reasons"])])
    return str(move.get("guess", ""))


def _marked(node: Node, moves: Sequence[Mapping[str, Any]]) -> Node:
    """A move has one mark. The review's takes the place of the user's, which the comment keeps."""
    earlier = " ".join("".join(_OWN_TEXT.findall(node.comment)).split())
    signs = [_MOVE_MARKS[glyph] for glyph in node.glyphs if glyph in _MOVE_MARKS]
    if any(earlier.startswith(f"[solver: {_FAULT_NAMES.get(sign)} ") for sign in signs):
        signs = _USERS_MARK.findall(earlier)
    texts = [text for move in moves if (text := _note(move))]
    if marks := [move["mark"] for move in moves if move["mark"]]:
        mark = max(marks, key=list(_FAULT_NAMES).index)
        texts = [_FAULT_NAMES[mark], *texts, *(f"The record marked it {sign}." for sign in signs)]
        signs = [mark]
    others = (glyph for glyph in node.glyphs if glyph not in _MOVE_MARKS)
    glyphs = (*(GLYPHS[sign] for sign in signs if sign in GLYPHS), *others)
    return replace(node, comment=_comment(node, " ".join(texts)), glyphs=glyphs)


def _variation(parent: Node, turns: Sequence[str]) -> Node:
    (first,) = Node.leading_to(parent.position.play(" ".join(turns)), parent.position).children
    return replace(first, comment=f"[solver: Better is {' '.join(turns)}.]")


def _is_reviews_line(first: Node) -> bool:
    """Whether an earlier review added this variation, and nobody has changed it since."""
    nodes = list(first.main_line())
    is_bare = not any(each.glyphs or each.starting_comment or each.children[1:] for each in nodes)
    said = " ".join(word for each in nodes for word in each.comment.split())
    return is_bare and said == f"[solver: Better is {' '.join(each.turn for each in nodes)}.]"
