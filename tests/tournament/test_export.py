import csv
import io
import json
import os
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.io.csv_tables import CsvWriter, read_csv
from tests.commands import output, refusal
from tests.tournament.helpers import SMALL, games, play, rows

NAMES = ["=1+1", '@say "hi" \\']


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    engines = ['random:name="{}"'.format(name.replace('"', '""')) for name in NAMES]
    variants = (*SMALL, "--game", "complexity:turns=12")
    play(home / "results" / "run", *engines, *variants, "--games", 10, "--seed", 1)
    return home / "results" / "run"


def table(folder, name, *more):
    return json.loads(output("export", folder, "--table", name, "--format", "json", *more))


def test_the_default_is_the_newest_tournaments_games(folder):
    text = output("export", cwd=folder.parents[1])
    assert list(csv.DictReader(text.splitlines())) == games(folder)


def test_names_stay_text_in_csv_and_come_back_unchanged(folder):
    assert {row["white"] for row in games(folder)} == {f"'{name}" for name in NAMES}
    assert {row["white"] for row in table(folder, "games")} == set(NAMES)


@given(st.text("'=+-@a,;\"/ü", min_size=1))
def test_any_text_survives_csv(text):
    stream = io.StringIO()
    CsvWriter(stream).write([{"name": text, "number": -1}])
    _, (cell, number) = csv.reader(io.StringIO(stream.getvalue()))
    assert cell[0] not in "=+-@" or cell == "-/-"
    assert number == "-1"
    ((_, row),) = read_csv(io.StringIO(stream.getvalue()), ["name"])
    assert row["name"] == text


def test_the_standings_are_those_of_the_folder(folder):
    text = output("export", folder, "--table", "standings")
    assert list(csv.DictReader(text.splitlines())) == rows(folder / "standings.csv")


def test_pairings_and_summary_count_the_games(folder):
    played = table(folder, "games")
    for pairing, summary in zip(table(folder, "pairings"), table(folder, "summary"), strict=True):
        own = [game for game in played if game["game"] == pairing["game"]]
        wins = sum(game.get(game["winner"]) == NAMES[0] for game in own)
        draws = sum(game["winner"] == "draw" for game in own)
        assert (pairing["engine"], pairing["opponent"]) == tuple(NAMES)
        assert (pairing["wins"], pairing["draws"], pairing["games"]) == (wins, draws, 10)
        pairs = [count for key, count in pairing.items() if key.startswith("pairs_")]
        assert sum(count * index for index, count in enumerate(pairs)) == 2 * wins + draws
        assert summary["white_score"] == sum(game["white_score"] for game in own) / 10
        assert summary["white_score_low"] < summary["white_score"] < summary["white_score_high"]
        assert summary["turns"] == sum(game["turns"] for game in own) / 10
        assert sum(count for key, count in summary.items() if key.startswith("draws_")) == draws


def test_turns_have_a_row_for_each_move_with_the_games_counts(folder):
    turns = table(folder, "turns")
    for game in table(folder, "games"):
        own = [row for row in turns if row["game_id"] == game["game_id"]]
        assert [row["move"] for row in own] == game["moves"].replace("/", " ").split()
        assert all(row["engine"] == game[row["player"]] for row in own)
        assert all((row["seconds"] is None) == row["opening"] for row in own)
        last = own[-1]
        if game["game"].startswith("catchup"):
            assert last["white_stones"] + last["black_stones"] == 19
        elif game["winner"] == "white":
            assert last["black_tanks"] == 0 < last["white_tanks"]


def test_pgn_has_each_games_players_result_and_moves(folder):
    text = output("export", folder, "--format", "pgn", "--game", "catchup:size=3")
    blocks = text.strip().split("\n\n")
    played = table(folder, "games", "--game", "catchup:size=3")
    assert len(played) == 10
    for game, head, body in zip(played, blocks[::2], blocks[1::2], strict=True):
        tags = dict(re.findall(r'^\[(\w+) "((?:[^"\\]|\\.)*)"\]$', head, re.MULTILINE))
        assert re.sub(r"\\(.)", r"\1", tags["White"]) == game["white"]
        assert tags["Result"] == {"white": "1-0", "black": "0-1"}[game["winner"]]
        words = [word for word in body.split() if not word.endswith(".")]
        assert words == [*game["moves"].split(), tags["Result"]]


def test_a_games_file_is_enough_and_may_be_empty(folder, tmp_path):
    alone = shutil.copy(folder / "games.csv", tmp_path / "mine.csv")
    assert table(alone, "standings") == table(folder, "standings")
    alone.write_text(alone.read_text().splitlines()[0])
    assert table(alone, "summary") == []
    assert output("export", alone, "--table", "turns").startswith("game_id,")


def test_bad_requests(folder, tmp_path):
    before = games(folder)
    assert "is the input" in refusal("export", folder, "-o", folder / "games.csv")
    assert games(folder) == before
    assert "only games" in refusal("export", folder, "--format", "pgn", "--table", "turns")
    assert "no tournament" in refusal("export", cwd=tmp_path)
    assert "no tournament" in refusal("export", tmp_path)


def test_the_output_s_ending_names_the_format_and_stdout_is_utf8_in_any_locale(tmp_path):
    folder = tmp_path / "cup"
    play(folder, "random:name=Zoë", *SMALL, "--games", 2, "--jobs", 1)
    output("export", folder, "-o", tmp_path / "games.JSON")
    assert json.loads((tmp_path / "games.JSON").read_text())[0]["white"] == "Zoë"
    assert "Zoë" in output("export", folder, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert f"did you mean {folder}?" in refusal("export", tmp_path)
