"""Writing a record as PGN, in the standard's export format. `text` reads it back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from solver.core.game import Side, Winner

from .record import Node, Record

_WIDTH = 79
_RESULTS = {Winner.WHITE: "1-0", Winner.BLACK: "0-1", Winner.DRAW: "1/2-1/2", None: "*"}
_TERMINATIONS = {"timeout": "time forfeit", "forfeit": "rules infraction", "abandoned": "abandoned"}
_NORMAL_ENDINGS = {"resign": "resignation", "draw": "agreement"}
"""The standard calls these normal, so a second tag tells them apart."""
_DATE = re.compile(r"([0-9]{4})(?:[-./]([0-9]{1,2})(?:[-./]([0-9]{1,2}))?)?")
_TAG_NAME = re.compile(r"[A-Z][A-Za-z0-9_]*")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def write_pgn(record: Record) -> str:
    """The game with its variations, comments and headers. It ends in a blank line."""
    words = [*_comment(record.root.comment), *_line(record.root), _RESULTS[record.winner]]
    tags = "".join(f'[{name} "{_escape(text)}"]\n' for name, text in _tags(record).items())
    return f"{tags}\n{_wrap(words)}\n\n"


def _tags(record: Record) -> dict[str, str]:
    start = record.root.position
    names = {s.label: "?" if record.players[s] == s.label else record.players[s] for s in Side}
    own = {
        **_date_tags(record.date),
        **names,
        "Result": _RESULTS[record.winner],
        "Variant": start.game.spec,
    }
    if str(start) != str(start.game.start()):
        own |= {"SetUp": "1", "FEN": str(start)}
    if record.cause or record.positions[-1].winner:
        own["Termination"] = _TERMINATIONS.get(record.cause or "", "normal")
    if record.cause in _NORMAL_ENDINGS:
        own["TerminationDetails"] = _NORMAL_ENDINGS[record.cause]
    if record.opening_turns:
        own["OpeningTurns"] = str(record.opening_turns)
    roster = dict.fromkeys(("Event", "Site", "Date", "Round"), "?")
    tags = roster | own
    for name, text in record.headers.items():
        if not _TAG_NAME.fullmatch(name):  # The standard forbids the name, so a note keeps it.
            name, text = "Note", f"{name}: {text}"
        if name not in own:
            tags[name] = f"{tags[name]}; {text}" if name == "Note" and name in tags else text
    return tags


def _date_tags(text: str) -> dict[str, str]:
    """The standard's Date. Any other text, or an impossible date, gets a tag of its own."""
    if found := _DATE.fullmatch(text):
        with suppress(ValueError):
            date(*map(int, found.groups("1")))
            return {"Date": ".".join(part.zfill(2) for part in found.groups("??"))}
    return {"Date": "????.??.??"} | ({"DateText": text} if text else {})


def _escape(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text).replace("\\", "\\\\").replace('"', '\\"')


def _comment(text: str) -> list[str]:
    """The words of a comment. Braces inside it become brackets, since PGN cannot escape them."""
    words = _CONTROL_CHARACTERS.sub(" ", text).replace("{", "(").replace("}", ")").split()
    return _bracket("{", words, "}") if words else []


def _bracket(opening: str, words: list[str], closing: str) -> list[str]:
    words[0] = opening + words[0]
    words[-1] += closing
    return words


def _line(parent: Node, played: int | None = None, first: Node | None = None) -> Iterator[str]:
    """Yields the words of the line from `parent`, which starts with `first` in a variation."""
    if played is None:
        played = int(parent.position.movers == (Side.BLACK,))
    interrupted = True
    while parent.children:
        node, others = (first, ()) if first else (parent.children[0], parent.children[1:])
        yield from _comment(node.starting_comment)
        # A number counts rounds: two turns, or one in which both sides move.
        rounds, is_reply = divmod(played * len(parent.position.movers), 2)
        if not is_reply:
            yield f"{rounds + 1}. {node.turn}"
        else:
            yield f"{rounds + 1}... {node.turn}" if interrupted else node.turn
        yield from (f"${glyph}" for glyph in node.glyphs)
        yield from _comment(node.comment)
        for other in others:
            yield from _bracket("(", list(_line(parent, played, other)), ")")
        parent, played, first, interrupted = node, played + 1, None, bool(node.comment or others)


def _wrap(words: list[str]) -> str:
    lines = [words[0]]
    for word in words[1:]:
        # Other programs skip a line that starts with %, or end the game at one that starts with [.
        if len(lines[-1]) + len(word) < _WIDTH or word[0] in "%[":
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join(lines)
