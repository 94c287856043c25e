"""Words that could change a game are either understood rightly or reported."""

import pytest

from tests.records.reading import NUMBERED, record_of, spec

NAMES = "white: Anna\nblack: Ben\n"


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("Anna vs B2\ne5\nc4,g4\nd6,f3\nB2 resigns", "white"),
        (f"Anna vs K2\n{NUMBERED}K2 resigns", "white"),
        (f"{NAMES}{NUMBERED}lost to Ben", "black"),
        (f"{NAMES}{NUMBERED}resigned to Ben", "black"),
        (f"{NAMES}{NUMBERED}Anna lost to Ben", "black"),
        (f"{NAMES}{NUMBERED}won against Anna", "black"),
        (f"{NAMES}{NUMBERED}victory to Ben", "black"),
    ],
)
def test_the_side_that_is_named_is_not_always_the_subject(text, winner):
    record = record_of(text)
    assert (len(record.turns), record.winner) == (3, winner)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (f"{NUMBERED}(White to win)", "White to win"),
        (f"{NUMBERED}{{Black is lost}}", "Black is lost"),
        (f"{NUMBERED}White wins?", "White wins?"),
        (f"Anna vs Ben\n(Ben plays White)\n{NUMBERED}", "Ben plays White"),
        (f"Anna vs Ben (Ben starts)\n{NUMBERED}", "Ben starts"),
        (f"{NUMBERED}(size 6, classic rules)", "size 6"),
        (f"{NUMBERED}# classic rules", "classic rules"),
        ("1. e5\n# size: 6\n2. c4,g4", "size: 6"),
        (f"Anna vs Jan van Dijk\n{NUMBERED}", "Jan van Dijk"),
        (f"not classic rules\n{NUMBERED}", "not classic rules"),
    ],
)
def test_what_cannot_be_placed_changes_nothing_and_is_quoted(text, quoted):
    record = record_of(text)
    assert record.winner is None
    assert spec(record) == "catchup:size=5,rules=standard"
    assert sum(quoted in note for note in record.notes) == 1
