"""Ctrl-Z, or a machine's sleep, costs nobody a game."""

import os
import signal
import time
from itertools import product

import pytest

from solver.core import stopwatch
from tests.tournament.helpers import descendants, fake, games, python, running, wait_for_text


def test_a_stopwatch_skips_long_gaps_and_counts_short_ones(monkeypatch):
    times = iter([100.0, 100.05, 100.15, 3700.0, 3700.05])
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: next(times))
    watch = stopwatch.Stopwatch()
    assert [watch.read() for _ in range(4)] == pytest.approx([0.05, 0.15, 0.17, 0.22])


@pytest.mark.parametrize(
    ("engine", "everything"),
    [("mcts", False), *product([fake("held"), python("held")], [False, True])],
    ids=["ours", "ugi ctrl-z", "ugi sleep", "python ctrl-z", "python sleep"],
)
def test_a_pause_in_the_middle_of_a_move(tmp_path, engine, everything):
    """Ctrl-Z stops the process group, which outside engines have left. Sleep stops them too.

    Those engines hold their first move until the pause is over, and then need no time at all.
    """
    game = "complexity:turns=5" if engine == "mcts" else "catchup:size=2"
    out, gate = tmp_path / "out", tmp_path / "gate"
    arguments = (engine, "random", "--game", game, "--time", 0.3, "--margin", 1.7, "--games", 2)
    arguments += ("--openings", "random:4", "--seed", 1, "--jobs", 1, "--out", out)
    with running(*arguments, env=os.environ | {"GATE": str(gate)}) as process:
        if engine == "mcts":
            wait_for_text(process, out / "games.csv", b"\n", 2)
        else:
            wait_for_text(process, gate, b"held", 1)
        outside = descendants(process.pid) if everything else []
        # The system would discard SIGTSTP, since no shell controls this session.
        for number, seconds in ((signal.SIGSTOP, 2.1), (signal.SIGCONT, 0)):
            os.killpg(process.pid, number)
            for pid in outside:
                os.kill(pid, number)
            time.sleep(seconds)
            gate.write_text("open")
        assert process.wait(120) == 0
    assert [row["reason"] for row in games(out)] == ["rules", "rules"]
