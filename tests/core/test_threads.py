import threading

import pytest

from solver.core.errors import Failure
from solver.core.threads import run_workers


def test_every_worker_runs_at_once():
    meeting, seen = threading.Barrier(4, timeout=30), []
    run_workers(4, lambda index: seen.append((index, meeting.wait())), meeting.abort)
    assert sorted(index for index, _ in seen) == [0, 1, 2, 3]


@pytest.mark.parametrize("failing", [0, 2])
def test_an_error_in_any_worker_stops_the_others_and_is_raised(failing):
    stopped, heard = threading.Event(), []

    def work(index):
        if index == failing:
            raise MemoryError
        heard.append(stopped.wait(30))

    with pytest.raises(MemoryError):
        run_workers(3, work, stopped.set)
    assert heard == [True, True]


def test_no_worker_begins_if_a_thread_cannot_start(monkeypatch):
    started, worked, start = [], [], threading.Thread.start

    def start_two(thread):
        if len(started) == 2:
            raise RuntimeError("can't start new thread")
        started.append(thread)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_two)
    with pytest.raises(Failure, match="cannot start 5 threads"):
        run_workers(5, worked.append, lambda: None)
    assert not worked
    assert not any(thread.is_alive() for thread in started)
