"""Whatever a Python player does, it alone loses, and the run goes on."""

import os
import signal
import subprocess

import pytest

import solver
from solver.core.errors import BadInput
from solver.core.game import Side, Winner
from solver.games.registry import GameSpec
from solver.tournament.settings import TimeControl
from solver.ugi.server import Server
from tests.commands import SOLVER, refusal
from tests.tournament.helpers import (
    TINY,
    descendants,
    games,
    is_alive,
    play,
    played,
    python,
    resume,
    running,
    wait_until,
)

PATIENT = TimeControl(time=60)
HASTY = TimeControl(time=0.05, margin=0.05)


@pytest.mark.parametrize(
    ("name", "control", "reason", "detail"),
    [
        ("bare_except", HASTY, "time", "no move in 0.1 s"),
        ("c_loop", TimeControl(nodes=1, timeout=0.1), "time", "no move in 0.1 s"),
        ("hard_exit", PATIENT, "crash", "exited with status 3"),
        ("orphan", PATIENT, "crash", "exited with status 4"),
        ("segfault", PATIENT, "crash", "ended by signal 11"),
        ("interrupt", PATIENT, "crash", "KeyboardInterrupt"),
        ("exits", PATIENT, "crash", "SystemExit: 3"),
        ("centipawns", PATIENT, "illegal", "its score is 35, but"),
        ("no_number", PATIENT, "illegal", "its score is nan"),
        ("swapped", PATIENT, "illegal", "it returned a float"),
    ],
)
def test_a_faulty_player_forfeits(name, control, reason, detail):
    ((record, (fault,)),) = played([python(name), "random:time=60"], control)
    assert (record.winner, record.reason, fault.side) == (Winner.BLACK, reason, Side.WHITE)
    assert detail in fault.detail


def test_the_run_goes_on_and_names_the_player():
    def stuck(request):
        sum(range(10**12))

    with pytest.warns(UserWarning, match="stuck forfeits as (White|Black) .time.") as warnings:
        result = solver.run_tournament(
            [stuck, "random:time=60"], "catchup:size=3", games=2, time=0.05, margin=0.05, jobs=1
        )
    assert len(warnings) == 2
    assert [(row["engine"], row["forfeits"]) for row in result.table("standings")] == [
        ("random:time=60", 0),
        ("stuck", 2),
    ]


def test_a_class_is_made_once_and_keeps_its_state():
    first, second = played([python("Counting"), "random"], PATIENT, "complexity:turns=1", count=2)
    assert (first.record.move_scores, second.record.move_scores) == ("0.010/?", "?/0.020")


def test_a_player_enters_from_the_command_line_and_resumes_from_anywhere(tmp_path):
    (tmp_path / "beside.py").write_text("SCORE = 0.75\n")
    source = (
        "import numpy, beside\n"
        "def choose(request):\n"
        "    print('thinking')\n"
        "    move = request.position.legal_moves()[0]\n"
        "    return numpy.str_(move), numpy.float32(beside.SCORE)\n"
        "if __name__ == '__main__':\n"
        "    raise SystemExit('it ran as a script')\n"
    )
    (tmp_path / "my bot.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    match = ("python:player=my bot.py:choose,name=bot", "random", *TINY, "--time", 60, "--jobs", 1)
    done = play("out", *match, "--games", 2, cwd=tmp_path)
    assert "thinking" in done.stderr
    assert "thinking" not in done.stdout
    assert games(tmp_path / "out")[0]["move_scores"].split()[:4] == ["?", "?", "0.750", "?"]
    (tmp_path / "my bot.py").write_text(f"{source}# Improved\n")
    assert "bot (my bot.py)" in refusal("tournament", "--resume", tmp_path / "out", "--games", 4)
    resume(tmp_path / "out", "--games", 4, "--force", "--jobs", 1)
    assert [row["reason"] for row in games(tmp_path / "out")] == ["rules"] * 4


def test_a_player_can_be_asked_about_a_position():
    analysis = solver.analyze("e5", python("scoring"), nodes=1)
    assert (analysis.best, analysis.score) == (solver.Position("e5").legal_moves()[0], 0.25)


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (None, "choose", "bot.py: cannot read it: No such file"),
        (
            "def choose(request): pass",
            "chose",
            "bot.py: unknown player 'chose'; did you mean choose",
        ),
        ("choose = 3", "choose", "bot.py: choose is not a function"),
        ("\ndef choose(:", "choose", "bot.py: line 2: "),
        ("\n\nimport absent", "choose", "bot.py: line 3: ModuleNotFoundError"),
        ("", "", "is not a file and a name in it"),
    ],
)
def test_a_player_that_cannot_be_loaded_is_bad_input(tmp_path, source, name, message):
    if source is not None:
        (tmp_path / "bot.py").write_text(source)
    with pytest.raises(BadInput, match=message):
        played([python(name, tmp_path / "bot.py"), "random"])


def test_ugi_commands_cannot_start_a_player():
    said = []
    server = Server("random", GameSpec(), 1, said.append)
    server.serve([f"setoption name Engine value {python('first')}"])
    assert "an outside program can be named only" in said[0]


def test_a_player_inside_a_c_call_ends_with_a_killed_tournament(tmp_path):
    match = (python("announced_c_loop"), "random", *TINY, "--time", 600, "--jobs", 1)
    with running(*match, "--out", tmp_path) as process:
        assert process.stderr.readline() == "in C\n"
        children = descendants(process.pid)
        process.send_signal(signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, children)), seconds=30)


@pytest.mark.parametrize("redirection", ["", "2>&-"], ids=["reader gone", "closed"])
def test_without_stderr_a_tournament_is_played_to_its_end(tmp_path, redirection):
    """One player prints, and the other's forfeits bring warnings."""
    match = (python("scoring"), python("hard_exit"), *TINY, "--time", "60", "--jobs", "1")
    command = [*SOLVER, "tournament", *match, "--games", "2", "--out", tmp_path]
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as stderr:
        shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *command]
        done = subprocess.run(shell, stdout=subprocess.PIPE, stderr=stderr, text=True, timeout=120)
    assert done.returncode == 0
    assert "2 games" in done.stdout
    assert "warning" not in done.stdout
    assert [row[row["winner"]] for row in games(tmp_path)] == ["scoring"] * 2
