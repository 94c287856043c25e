import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from solver.core.clock import Clock
from solver.core.engine import Limit
from solver.core.game import Side
from solver.games.positions import read_position
from solver.games.registry import GameSpec, read_game
from solver.ugi import protocol
from solver.ugi.server import Server
from tests.commands import SOLVER, analyze, output
from tests.tournament.helpers import games, play, timeless

SERVER = f"cmd={shlex.join(SOLVER)} ugi"
EXAMPLE = Path(__file__).parents[2] / "examples" / "complexity_engine.py"


def session(*commands, engine="auto"):
    lines = []
    Server(engine, GameSpec(), 1, lines.append).serve(commands)
    return lines


def answers(*commands, **options):
    return [line for line in session(*commands, **options) if not line.startswith("info")]


def test_the_handshake_declares_the_engines_options():
    lines = session("ugi", "isready", engine="mcts")
    assert lines[0].startswith("id name solver")
    assert lines[-2:] == ["ugiok", "readyok"]
    names = {line.split()[2] for line in lines if line.startswith("option name")}
    assert {"Game", "Engine", "Threads", "Hash", "Seed", "playouts"} <= names


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        ("startpos", "true false none"),
        ("startpos moves e5", "false false none"),
        ("fen WW/WW./BB b 1", "false false none"),
        ("fen WW/WW./BB b 1 moves b3", "false true p1win"),
        ("fen BB/BBW/WW w 0", "false true p2win"),
        ("fen 1U/1D moves 2L@1/2R@2", "true false none"),
        ("fen 1U/1D moves 2U@1/2D@2", "false true draw"),
    ],
)
def test_queries(position, expected):
    questions = [f"query {question}" for question in ("p1turn", "gameover", "result")]
    found = answers(f"position {position}", *questions, engine="random")
    assert found == [f"response {word}" for word in expected.split()]


def test_an_engine_of_one_game_implies_that_game():
    assert answers("go player p1 nodes 1", engine="regret")[0].endswith("@1")
    lines = session("setoption name Game value catchup", "isready", engine="regret")
    assert "plays complexity, not catchup" in lines[0]


def test_a_drawn_game():
    commands = ("setoption name GAME value complexity:turns=1", "position fen 1U/1D")
    assert answers(*commands, "query result") == ["response draw"]


@pytest.mark.parametrize("engine", ["auto", "mcts", "greedy"])
@pytest.mark.parametrize(("game", "player"), [("catchup", ""), ("complexity", "player p2")])
@pytest.mark.parametrize(
    "limit", ["movetime 20", "nodes 100", "depth 1", "p1time 300 p2time 300 p1inc 0 p2inc 0"]
)
def test_every_kind_of_go_gives_one_legal_move(engine, game, player, limit):
    setup = (f"setoption name Game value {game}", "uginewgame", "position startpos")
    (answer,) = answers(*setup, f"go {player} {limit}", engine=engine)
    word, move = answer.split()
    assert word == "bestmove"
    assert read_game(game).start().read_move(Side.BLACK if player else Side.WHITE, move) == move


def test_an_infinite_search_reports_answers_and_waits_for_stop():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*SOLVER, "ugi"], **pipes) as process:

        def ask(command, prefix):
            print(command, file=process.stdin)
            for line in process.stdout:
                if line.startswith(prefix):
                    return line
                assert line.startswith("info")
            pytest.fail("the engine ended")

        assert " nodes " in ask("go infinite", "info")
        ask("isready", "readyok")
        ask("stop", "bestmove")
        proof = ask("position fen WW/W../BB w 2\ngo infinite", "info")
        assert "score cp 30000" in proof
        ask("isready", "readyok")
        ask("stop", "bestmove")
        print("go infinite\nquit", file=process.stdin)
        assert process.wait(60) == 0


def test_bad_commands_are_named_and_never_leave_a_runner_waiting():
    lines = session(
        "flip",
        "setoption name Ponder value true",
        "setoption name Hash value lots",
        "go nodes -1",
        "go player p2",
        "position startpos moves e5 e5",
        "go movetime 1",
        "query result",
        "position fen BB/BBW/WW w 0",
        "go",
        "isready",
    )
    plain = [line for line in lines if not line.startswith("info string")]
    assert plain == [*["bestmove none"] * 3, "response none", "bestmove none", "readyok"]
    assert "info string error: position: turn 2: e5 is occupied" in lines
    assert sum("error" in line for line in lines) == 8


def test_bytes_that_are_not_text_and_endless_lines_do_no_harm():
    junk = b"\xff\xfe\x00\n" + b"x" * 500_000 + b"\r\nisready\r\n"
    done = subprocess.run([*SOLVER, "ugi"], input=junk, capture_output=True)
    assert (done.returncode, done.stdout.splitlines()[2:]) == (0, [b"readyok"])


def test_whole_games_through_our_own_client_do_not_depend_on_the_jobs(tmp_path):
    variants = ("--game", "catchup:size=3", "--game", "complexity:turns=8")
    match = (f"ugi:{SERVER} --engine mcts", "random", *variants, "--games", 4, "--nodes", 100)
    for jobs in (1, 2):
        play(tmp_path / str(jobs), *match, "--seed", 1, "--jobs", jobs)
    assert timeless(tmp_path / "1") == timeless(tmp_path / "2")
    assert [row["reason"] for row in games(tmp_path / "1")] == ["rules"] * 8
    assert all(
        "0." in row["move_scores"] or "1." in row["move_scores"] for row in games(tmp_path / "1")
    )


def test_an_outside_engine_can_analyse():
    arguments = ("WW/W../BB w 2", "--engine", f"ugi:{SERVER}", "--nodes", 1000)
    found = analyze(*arguments)
    assert (found["score"], found["winner"]) == (1.0, None)  # Its word is no proof.
    assert found["best"] in output("analyze", "position", *arguments)


def test_the_example_engine_plays(tmp_path):
    engine = f"ugi:cmd={shlex.join([sys.executable, str(EXAMPLE)])}"
    play(tmp_path, engine, "random", "--game", "complexity", "--games", 4, "--time", 10)
    assert [row["reason"] for row in games(tmp_path)] == ["rules"] * 4


def test_go_lines():
    start = read_position("-/-", GameSpec())
    limit = Limit(0.1, 5, 3, {Side.WHITE: Clock(1, 0.02), Side.BLACK: Clock(0.5, 0)})
    line = protocol.write_go(start, Side.BLACK, limit)
    assert line == (
        "go player p2 p1time 1000 p2time 500 p1inc 20 p2inc 0 movetime 100 nodes 5 depth 3"
    )
    assert protocol.read_go(line.split()[1:]) == protocol.Go(Side.BLACK, limit, infinite=False)


@pytest.mark.parametrize(
    ("info", "score"),
    [
        ("info score cp 400 pv a1", 1 / 11),
        ("info score cp -999999999", 1.0),
        ("info score mate 3", 0.0),
        ("info score mate -3", 1.0),
        ("info score cp 10 wdl 500 300 200", 0.35),
        ("info score cp lots", None),
    ],
)
def test_blacks_scores_become_whites(info, score):
    assert protocol.read_score(info, Side.BLACK) == pytest.approx(score)


def test_a_command_cannot_start_a_program(tmp_path):
    mark = tmp_path / "started"
    said = output("ugi", input=f"setoption name Engine value ugi:cmd=touch {mark}\nisready\n")
    assert "only by --engine" in said
    assert not mark.exists()
