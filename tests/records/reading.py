"""Short ways to read a text and to say what was read."""

from pathlib import Path

import pytest

from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.io.reading import read_text
from solver.records.reading import read_games

DATA = Path(__file__).parent / "data"
THREE = "e5 c4,g4 d6,f3"
NUMBERED = "1. e5\n2. c4,g4\n3. d6,f3\n"
TANKS = "1U@1/1D@1 2L@2/2R@1 1R@1/1L@3"
BOARD = "...../....../...B.../......../....W..../......../...B.../....../....."


def sample(name):
    return read_text(str(DATA / name))


def records_in(text, game=None):
    given = GameSpec.read(game)
    return [entry.replay(given) for entry in read_games(text, given).games]


def record_of(text, game=None):
    (record,) = records_in(text, game)
    return record


def clean(text, game=None):
    """The one game of a text that is read without a warning."""
    record = record_of(text, game)
    assert record.notes == ()
    return record


def refusal(text, game=None):
    with pytest.raises(BadInput) as error:
        records_in(text, game)
    return str(error.value)


def reports(text):
    """The error or the warnings."""
    try:
        return " ".join(note for record in records_in(text) for note in record.notes)
    except BadInput as error:
        return str(error)


def names(record):
    return tuple(record.players.values())


def spec(record):
    return record.root.position.game.spec


def tree(node):
    """The moves under a node, with their glyphs, comments and variations."""
    words = []
    while node.children:
        first, *others = node.children
        words.append(_annotated(first))
        words += [f"({' '.join(filter(None, [_annotated(n), tree(n)]))})" for n in others]
        node = first
    return " ".join(words)


def _annotated(node):
    glyphs = "".join(f"${glyph}" for glyph in node.glyphs)
    return node.turn + glyphs + f"{{{node.comment}}}" * bool(node.comment)
