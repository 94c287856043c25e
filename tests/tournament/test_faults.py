"""Engines that misbehave lose the game, and harm nothing else."""

import math
import os
import shutil
import signal

import pytest

from solver.core.engine import Analysis, Limit
from solver.core.game import Side, Winner
from solver.core.random_engine import RandomEngine
from solver.games.game_loop import Player, play_game
from solver.games.registry import read_game
from solver.records.games_csv import Reason
from solver.tournament.settings import TimeControl
from tests.commands import run
from tests.tournament.helpers import (
    FAKE_ENGINE,
    PATIENT,
    TINY,
    descendants,
    fake,
    games,
    is_alive,
    play,
    played,
    rows,
    running,
    wait_for_text,
    wait_until,
)


@pytest.mark.parametrize(
    ("behaviour", "control", "reason", "detail"),
    [
        ("crash", PATIENT, Reason.CRASH, "the reactor melted"),
        ("orphan", PATIENT, Reason.CRASH, "status 4"),
        ("illegal", PATIENT, Reason.ILLEGAL, "z9"),
        ("hang", TimeControl(time=0.05, margin=0.05), Reason.TIME, "no move"),
        ("hang", TimeControl(nodes=100, timeout=0.1), Reason.TIME, "no move"),
        ("chatter", TimeControl(time=0.05, margin=0.05), Reason.TIME, "no move"),
        ("chatter", TimeControl(nodes=100, timeout=0.02), Reason.TIME, "no move"),
        ("slow", TimeControl(time=0.1, margin=0.1), Reason.TIME, "0.1 s"),
    ],
)
def test_a_fault_loses_the_game_and_the_engine_is_restarted(
    behaviour, control, reason, detail, monkeypatch
):
    # A stall of a busy machine would count as Ctrl-Z, and so excuse the slow engine.
    monkeypatch.setattr("solver.core.stopwatch._MIN_PAUSE", math.inf)
    # The opponent has ample time, so a busy machine cannot make it the one to forfeit.
    results = played([fake(behaviour), "random:time=60"], control, count=2)
    for (record, (fault,)), loser in zip(results, Side, strict=True):
        assert (record.winner, record.reason) == (Winner.of(loser.other), reason)
        assert detail in fault.detail
        assert record.positions()[-1].movers == (loser,)


@pytest.mark.parametrize("behaviour", ["flood", "good"])
def test_noise_does_no_harm(behaviour):
    ((record, faults),) = played([fake(behaviour), "random"])
    assert (record.reason, faults) == (Reason.RULES, ())
    assert record.move_scores.split()[2] == "0.909"
    assert record.move_nodes.split()[2] == "17"


def test_an_engine_that_reports_its_work_may_outlast_the_timeout():
    control = TimeControl(nodes=100, timeout=1.4)
    ((record, _),) = played([fake("working"), "random"], control, "complexity:turns=1")
    assert record.reason is Reason.RULES
    assert record.white_seconds > 1.4


def test_two_faults_in_one_simultaneous_turn_draw():
    ((record, faults),) = played([fake("crash"), fake("illegal")], PATIENT, "complexity")
    assert record.winner is Winner.DRAW
    assert [fault.reason for fault in faults] == [Reason.CRASH, Reason.ILLEGAL]


class Raising(RandomEngine):
    def search(self, *arguments):
        raise ZeroDivisionError("oops")


class Cheating(RandomEngine):
    def search(self, position, *arguments):
        return Analysis(position, "a1,a2,b1")


@pytest.mark.parametrize(
    ("engine", "limit", "reason"),
    [
        (Raising(), Limit(nodes=1), Reason.CRASH),
        (Cheating(), Limit(nodes=1), Reason.ILLEGAL),
        (RandomEngine(), Limit(time=1e-12), Reason.TIME),
    ],
)
def test_the_loop_referees_engines_in_its_own_process_too(engine, limit, reason):
    players = dict.fromkeys(Side, Player(engine, limit, margin=0))
    game = play_game(read_game("catchup:size=2").start(), players, seed=1)
    assert (game.winner, game.faults[0].reason, game.turns) == (Winner.BLACK, reason, ())


def test_forfeits_are_reported_counted_and_logged(tmp_path):
    done = play(tmp_path, fake("crash"), "random", *TINY, "--games", 2)
    assert "fake forfeits as Black (crash): it exited with status 3" in done.stderr
    assert [row["forfeits"] for row in rows(tmp_path / "standings.csv")] == ["0", "2"]
    assert (tmp_path / "faults.log").read_text().count("the reactor melted") == 2


@pytest.mark.parametrize(
    ("engine", "message"),
    [(fake("unstartable"), "libmagic.so is missing"), ("ugi:cmd=./absent", "No such file")],
)
def test_an_engine_that_cannot_start_stops_the_tournament_first(tmp_path, engine, message):
    done = run("tournament", "random", "random", engine, cwd=tmp_path)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not os.listdir(tmp_path)


def test_paths_with_spaces_and_options(tmp_path):
    home = tmp_path / "my engines"
    home.mkdir()
    shutil.copy(FAKE_ENGINE, home / "fake one.py")
    keys = f'dir={home},threads=3,memory=32,option.play style="wild, very",option.Hsah=1'
    log = tmp_path / "the log.txt"
    engine = fake(keys=keys, script="fake one.py")
    done = play(tmp_path / "out put", engine, *TINY, "--games", 2, "--nodes", 5, "--log", log)
    assert {row["reason"] for row in games(tmp_path / "out put")} == {"rules"}
    assert "unknown option 'Hsah'" in done.stderr
    for line in (
        "> setoption name Game value catchup:size=2,rules=standard",
        "> setoption name threads value 3",
        "> setoption name HASH value 32",
        "> setoption name Play Style value wild, very",
        "> go nodes 5",
        "< bestmove a1",
    ):
        assert line + "\n" in log.read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_the_tournament_and_no_open_game_is_scored(tmp_path, number):
    log, out = tmp_path / "log", tmp_path / "out"
    arguments = (fake("hang"), "random", *TINY, "--nodes", 5, "--jobs", 2)
    with running(*arguments, "--out", out, "--log", log) as process:
        wait_for_text(process, log, b"> go", 2)
        children = descendants(process.pid)
        assert len(children) >= 6  # Two workers, each with an engine that has a child.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        _, errors = process.communicate(timeout=60)
    wait_until(lambda: not any(map(is_alive, children)), seconds=30)
    assert games(out) == []
    assert "Traceback" not in errors
    assert process.returncode == (130 if number == signal.SIGINT else -number)
