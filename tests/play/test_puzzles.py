"""`solver puzzles`, against the plain reference rules."""

import csv
import io
import json
import sys
from itertools import chain

import pytest

from solver.cli.puzzles import command
from solver.games.catchup.orientations import orientations, shape
from solver.games.registry import read_game
from tests.commands import output, refusal, run
from tests.games.catchup import reference
from tests.review.games import record_of

SMALL = ("--game", "catchup:size=3", "--seed", 1)


def puzzles(*arguments, **options):
    return json.loads(output("puzzles", *arguments, "--format", "json", **options))


def state_of(puzzle):
    position = read_game(puzzle["game"]).read_position(puzzle["position"])
    game, (rows, _, stones) = position.game, puzzle["position"].split()
    marks = dict(zip(chain(*reference.rows(game.size)), rows.replace("/", ""), strict=True))
    white, black = (frozenset(cell for cell in marks if marks[cell] == mark) for mark in "WB")
    mover = position.movers[0].value
    return reference.State(game.size, game.rules, white, black, mover, int(stones))


@pytest.mark.parametrize("spec", ["catchup", "catchup:size=3,rules=lead"])
def test_the_solutions_are_all_the_winning_turns(spec):
    found = puzzles("--game", spec, "--count", 4, "--empties", "6-8", "--seed", 1)
    assert len(found) == 4
    for puzzle in found:
        state = state_of(puzzle)
        assert set(puzzle["solutions"]) == reference.winning_turns(state)
        assert len(puzzle["solutions"]) <= 3
        assert 6 <= len(state.empty) <= 8
        assert 2 < puzzle["level"] <= 8


def test_every_orientation_is_the_same_puzzle():
    (puzzle,) = puzzles(*SMALL, "--count", 1, "--empties", "6-7")
    start = read_game(puzzle["game"]).read_position(puzzle["position"])
    images = orientations(start, puzzle["solutions"])
    assert (len(images), images[0]) == (12, (start, puzzle["solutions"]))
    for position, moves in images:
        assert shape(position) == shape(start)
        assert set(moves) == reference.winning_turns(state_of(puzzle | {"position": str(position)}))


def test_a_players_misses_come_first_and_mirror_images_once(tmp_path):
    solved, missed = puzzles(*SMALL, "--count", 2)
    game = read_game(solved["game"])
    start = game.read_position(missed["position"])
    wrong = next(move for move in start.legal_moves() if move not in missed["solutions"])
    games = [
        (game.read_position(solved["position"]), solved["solutions"]),
        *orientations(start, [wrong])[:2],
    ]
    path = tmp_path / "games.pgn"
    path.write_text(
        "".join(
            f'[{position.movers[0].label} "Ann"]\n[FEN "{position}"]\n\n{moves[0]} *\n\n'
            for position, moves in games
        )
    )
    assert puzzles(path, "--player", "ann") == [
        missed | {"played": wrong},
        solved | {"played": solved["solutions"][0]},
    ]


def test_every_format_has_the_same_puzzle():
    flags = ("puzzles", *SMALL, "--count", 1, "--format")
    (puzzle,) = json.loads(output(*flags, "json"))
    (row,) = csv.DictReader(io.StringIO(output(*flags, "csv")))
    assert (row["position"], row["solutions"].split()) == (puzzle["position"], puzzle["solutions"])
    root = record_of(output(*flags, "pgn")).root
    assert str(root.position) == puzzle["position"]
    assert [child.turn for child in root.children] == puzzle["solutions"]
    task, _, answer = output(*flags, "text").partition("Solutions")
    assert puzzle["position"] in task
    assert puzzle["solutions"][0] in answer
    assert puzzle["solutions"][0] not in task


def test_a_board_with_too_few_puzzles_says_so():
    done = run("puzzles", "--game", "catchup:size=2", "--empties", "5-6", "--count", 50)
    assert done.returncode == 1
    assert "found only" in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--game", "complexity"), "puzzles are for catchup"),
        (("--empties", "12-8"), "--empties"),
        (("--empties", "8-40"), "out of range"),
        (("--player", "Ann"), "needs a file"),
        (("--game", "catchup:size=3", "--empties", "20-22"), "19 cells"),
    ],
)
def test_bad_flags(flags, cause):
    assert cause in refusal("puzzles", *flags)


def test_a_wider_search_is_advised_only_if_there_is_one(tmp_path):
    (path := tmp_path / "game.txt").write_text("Ann vs Ben\nsize: 2\nb2\n")
    assert "--empties 5-24" in run("puzzles", path, "--empties", "8-9").stderr
    widest = run("puzzles", path, "--empties", "1-24").stderr
    assert "no puzzle" in widest
    assert "--empties" not in widest


def test_a_terminal_shows_the_solutions_only_after_enter(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def readline(self):
            shown_before.append(screen.getvalue())

    screen, shown_before = Terminal(), []
    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setattr(sys, "stdin", Terminal())
    command([*map(str, SMALL), "--count", "1"], standalone_mode=False)
    (shown,) = shown_before
    assert shown.endswith("Press Enter to see the solutions.")
    assert screen.getvalue().removeprefix(shown).startswith("Solutions\n  1. ")
