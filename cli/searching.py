"""Watches a search from the main thread: Ctrl-C and the progress bar."""

from __future__ import annotations

import math
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from solver.analysis.running import RunningAnalysis
from solver.core.engine import Analysis, Focus
from solver.core.game import Position

_QUIET_SECONDS = 0.5  # A quick search shows no bar.
_REFRESH_SECONDS = 0.1


def watched_search(running: RunningAnalysis, position: Position, focus: Focus) -> Analysis:
    """Searches with a progress bar. Ctrl-C cuts it short, and then `running.stopped` says so."""
    shows_progress = sys.stderr.isatty()
    with _stopping_on_interrupt(running):
        running.start(position, focus=focus, live=shows_progress)
        if shows_progress:
            _show_progress(running)
        return running.result()


@contextmanager
def _stopping_on_interrupt(running: RunningAnalysis) -> Iterator[None]:
    """The first Ctrl-C stops the search, and a second one the program."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        running.stop()

    previous = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _show_progress(running: RunningAnalysis) -> None:
    from tqdm import tqdm

    seconds, nodes = running.limit.time or math.inf, running.limit.nodes or math.inf
    bounded = min(seconds, nodes) < math.inf
    layout = "{percentage:3.0f}%|{bar:20}| " * bounded + "{elapsed} {desc}"
    started = time.perf_counter()
    with tqdm(total=1, bar_format=layout, leave=False, delay=_QUIET_SECONDS, miniters=0) as bar:
        while not running.wait(_REFRESH_SECONDS):
            done = max((time.perf_counter() - started) / seconds, running.nodes / nodes)
            bar.set_description_str(_progress_text(running), refresh=False)
            bar.update(min(done, 1) - bar.n)


def _progress_text(running: RunningAnalysis) -> str:
    parts = [f"{running.nodes:,} nodes"]
    if analysis := running.latest:
        parts += filter(None, [analysis.likeliest_turn])
        if analysis.score is not None:
            parts.append(f"White {analysis.score:.0%}")
        if analysis.depth is not None:
            parts.append(f"depth {analysis.depth}")
        parts += filter(None, [analysis.activity])
    return " | ".join(parts)
