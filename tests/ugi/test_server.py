import shlex
import subprocess
import sys
import threading
from itertools import pairwise
from pathlib import Path

import pytest

import solver
from solver import Position
from solver.analysis.running import RunningAnalysis
from solver.core.clock import Clock
from solver.core.engine import Limit
from solver.core.game import Side
from solver.games.positions import read_position
from solver.games.registry import GameSpec, read_game
from solver.ugi import protocol
from solver.ugi.go import Go, read_go, shortened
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


@pytest.mark.parametrize(("engine", "is_named"), [("auto", True), ("auto:book=none", False)])
def test_a_turn_from_the_book_is_named_as_such(engine, is_named):
    lines = session("position startpos", "go nodes 50", engine=engine)
    assert lines[-1].startswith("bestmove")
    assert ("info string from the opening book" in lines) is is_named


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
        "position startpos moves e5 e5",
        "go movetime 1",
        "query result",
        "position fen BB/BBW/WW w 0",
        "go",
        "isready",
    )
    plain = [line for line in lines if not line.startswith("info string")]
    assert plain == ["bestmove none", "response none", "bestmove none", "readyok"]
    assert "info string error: position: turn 2: e5 is occupied" in lines
    assert sum("error" in line for line in lines) == 5


@pytest.mark.parametrize("ending", [["stop"], ["quit"], ["stop", "quit"]])
@pytest.mark.parametrize(
    "between",
    [
        ["setoption name Hash value 64"],
        ["position startpos", "isready"],
        ["uginewgame", "query result"],
        ["go nodes 1e12", "go movetime 600000"],
    ],
)
def test_stop_and_quit_are_heard_whatever_came_before(between, ending):
    found = answers("position startpos moves e5 c4,g4", "go movetime 600000", *between, *ending)
    moves = [line.split()[1] for line in found if line.startswith("bestmove")]
    assert len(moves) == 1 + sum(line.startswith("go") for line in between)
    assert all(map(Position("e5 c4,g4").read_turn, moves))


def test_isready_is_answered_while_another_command_waits():
    ready = threading.Event()

    def commands():
        yield from ("go movetime 600000", "setoption name Hash value 64", "isready")
        ready.wait(60)
        yield "stop"

    def hear(line):
        if not line.startswith("info"):
            heard.append(line.split()[0])
            ready.set()

    heard = []
    Server("mcts", GameSpec(), 1, hear).serve(commands())
    assert heard == ["readyok", "bestmove"]


def test_piped_searches_each_get_their_whole_limit():
    lines = session("go nodes 3000", "position startpos moves e5", "go nodes 2000", engine="mcts")
    last_infos = [info for info, line in pairwise(lines) if line.startswith("bestmove")]
    assert [int(info.partition(" nodes ")[2].split()[0]) // 1000 for info in last_infos] == [3, 2]


@pytest.mark.parametrize("position", ["e5", "1U@1/2D@1"])
@pytest.mark.parametrize(
    "words",
    [
        "p1time 2000 p2time 2000 movestogo -3",
        "nodes -1",
        "depth 0",
        "movetime 2.5",
        "movetime -1 nodes 99999999999999999999999999999999999999999",
        "wtime 50 btime 50 winc -1 binc 0",
        "p1time -5",
        "ponder mate 3 nodes 9",
        "quickly nodes 9 please",
        "movetime nodes 9 depth",
        "movetime nan depth 1e999 nodes 9",
        "player p1 nodes 9",
        "player p3 nodes 9",
        "nodes 9 searchmoves",
        "searchmoves z9 e5 nodes 9",
    ],
)
def test_no_odd_word_in_go_costs_a_game(position, words):
    (answer,) = answers(f"position startpos moves {position}", f"go {words}", engine="mcts")
    at = Position(position)
    assert answer.removeprefix("bestmove ") in at.legal_moves(at.movers[0])


def test_an_ignored_word_is_reported():
    assert "info string go: ignored 'mate 3'" in session("go mate 3 nodes 1", engine="random")


def test_an_engine_that_cannot_start_says_so_and_still_moves():
    error, answer = session("go nodes 1", engine="net:model=no-such.net")
    assert "error" in error
    assert "no-such.net" in error
    assert answer.removeprefix("bestmove ") in Position().legal_moves()


@pytest.mark.parametrize("engine", ["auto", "mcts", "greedy", "random"])
@pytest.mark.parametrize(
    ("position", "moves"), [("e5 c4,g4", ["a1,a2", "i1,i2"]), ("1U@1/2D@1", ["1L@2", "2R@1"])]
)
def test_searchmoves(engine, position, moves):
    go = f"go nodes 200 searchmoves {' '.join(moves).upper()}"
    *_, info, answer = session(f"position startpos moves {position}", go, engine=engine)
    assert answer.split()[1] in moves
    assert info.endswith(f"pv {answer.split()[1]}")


def test_searchmoves_chooses_the_best_of_them_and_gives_its_score():
    text = "B.W/..BB/WWBB./BWWB/B.W w 3"
    proven = solver.analyze(text, top="all", nodes=10**5).candidates["white"]
    win = [each.move for each in proven if each.winner == "white"][-1]
    losses = [each.move for each in proven if each.winner == "black"][:2]
    for moves, expected, score in (([*losses, win], [win], "30000"), (losses, losses, "-30000")):
        go = f"go searchmoves {' '.join(moves)} nodes 100000"
        *_, info, answer = session(f"position fen {text}", go)
        assert answer.split()[1] in expected
        assert f"score cp {score} " in info


def test_the_overhead_is_kept_inside_the_time(monkeypatch):
    limits, start = [], RunningAnalysis.start

    def noting(running, position, side, limit, focus):
        limits.append(limit)
        start(running, position, side, limit, focus)

    monkeypatch.setattr(RunningAnalysis, "start", noting)
    commands = ("go movetime 9000", "setoption name Move Overhead value 4000", "go movetime 9000")
    session(*commands, engine="random")
    assert 5 < limits[0].time <= 8.98
    assert 1 < limits[1].time <= 5
    assert shortened(Limit(0.01), overhead=0.02, spent=0.001).time == pytest.approx(0.004)


def test_a_runner_without_joint_moves_is_told_that_the_game_is_over():
    questions = ("query gameover", "query result")
    lines = session("position startpos moves 1U@1", *questions, engine="regret")
    assert "not a joint move" in lines[0]
    assert lines[1:] == ["response true", "response none"]


@pytest.mark.parametrize(
    "last",
    [
        "info depth 4 score cp 800 lowerbound nodes 20",
        "info score cp -800 upperbound",
        "info score mate 2 lowerbound",
        "info depth 4 string score cp 800",
        "info multipv 2 score cp -800",
    ],
)
def test_the_client_keeps_the_last_exact_score(last):
    answers = f"ugi) echo ugiok;; isready) echo readyok;; go) echo 'info score cp 0'; echo '{last}'"
    script = f"while read word rest; do case $word in {answers}; echo bestmove e5;; esac; done"
    engine = f"ugi:cmd={shlex.join(['sh', '-c', script.replace('esac', 'quit) exit;; esac')])}"
    assert solver.analyze("start", engine, nodes=20).score == 0.5


def test_bytes_that_are_not_text_and_endless_lines_do_no_harm():
    junk = b"\xff\xfe\x00\n" + b"x" * 3_000_000 + b"\r\nisready\r\n"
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
    assert read_go(line.split()[1:]) == Go(Side.BLACK, limit, infinite=False)


@pytest.mark.parametrize(
    ("info", "score"),
    [
        ("info score cp 400 pv a1", 1 / 11),
        ("info score cp -999999999", 1.0),
        ("info score mate 3", 0.0),
        ("info score mate -3", 1.0),
        ("info score cp 10 wdl 500 300 200", 0.35),
        ("info score cp lots", None),
        ("info score cp 800 lowerbound", None),
        ("info score upperbound cp 800 wdl 1 0 0", None),
    ],
)
def test_blacks_scores_become_whites(info, score):
    assert protocol.read_score(info, Side.BLACK) == pytest.approx(score)


def test_a_command_cannot_start_a_program(tmp_path):
    mark = tmp_path / "started"
    said = output("ugi", input=f"setoption name Engine value ugi:cmd=touch {mark}\nisready\n")
    assert "only by --engine" in said
    assert not mark.exists()
