"""Time as the players had it, without the spells of Ctrl-Z or of a machine's sleep.

No system clock leaves out all of those, and no signal tells how long one was. But a process that
looks at the clock many times a second sees each as a gap.
"""

from __future__ import annotations

from threading import Event, Lock, Thread
from time import perf_counter

TICK_SECONDS = 0.02
_MIN_PAUSE = 0.15  # Seconds. A busy machine may keep a thread waiting for nearly as long.


class Stopwatch:
    """Read it every few ticks while it times something, since a longer gap counts as one tick."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._last_read = perf_counter()
        self._elapsed = 0.0

    def read(self) -> float:
        with self._lock:
            now = perf_counter()
            gap, self._last_read = now - self._last_read, now
            self._elapsed += gap if gap < _MIN_PAUSE else TICK_SECONDS
            return self._elapsed


class TickingStopwatch(Stopwatch):
    """Reads itself on a thread until it is closed, so it can time a call that blocks."""

    def __init__(self) -> None:
        super().__init__()
        self._closed = Event()
        Thread(target=self._tick, daemon=True).start()

    def _tick(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            self.read()

    def close(self) -> None:
        self._closed.set()
