"""Openings that are positions, from the file to each place where their games are read."""

import csv
import json
import shutil

import pytest

import solver
from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.records.reading import read_games
from solver.tournament.openings import read_opening_lines
from tests.commands import output
from tests.tournament.helpers import games, timeless

HANDICAP = "W../..../..W../..../... b 2"
LINES = [HANDICAP, solver.Position(HANDICAP).play("a2,a3"), "c3"]
OPTIONS = {"nodes": 1, "seed": 1, "jobs": 1, "openings": LINES, "resume": True}


@pytest.mark.parametrize(
    ("line", "stored"),
    [
        ("w../..../..w../..../... Black 2  # two stones", HANDICAP),
        (f'"{HANDICAP}"', HANDICAP),
        (f"{HANDICAP} A3, a2 b1", f"{HANDICAP} moves a2,a3 b1"),
        (f"{HANDICAP} 1. a2,a3 2. b1", f"{HANDICAP} moves a2,a3 b1"),
        (f"position fen {HANDICAP} moves a2", f"{HANDICAP} moves a2"),
        (".../..../...../..../... w 1 c3", "c3"),
        ("1u, 2r / 1d, 1l", "1U,2R/1D,1L"),
        ("1U/2D 2L@1/1D@2", "1U/2D moves 2L@1/1D@2"),
        ("-/- 2L@1/1D@1", "2L@1/1D@1"),
        ("start", ""),
    ],
)
def test_a_line_may_be_a_position_with_or_without_moves(line, stored):
    assert read_opening_lines(line, [GameSpec()])[0].lines == (stored,)


def test_a_position_on_any_line_shows_the_game():
    _, (game,) = read_opening_lines(f"c3\n{HANDICAP}", [GameSpec()])
    assert game.spec == "catchup:size=3,rules=standard"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HANDICAP}\nW./.../.. b 2", "line 2: the input has size=2"),
        (f"{HANDICAP} e1", "line 1: turn 1: e1 is occupied"),
        (f"{HANDICAP}\n1U/2D", "line 2: the input is complexity"),
        ("WW/WBB/BW w 0", "line 1: the game is over"),
    ],
)
def test_a_bad_position_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        read_opening_lines(text, [GameSpec()])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return solver.run_tournament(
        ["random", "greedy"], games=6, out=tmp_path_factory.mktemp("handicap"), **OPTIONS
    ).folder


def test_games_start_from_their_positions(folder):
    rows = games(folder)
    assert list(rows[0])[-1] == "start_position"
    assert [row["start_position"] for row in rows] == [HANDICAP] * 4 + [""] * 2
    assert [row["opening_turns"] for row in rows] == ["0", "0", "1", "1", "1", "1"]
    for row in rows:
        start = solver.Position(row["start_position"] or "start", row["game"])
        assert start.play(row["moves"]).winner == row["winner"]
    turn = solver.Tournament(folder).table("turns")[0]
    assert (turn["player"], turn["engine"], turn["white_stones"]) == ("black", "greedy", 2)


@pytest.mark.parametrize("form", ["csv", "json", "pgn"])
def test_every_export_reads_back_as_the_same_games(folder, tmp_path, form):
    alone = shutil.copy(folder / "games.csv", tmp_path / "alone.csv")
    entries = read_games(output("export", alone, "--format", form), GameSpec()).games
    for entry, row in zip(entries, games(folder), strict=True):
        end = entry.replay(GameSpec()).positions[-1]
        assert (end.origin or "", " ".join(end.history)) == (row["start_position"], row["moves"])
        assert end.winner == row["winner"]


def test_a_game_from_a_position_is_reviewed(folder):
    flags = ("--select", 1, "--nodes", 20, "--format", "json")
    review = json.loads(output("analyze", "game", folder / "games.csv", *flags))
    turns = (review[0] if isinstance(review, list) else review)["turns"]
    assert [turn["move"] for turn in turns] == games(folder)[0]["moves"].split()
    assert turns[0]["player"] == "black"


@pytest.mark.parametrize("damage", ["cut before", "cut inside", "no column"])
def test_a_damaged_position_is_restored_on_resuming(folder, tmp_path, damage):
    path = shutil.copytree(folder, tmp_path / "copy") / "games.csv"
    lines = path.read_text().splitlines()[:4]
    if damage == "no column":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(row[:-1] for row in csv.reader(lines))
    else:
        path.write_text("\n".join(lines)[: -9 if damage == "cut inside" else -len(HANDICAP) - 1])
    output("tournament", "--resume", path.parent, "--jobs", 1)
    assert timeless(path.parent) == timeless(folder)


def test_complexity_games_start_from_lists_and_count_their_draws():
    options = {"games": 4, "nodes": 1, "seed": 1, "jobs": 1, "openings": ["1D/1U 1D@1/1U@1"]}
    result = solver.run_tournament(["random"], "complexity:turns=3", **options)
    assert {(row["start_position"], row["turns"]) for row in result.table()} == {("1D/1U", 2)}
    (summary,) = result.table("summary")
    assert summary["draws_turn_limit"] == summary["draws"] > 0


def test_a_file_of_openings_is_read_like_any_file_of_positions():
    text = f'Openings\nsize: 3\n"c3 a1,a2"  # Black wins most, size 6\n{HANDICAP} # draw? size 4'
    openings, (game,) = read_opening_lines(text, [GameSpec()])
    assert (openings.lines, game.size) == (("c3 a1,a2", HANDICAP), 3)
    with pytest.raises(BadInput, match="line 1: 'Komi: 2'"):
        read_opening_lines("Komi: 2\nc3", [GameSpec()])
