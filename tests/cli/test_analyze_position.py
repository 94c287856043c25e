import csv
import fcntl
import io
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios

import pytest

from tests.commands import SOLVER, analyze, output, refusal, run

ENDGAME = "B.W/..BB/WWBB./BWWB/B.W w 3"
FINISHED = "WW/BWB/WB b 0"
QUICK = ("--nodes", 2000, "--seed", 1)


def test_json_has_the_contracted_fields():
    answer = analyze("E5", "g4,", "c4", *QUICK, "--top", 3)
    best = answer["candidates"][0]
    assert answer == {
        "game": "catchup:size=5,rules=standard",
        "position": "...../....../...B.../......../....W..../......../...B.../....../..... w 2",
        "to_move": "white",
        "stones": 2,
        "groups": {"white": [1], "black": [1, 1]},
        "over": False,
        "best": best["move"],
        "score": best["score"],
        "winner": None,
        "candidates": answer["candidates"][:3],
        "heat": answer["heat"],
        "nodes": 2000,
        "seconds": answer["seconds"],
        "margin": best["margin"],
        "ownership": answer["ownership"],
        "book": answer["book"],
    }
    assert list(best) == [
        "move",
        "score",
        "winner",
        "visits",
        "gives_three",
        "line",
        "margin",
        "same_as",
        "asked",
    ]
    assert 1 < sum(answer["heat"].values()) < 2.001


def test_scores_are_whites_whoever_is_to_move():
    black_far_ahead = "W.B.W/...B../...B.../....B.../.BBBBBBB./...B..../...B.../..B.../W...W"
    for mover in "wb":
        assert analyze(black_far_ahead, mover, 2, *QUICK)["score"] < 0.1


def test_a_seed_and_nodes_repeat_the_output():
    first, second = (analyze("e5 a1,i5", *QUICK, env=None) | {"seconds": 0} for _ in range(2))
    assert first == second


def test_text_shows_the_board_the_rules_and_what_is_proven():
    text = output("analyze", "position", *ENDGAME.split(), "--candidate", "A2")
    assert "Catchup, size 3, standard rules" in text
    assert "c   W   W   B   B " in text
    assert "White to move, placing up to 3 stones." in text
    assert "Proven: White wins" in text
    assert any(line.split()[1:5] == ["a2", "*", "proven", "loss"] for line in text.splitlines())
    assert "\x1b" not in text


def test_an_estimate_is_not_called_a_proof():
    text = output("analyze", "position", *QUICK)
    assert re.search(r"With best play, White's win chance is \S+ \(an estimate\)", text)
    assert "proven" not in text.lower()


def test_both_secret_moves_of_a_recorded_turn_are_marked():
    flags = ("--file", "-", "--turn", 2, "--top", 1, "--nodes", 10, "--seed", 1)
    text = output("analyze", "position", *flags, input="1. 1U@1/1D@1 2. 1U@2/2L@2")
    assert re.findall(r"^(\S+) \* +\S+%", text, re.MULTILINE) == ["1U@1", "2L@2"]
    assert "* The move that was played" in text
    assert "In the whole game with best play" in text


def test_csv_has_a_row_for_each_candidate():
    text = output("analyze", "position", ENDGAME, "--top", "all", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 5 + 10 + 10
    winning = {row["move"] for row in rows if row["winner"] == "white"}
    assert winning == {"d2,e2", "d1,d2,e2", "c5,d2,e2", "a2,d2,e2"}
    assert {row["move"] for row in rows[:4]} == winning


def test_a_finished_game_is_no_error():
    answer = analyze(FINISHED)
    assert (answer["over"], answer["winner"], answer["score"]) == (True, "white", 1)
    assert (answer["to_move"], answer["best"], answer["candidates"]) == (None, None, [])
    assert "White has won" in output("analyze", "position", FINISHED)


def test_moves_are_played_from_the_position():
    answer = analyze(ENDGAME, "--moves", "d2,e2", "--game", "catchup:rules=lead")
    assert answer["position"] == "BWW/.WBB/WWBB./BWWB/B.W b 3"
    assert answer["game"] == "catchup:size=3,rules=lead"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_of_a_file_is_analysed(tmp_path, encoding):
    file = tmp_path / "positions.txt"
    file.write_bytes(f"game: catchup:rules=classic\r\n\r\n{ENDGAME}\r\n{FINISHED}".encode(encoding))
    lines = output("analyze", "position", "--file", file, "--format", "json").splitlines()
    answers = [(answer["game"], answer["winner"]) for answer in map(json.loads, lines)]
    assert answers == [(f"catchup:size={size},rules=classic", "white") for size in (3, 2)]


def test_a_bad_line_is_named_and_the_output_file_is_left_alone(tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text("earlier results")
    arguments = ("analyze", "position", "--file", "-", "-o", kept)
    assert "line 2: row b" in refusal(*arguments, input=f"{ENDGAME}\nW./..../.. b 2\n")
    assert kept.read_text() == "earlier results"
    assert output(*arguments, input=ENDGAME) == ""
    assert "Proven" in kept.read_text()
    assert list(tmp_path.iterdir()) == [kept]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["e5", "c4,e5"], "turn 2: e5 is occupied"),
        (["--engine", "mtcs"], "did you mean mcts?"),
        (["--engine", "mcts:playout=uniform"], "did you mean playouts?"),
        (["--time", "-1"], "--time: a time must be above 0"),
        (["--time", "nan"], "--time: 'nan' is not a time"),
        (["--nodes", "0"], "--nodes: 0 is out of range"),
        (["--top", "0"], "--top: 0 is out of range"),
        (["--tiem", "1"], "--time"),
        (["e5", "--candidate", "e5"], "--candidate: e5 is occupied"),
        ([ENDGAME, "--game", "catchup:size=5"], "the input has size=3"),
        (["--file", "no-such-file"], "no-such-file: cannot read it"),
        (["-o", "no-such-folder/out.txt"], "cannot write"),
        (["e5", "\x1b[2J"], "'\\x1b[2j' is not a cell"),
    ],
)
def test_bad_input_gets_one_line(arguments, message):
    assert message in refusal("analyze", "position", *arguments)


def test_an_unknown_instruction_set_is_bad_input():
    assert "SOLVER_ISA" in refusal("analyze", "position", env=os.environ | {"SOLVER_ISA": "mmx"})


def test_a_closed_pipe_ends_quietly():
    command = [*SOLVER, "analyze", "position", "e5", "--nodes", "10", "--top", "all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("engine", ["auto", "alphabeta"])
def test_ctrl_c_prints_the_best_so_far(engine):
    terminal, stderr = pty.openpty()
    fcntl.ioctl(stderr, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [*SOLVER, "analyze", "position", "--time=inf", "--format=json", "--engine", engine]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr) as process:
        shows_progress = select.select([terminal], [], [], 60)[0]
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.stdout.read())
    os.close(terminal)
    os.close(stderr)
    assert shows_progress
    assert process.returncode == 130
    assert answer["nodes"] > 0
    assert answer["best"] == answer["candidates"][0]["move"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_failure_to_write_is_not_a_traceback():
    done = run("analyze", "position", FINISHED, "-o", "/dev/full")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
