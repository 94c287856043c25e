"""`solver analyze game`, and game records in `solver analyze position`."""

import csv
import io
import json
import shlex
import signal
from statistics import fmean

import pytest

from tests.commands import SOLVER, analyze, output, refusal, run
from tests.review.games import AWKWARD_NAME, DATA, sample
from tests.terminals import Terminal

QUICK = ("--nodes", 30, "--seed", 1)
THROWN_WIN = "game: catchup:size=3\nposition: B.W/..BB/WWBB./BWWB/B.W w 3\n1. a2\n"


def review(*arguments, **options):
    text = output("analyze", "game", *arguments, *QUICK, "--format", "json", **options)
    return json.loads(text)


def test_json_has_the_promised_fields_and_repeats():
    (game,) = review(DATA / "record.json")
    assert review("-", "--level", game["level"], input=sample("record.json")) == [game]
    assert game["level"] == int(sum(game["levels"].values()) / 2 + 0.5)
    assert 1 <= len(set(game["lessons"])) == len(game["lessons"]) <= 5
    assert game["turns"][game["decided_at"] - 1]["player"] == "white"
    assert (game["game"], game["winner"]) == ("catchup:size=5,rules=standard", "black")
    assert game["players"] == {"white": "Player 1", "black": "Player 2"}
    assert [turn["number"] for turn in game["turns"]] == list(range(1, 32))
    for turn in game["turns"]:
        for each in (turn, turn["practical"]):
            gain = each["best_score"] - each["score"]
            assert each["loss"] == pytest.approx(gain if turn["player"] == "white" else -gain)
            assert each["loss"] >= 0
            assert (each["verdict"] == "best") == (turn["move"] == each["best"])
        assert turn["reasons"] or turn["found_at"] is None
        assert bool(turn["why"]) == (turn["verdict"] not in ("best", "good"))


@pytest.mark.parametrize("from_file", [True, False])
def test_the_commands_of_a_turning_point_run(tmp_path, from_file):
    path = tmp_path / "my 'game'.txt"
    path.write_text(THROWN_WIN)
    text = output("analyze", "game", path if from_file else "-", input=THROWN_WIN)
    assert text.index("Turn 1, White played a2: blunder") < text.index("Verdict")
    explore, retry = (
        shlex.split(line.partition(": ")[2])[1:] for line in text.split("\n") if " solver " in line
    )
    answer = json.loads(output(*explore, "--format", "json"))
    assert answer["winner"] == "white"
    assert [each["winner"] for each in answer["candidates"] if each["move"] == "a2"] == ["black"]
    said = " ".join(output(*retry, input=f"a2\ny\n{answer['best']}\n").split())
    assert "Coach: a2 is a blunder" in said
    assert f"Coach: {answer['best']} is the best move" in said


def test_a_summary_adds_up_the_reviews_of_each_player(tmp_path):
    path = tmp_path / "games.csv"
    moves = ["a1 c3,b2 a2,e3 d2,c4", "c3 a1,a2 b2,d3,c2 e1,e2"] * 3
    rows = [
        f'catchup:size=4,{"Anna,Bob" if n % 3 else "Cy,anna"},black,"{m}"'
        for n, m in enumerate(moves)
    ]
    path.write_text("\n".join(["game,white,black,winner,moves", *rows]))
    anna, bob, cy = review(path, "--summary", "--level", 3)
    assert [(row["games"], row["wins"], row["losses"]) for row in (anna, bob, cy)] == [
        (6, 2, 4),
        (4, 4, 0),
        (2, 0, 2),
    ]
    games = review(path, "--player", "cy", "--level", 3)
    moves = [turn["practical"] for game in games for turn in game["turns"][::2]]
    losses = [move["loss"] for move in moves if 0.2 <= move["best_score"] <= 0.8]
    assert cy["loss"] == pytest.approx(fmean(losses))
    assert sum(cy["loss_by_kind"].values()) == pytest.approx(fmean(x * (x >= 0.05) for x in losses))
    assert {number % 2 for game in games for number in game["lessons"]} == {1}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--level", 9), "--level"),
        (("--summary", "--format", "pgn"), "csv or html"),
        (("--by", "month"), "--summary"),
    ],
)
def test_bad_flags(flags, cause):
    assert cause in refusal("analyze", "game", "--moves", "e5", *flags)


def test_a_position_is_taken_from_a_record():
    answer = analyze("--file", DATA / "bulk.json", "--select", "last", "--turn", 2, *QUICK)
    assert (answer["game"], answer["to_move"]) == ("catchup:size=6,rules=standard", "black")
    assert "e5,g6" in [candidate["move"] for candidate in answer["candidates"]]
    assert analyze("--file", DATA / "typed.txt")["over"]
    message = refusal("analyze", "position", "--file", DATA / "typed.txt", "--turn", 28)
    assert "no turn 28; the game has 27" in message


def test_a_broken_game_is_named_and_the_rest_are_reviewed(tmp_path):
    games = json.loads(sample("bulk.json"))
    games[1]["moves"][1][0] = "e5"
    path = tmp_path / "reviews.json"
    done = run("analyze", "game", "-", *QUICK, "-o", path, input=json.dumps(games))
    assert done.returncode == 2
    assert "skipped 1 game of another kind" in done.stderr
    assert "game 1 (Player 1 against Player 2): turn 3: e5 is occupied" in done.stderr
    assert [game["winner"] for game in json.loads(path.read_text())] == ["black", "draw"]


def test_a_tournaments_games(tmp_path):
    games = ("--game", "catchup:size=3", "--game", "complexity:turns=3", "--games", 4)
    output("tournament", "random", *games, "--openings", "random:1", "--jobs", 1, "--out", tmp_path)
    asked = run("analyze", "game", tmp_path / "games.csv")
    assert (asked.returncode, len(asked.stdout.splitlines())) == (2, 9)
    assert "there are 8 games; choose with --select" in asked.stderr
    with (tmp_path / "games.csv").open() as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["game_id"]))
    for row, game in zip(rows, review(tmp_path / "games.csv", "--select", "all"), strict=True):
        assert (game["game"], game["winner"]) == (row["game"], row["winner"])
        assert [turn["move"] for turn in game["turns"]] == row["moves"].replace("/", " ").split()
        assert all(
            (turn["verdict"] == "opening") == (turn["number"] == 1) for turn in game["turns"]
        )


@pytest.mark.parametrize("form", ["text", "csv"])
@pytest.mark.parametrize("listing", [(), ("--list",)])
def test_names_stay_text(form, listing):
    record = {"header": {"players": [{"name": AWKWARD_NAME}, {"name": "=1+1"}]}, "moves": [["e5"]]}
    text = output(
        "analyze", "game", "-", *QUICK, *listing, "--format", form, input=json.dumps(record)
    )
    assert "\x1b" not in text
    assert "بازیکن" in text
    if form == "csv":
        (row,) = csv.DictReader(io.StringIO(text))
        assert row["black"] == "'=1+1"


def test_the_input_is_never_overwritten(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("e5")
    assert "is the input" in refusal("analyze", "game", path, "-o", path)
    assert path.read_text() == "e5"


def test_ctrl_c_writes_the_finished_reviews(tmp_path):
    games = tmp_path / "games.csv"
    games.write_text('game,moves\ncatchup:size=2,"b2 a1,c1"\ncatchup,e5\n')
    command = [*SOLVER, "analyze", "game", games, "--time", "100", "-o", tmp_path / "out.json"]
    with Terminal(command, {"TQDM_MININTERVAL": "0"}) as terminal:
        terminal.read_until("game 2/2")  # The progress bar.
        terminal.process.send_signal(signal.SIGINT)
        terminal.read_until("interrupted after 1 of 2")
        assert terminal.process.wait(60) == 130
    assert len(json.loads((tmp_path / "out.json").read_text())) == 1
