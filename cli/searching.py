"""Runs searches off the main thread, which stays free for Ctrl-C and the progress bar."""

from __future__ import annotations

import math
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from solver.analysis.running import search_on_thread
from solver.core.engine import Analysis, Control, Limit

_QUIET_SECONDS = 0.5  # A quick search shows no bar.


def interruptible_search(search: Callable[[Control], Analysis]) -> Analysis:
    """For a search that is of no use once it is cut short. It shows no progress."""
    analysis, interrupted = watched_search(search, None)
    if interrupted:
        raise KeyboardInterrupt
    return analysis


def watched_search(
    search: Callable[[Control], Analysis], limit: Limit | None
) -> tuple[Analysis, bool]:
    """The analysis, and whether Ctrl-C cut it short. A bar shows the progress towards `limit`."""
    control = Control()
    with _stopping_on_interrupt(control), _progress(control, limit) as refresh:
        analysis = search_on_thread(search, control, refresh)
    return analysis, control.stopped


@contextmanager
def _stopping_on_interrupt(control: Control) -> Iterator[None]:
    """The first Ctrl-C stops the search, and a second one the program."""

    def stop(*_: object) -> None:
        if control.stopped:
            raise KeyboardInterrupt
        control.stop()

    previous = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def _progress(control: Control, limit: Limit | None) -> Iterator[Callable[[], None]]:
    if limit is None or not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    seconds, nodes = limit.time or math.inf, limit.nodes or math.inf
    bounded = min(seconds, nodes) < math.inf
    layout = "{percentage:3.0f}%|{bar:20}| " * bounded + "{elapsed} {desc}"
    started = time.perf_counter()
    with tqdm(total=1, bar_format=layout, leave=False, delay=_QUIET_SECONDS, miniters=0) as bar:

        def refresh() -> None:
            done = max((time.perf_counter() - started) / seconds, control.nodes / nodes)
            bar.set_description_str(_describe(control), refresh=False)
            bar.update(min(done, 1) - bar.n)

        yield refresh


def _describe(control: Control) -> str:
    parts = [f"{control.nodes:,} nodes"]
    if snapshot := control.snapshot:
        parts += snapshot.line[:1]
        if snapshot.score is not None:
            parts.append(f"White {snapshot.score:.0%}")
        if snapshot.depth is not None:
            parts.append(f"depth {snapshot.depth}")
        parts += filter(None, [snapshot.activity])
    return " | ".join(parts)
