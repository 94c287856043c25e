import gc
import json
import subprocess
import sys
import threading

import pytest

import solver
from solver import BadInput, run_tournament
from tests.commands import output, refusal

TINY, SMALL = "catchup:size=2", "catchup:size=3"


def anything(request):
    return request.position.random_move(request.side, request.random)


def moves(tournament):
    return [row["moves"] for row in tournament.table()]


def test_the_games_and_tables_are_the_command_s(tmp_path):
    flags = ("--game", SMALL, "--games", 4, "--nodes", 50, "--seed", 3, "--jobs", 1)
    printed = output("tournament", "mcts", "random", *flags, "--out", tmp_path)
    ours = run_tournament(["mcts", "random"], SMALL, games=4, nodes=50, seed=3, jobs=1)
    assert moves(ours) == moves(solver.Tournament(tmp_path))
    assert printed.startswith(str(ours))
    exported = output("export", tmp_path, "--table", "summary", "--format", "json")
    assert ours.table("summary") == json.loads(exported)
    folder = ours.folder
    del ours
    gc.collect()
    assert not folder.exists()


def test_a_player_plays_the_same_games_for_any_jobs_and_after_a_resume(tmp_path):
    def named(request):  # Made here, or each of its processes would import these tests.
        return request.position.random_move(request.side, request.random)

    players = {"named": named, "lambda": lambda request: named(request)}
    shared = {"game": ["complexity", "complexity:turns=9"], "nodes": 1}
    whole = run_tournament(players, **shared, games=6, seed=2, jobs=2)
    run_tournament(players, **shared, games=2, seed=2, jobs=1, out=tmp_path, resume=True)
    resumed = run_tournament(players, **shared, games=6, jobs=1, out=tmp_path, resume=True)
    assert moves(resumed) == moves(whole)
    assert len(set(moves(whole))) == 12

    assert "written in Python" in refusal("tournament", "--resume", tmp_path)
    with pytest.raises(BadInput, match="already holds a tournament"):
        run_tournament(players, **shared, out=tmp_path)
    with pytest.raises(BadInput, match="differs in its seed and time"):
        run_tournament(players, **shared, seed=3, time=1, jobs=1, out=tmp_path, resume=True)
    players["lambda"] = named
    with pytest.raises(BadInput, match=r"changed since .* lambda \(version\)"):
        run_tournament(players, **shared, jobs=1, out=tmp_path, resume=True)


def test_a_script_without_a_main_guard_runs_once_even_from_stdin():
    script = (
        "import solver\n"
        "print('once')\n"
        "class First:\n"
        "    def __call__(self, request): return request.position.legal_moves()[0]\n"
        "result = solver.run_tournament([First(), 'random'], games=4, nodes=1, jobs=2)\n"
        "print(*sorted((row['engine'], row['forfeits']) for row in result.table('standings')))\n"
    )
    printed = subprocess.check_output([sys.executable, "-"], input=script, text=True, timeout=120)
    assert printed == "once\n('First', 0) ('random', 0)\n"


def hangs(request):
    while True:
        try:
            threading.Event().wait()
        except Exception:
            continue


def test_a_faulty_player_loses_with_the_reason(tmp_path):
    faulty = {
        "raises": lambda request: request.position.play("z9"),
        "exits": lambda request: sys.exit(3),
        "occupied": lambda request: "b2",
        "nothing": lambda request: None,
    }
    options = {"games": 2, "nodes": 1, "timeout": 60, "jobs": 2, "openings": ["b2"]}
    with pytest.warns(UserWarning, match="forfeits"):
        result = run_tournament(
            {"random": "random", **faulty}, TINY, **options, gauntlet=True, out=tmp_path
        )
    loser = {"white": "black", "black": "white"}
    losses = {(row[loser[row["winner"]]], row["reason"]) for row in result.table()}
    assert losses == set(zip(faulty, ["crash", "crash", "illegal", "illegal"], strict=True))
    assert "in <lambda>" in (tmp_path / "faults.log").read_text()


def test_a_player_that_hangs_loses_on_time():
    options = {"games": 2, "nodes": 1, "timeout": 0.5, "jobs": 2, "openings": ["b2"]}
    with pytest.warns(UserWarning, match="hangs forfeits"):
        result = run_tournament({"random": "random", "hangs": hangs}, TINY, **options)
    wins = [(row[row["winner"]], row["reason"]) for row in result.table()]
    assert wins == [("random", "time")] * 2


def test_a_player_is_told_its_share_of_the_clock():
    def checks(request):
        assert 0 < request.seconds < 100
        assert request.nodes == 7
        return anything(request)

    result = run_tournament([checks], SMALL, games=2, clock="100+1", nodes=7, seed=1, jobs=1)
    assert [row["reason"] for row in result.table()] == ["rules", "rules"]


def test_an_sprt_says_what_it_accepted():
    result = run_tournament(["mcts", "random"], SMALL, nodes=200, sprt=(0, 200), seed=1, jobs=1)
    assert result.accepted == "H1"
    assert "H1 accepted" in str(result)


@pytest.mark.parametrize(
    ("engines", "options", "message"),
    [
        ("mcts", {}, "a list or a mapping"),
        ([], {}, "1 to 100 engines"),
        ([5], {}, "a spec or a function, not int"),
        (["python"], {}, "player is missing"),
        ({"a\nb": "mcts"}, {}, "control character"),
        ([threading.Lock().acquire], {}, "acquire: it cannot be sent"),
        (["mcts"], {"openings": ["e5", "e5 e5"]}, "openings: line 2: turn 2"),
        (["mcts"], {"clock": "soon"}, "clock: 'soon' is not a time"),
        (["mcts"], {"games": 0}, "games: 0 is out of range"),
        (["mcts"], {"resume": True}, "resume needs out"),
    ],
)
def test_bad_arguments_are_named(engines, options, message):
    with pytest.raises(BadInput, match=message):
        run_tournament(engines, **options)
