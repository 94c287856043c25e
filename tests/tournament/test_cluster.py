"""A real Dask scheduler and workers, on loopback."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from solver.core.errors import BadInput
from solver.parallel.cluster import ClusterPool
from tests.commands import output, run
from tests.tournament.helpers import (
    TINY,
    descendants,
    fake,
    games,
    is_alive,
    play,
    python,
    running,
    timeless,
    wait_for_games,
    wait_for_text,
    wait_until,
)

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        self.gate = folder / "gate"
        notice = folder / "scheduler.json"
        self._start("dask_scheduler", "--port", "0", "--scheduler-file", notice)
        wait_until(lambda: notice.exists() and notice.read_text().rstrip().endswith("}"))
        self.address = json.loads(notice.read_text())["address"]

    def add_worker(self):
        self.worker = self._start("dask_worker", self.address, "--nthreads", "1", "--no-nanny")

    def _start(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *arguments, *LOOPBACK]
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self._folder)}
        environment["GATE"] = str(self.gate)
        # By default it takes four dead workers for Dask to give a task up. One is quicker to test.
        environment["DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"] = "0"
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        started = Cluster(stack, tmp_path_factory.mktemp("dask"))
        started.add_worker()
        yield started


def test_a_cluster_that_loses_a_worker_plays_the_same_games(cluster, tmp_path):
    match = ("mcts", "random", "--game", "catchup:size=4", "--nodes", 50, "--seed", 3)
    match += ("--games", 60, "--openings", "random:2")
    remote = tmp_path / "remote"
    with running(*match, "--out", remote, "--scheduler", cluster.address) as process:
        wait_for_games(process, remote, 5)
        cluster.worker.kill()
        assert len(games(remote)) < 60
        cluster.add_worker()
        _, errors = process.communicate(timeout=200)
    assert process.returncode == 0, errors
    play(tmp_path / "local", *match)
    assert timeless(remote) == timeless(tmp_path / "local")


def test_a_game_that_dask_gives_up_is_played_again(cluster, tmp_path):
    out = tmp_path / "out"
    match = (fake("held"), "random", *TINY, "--nodes", 1, "--games", 2, "--jobs", 1)
    with running(*match, "--out", out, "--scheduler", cluster.address) as process:
        wait_for_text(process, cluster.gate, b"held", 1)
        cluster.worker.kill()
        cluster.worker.wait()
        cluster.gate.write_text("open")
        cluster.add_worker()
        _, errors = process.communicate(timeout=200)
    assert process.returncode == 0, errors
    assert "is started again" in errors
    assert [row["reason"] for row in games(out)] == ["rules", "rules"]


def test_stuck_players_forfeit_and_harm_no_worker(cluster, tmp_path):
    players = python("bare_except"), python("c_loop"), f"{python('hard_exit')},time=60"
    match = ("random:time=60", *players, *TINY, "--gauntlet", "--games", 2, "--time", 0.3)
    done = play(tmp_path, *match, "--margin", 0.2, "--scheduler", cluster.address)
    assert "c_loop forfeits as White (time)" in done.stderr
    assert [row["reason"] for row in games(tmp_path)] == ["time"] * 4 + ["crash"] * 2
    assert cluster.worker.poll() is None


def test_training_on_a_cluster_gives_the_same_model(cluster, tmp_path):
    tiny = ("--game", "catchup:size=4", "--games", 8, "--nodes", 30, "--gate-games", 2)
    tiny += ("--rounds", 1, "--seed", 1, "--generations", 1, "--jobs", 1)
    output("train", "--out", tmp_path / "remote", *tiny, "--scheduler", cluster.address)
    output("train", "--out", tmp_path / "local", *tiny)
    remote, local = (tmp_path / name / "model-0001.net" for name in ("remote", "local"))
    assert remote.read_bytes() == local.read_bytes()


def test_an_engine_that_cannot_start_on_a_worker_stops_the_tournament(cluster, tmp_path):
    done = run("tournament", fake("unstartable"), "--scheduler", cluster.address, cwd=tmp_path)
    assert done.returncode == 1
    assert "libmagic.so is missing" in done.stderr


def test_engines_on_workers_end_with_a_killed_tournament(cluster, tmp_path):
    log = tmp_path / "log"
    arguments = (fake("hang"), "random", *TINY, "--nodes", 1, "--timeout", 600, "--jobs", 1)
    arguments += ("--log", log, "--out", tmp_path / "out", "--scheduler", cluster.address)
    with running(*arguments) as process:
        wait_for_text(process, log, b"> go", 1)
        listing = [
            "ps",
            "-ww",
            "-o",
            "pid=,args=",
            "-p",
            ",".join(map(str, descendants(os.getpid()))),
        ]
        lines = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
        engines = [line.split()[0] for line in lines if line.split()[2:3] == ["-S"]]
        assert engines
    wait_until(lambda: not any(map(is_alive, engines)), seconds=60)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:port", "ftp://127.0.0.1:1"])
def test_a_malformed_address_is_bad_input(address):
    with pytest.raises(BadInput, match="is no address"):
        ClusterPool(address)


def test_a_report_on_variants_is_the_same_on_the_cluster(cluster, tmp_path):
    command = ("analyze", "variant", "catchup:size=3", "--engine", "greedy", "--games", 4)
    command += ("--seed", 1, "--format", "json")
    there = output(*command, "--scheduler", cluster.address, "--out", tmp_path / "there")
    assert there == output(*command, "--jobs", 1, "--out", tmp_path / "here")
