"""A file of positions gives each line's position, and is never joined into one game."""

import json
from types import SimpleNamespace

import pytest

from solver.core.errors import BadInput
from solver.games.positions import read_position
from solver.games.registry import GameSpec
from solver.records.reading import read_games
from tests.commands import output
from tests.records.reading import BOARD, DATA, NUMBERED, THREE, records_in, sample

FORMS = [
    *("{}\n{}", '"{}"\n"{}"', "Openings\n{}\n{}", "Openings\n========\n\n{}\n\n{}\n", "{};;\n{};;"),
    *('position\n"{}"\n"{}"', 'Openings,\n"{}",\n"{}",\n,', "- {}\n- {}", "{} # one\n{} # two"),
    *('name,position\nFirst,"{}"\nSecond,"{}"', "Position\tNote\n{}\tsharp\n{}\tquiet"),
    *("First: {}\nSecond: {}", "Puzzle 1: {}\nPuzzle 2: {}", "Easy\n{}\n\nHard\n{}", "'{}'\n'{}'"),
    *("```\n{}\n```\n```\n{}\n```", "{} (sharp)\n{} (quiet)"),
    *("Opening 1\n{}\nOpening 2\n{}", 'id,moves\n1,"{}"\n2,"{}"'),
]
PAIRS = [
    ("e5 c4,g4", "d4 a1,a2"),
    (f"{BOARD} w 2", "../.W./.. b 2"),
    ("1U,2R/1D,1L", "2U/2D"),
    ("1U@1/1D@1 2L@2/2R@1", "2U@1/2D@1 1U@1/1D@1"),
    (f"{BOARD} w 2 d6", THREE),
]


def read(text, expected="positions"):
    """The end of each line, and all warnings. None if the text is taken for a record."""
    file = read_games(text, GameSpec(), expected)
    if not file.is_position_list:
        return None
    records = [parsed.replay(GameSpec()) for parsed in file.games]
    notes = [*file.notes, *(note for record in records for note in record.notes)]
    return SimpleNamespace(positions=[record.positions[-1] for record in records], notes=notes)


@pytest.mark.parametrize("form", FORMS)
def test_two_positions(form):
    for pair in PAIRS:
        found = read(form.format(*pair))
        assert found, pair
        wanted = [str(read_position(text, GameSpec())) for text in pair]
        assert list(map(str, found.positions)) == wanted, pair
        assert all("if they are one game" in note for note in found.notes), pair


@pytest.mark.parametrize("form", ["1. {}\n2. {}", '1,"{}"\n2,"{}"', "position: {}\nfen: {}"])
def test_numbered_or_labelled_positions(form):
    for pair in PAIRS[1:3]:
        assert tuple(map(str, read(form.format(*pair)).positions)) == pair


@pytest.mark.parametrize("form", FORMS)
def test_every_command_reads_the_same_two_positions(form):
    for pair in [("e5 c4,g4", "e5 a1,a2"), *PAIRS[1:3]]:
        ends = [str(record.positions[-1]) for record in records_in(form.format(*pair))]
        assert ends == [str(read_position(text, GameSpec())) for text in pair]


def test_a_column_without_a_name_is_refused():
    with pytest.raises(BadInput, match="line 1: 'sharp' is not understood"):
        read('"e5 c4,g4",sharp\n"d4 a1,a2",quiet')


def test_numbers_do_not_count_openings():
    with pytest.raises(BadInput, match="if the numbers count games, leave them out"):
        read(f"1. {THREE}\n2. e5 d4,f5 c3,g5")


@pytest.mark.parametrize("name", ["positions-quoted.csv", "positions-titled.txt"])
def test_the_samples(name):
    lines = output("analyze", "position", "--file", DATA / name, "--nodes", 9, "--format", "json")
    assert [json.loads(line)["position"] for line in lines.splitlines()] == [
        str(read_position(text, GameSpec())) for text in PAIRS[0]
    ]


def test_rules_hold_from_their_line_on():
    found = read("Size 6\nstart\ne5\n\nrules: classic\ne5 a1\nsize: 4\nd4")
    assert [(p.game.size, p.game.rules, len(p.history)) for p in found.positions] == [
        *[(6, "standard", 0), (6, "standard", 1), (6, "classic", 2), (4, "classic", 1)]
    ]


@pytest.mark.parametrize(
    "text",
    [
        *map(sample, ("table.txt", "typed.txt", "record.json", "two-games.txt", "fen-tag.pgn")),
        *(NUMBERED, "e5\nc4,g4\nd6,f3", "e5 c4,g4\nd6,f3 a1", f"position: {BOARD} w 2\nd6"),
        *("White\tBlack\ne5\tc4\nd6\tf3", "e5\nc4\nresign", "1. e5 c4,g4\n2. d4 a1,a2"),
    ],
)
def test_a_record_is_no_file_of_positions(text):
    assert read(text) is None


def test_lines_that_are_also_a_game():
    assert "if they are one game" in read("e5\nc4\nd6").notes[0]
    assert read("e5\nc4\nd6", "games") is None
    assert read("e5\ne5 c4,g4").notes == []


@pytest.mark.parametrize("slip", ["W./..../.. b 2", "what", "e5 e5", "../.. w 1", "e5 c4,g4 xx"])
def test_a_slip_is_named_with_its_line(slip):
    for first in ("../.../.. w 1", "e5 c4,g4"):
        with pytest.raises(BadInput, match=r"^line 2"):
            read(f"{first}\n{slip}\n{first}")
