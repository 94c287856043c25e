"""Listing a file's games and writing them as PGN, from the command line."""

import json

import pytest
from click.testing import CliRunner

from solver.cli.analyze_game import command
from solver.core.errors import BadInput
from tests.records.reading import DATA, TANKS, THREE, clean, records_in, sample, tree


def run(*arguments, text=None):
    return CliRunner().invoke(command, list(map(str, arguments)), text)


def test_a_list_shows_the_warnings():
    done = run("-", "--list", "--format", "json", text=f"Komi: 2\n{THREE}\n\nsize: 6\n{THREE} 0-1")
    assert [(row["winner"], row["game"][13]) for row in json.loads(done.stdout)] == [
        (None, "5"),
        ("black", "6"),
    ]
    assert "game 1 (White against Black): line 1: 'Komi: 2'" in done.stderr


def test_a_warning_that_every_game_has_is_not_repeated_for_ever():
    done = run("-", "--list", text=f'[Komi "2"]\n{THREE}\n' * 30)
    assert (len(done.stdout.splitlines()), len(done.stderr.splitlines())) == (31, 10)
    assert done.stderr.endswith("more like this are not shown\n")


@pytest.mark.parametrize("name", ["bulk.json", "table-variations.txt", "fen-tag.pgn"])
def test_a_file_is_written_back_as_pgn(tmp_path, name):
    assert run(DATA / name, "--list", "-o", tmp_path / "games.pgn").exit_code == 0
    before, after = (
        records_in(sample(name)),
        records_in((tmp_path / "games.pgn").read_text("utf-8")),
    )
    assert [(r.root, r.players, r.result) for r in after] == [
        (r.root, r.players, r.result) for r in before
    ]


def test_a_game_that_pgn_cannot_hold_is_named():
    done = run("-", "--list", "--format", "pgn", text=f"{THREE} 1-0\ne5 e5 0-1")
    assert " ".join(clean(done.stdout).turns) == THREE
    assert "game 2" in done.stderr
    assert isinstance(done.exception, BadInput)


@pytest.mark.parametrize("moves", ["c3 {mine} a1,e1 (b2) b2,d2 a3,e3 c2,c4 c1", TANKS])
def test_a_review_as_pgn_marks_the_faults(moves):
    game = "complexity" if "@" in moves else "catchup:size=3"
    arguments = ["--moves", moves, "--game", game, "--nodes", 100, "--seed", 1, "--format"]
    (review,) = json.loads(run(*arguments, "json").stdout)
    record = clean(run(*arguments, "pgn").stdout)
    faults = {
        turn["number"]
        for turn in review["turns"]
        if {turn["verdict"], turn["practical"]["verdict"]} - {"best", "good"}
    }
    nodes = list(record.root.main_line())
    assert record.turns == clean(moves, game).turns
    assert {number for number, node in enumerate(nodes) if node.glyphs} == faults
    if "@" not in moves:
        assert faults
        assert all(len(nodes[number - 1].children) > 1 for number in faults)
        assert nodes[1].comment.startswith("mine")
        assert "(b2)" in tree(record.root)
