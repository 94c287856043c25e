"""A child that speaks in lines. Whatever it does, it cannot block us, fill memory or outlive us."""

from __future__ import annotations

import os
import select
from collections import deque
from collections.abc import Callable, Sequence
from subprocess import PIPE
from typing import IO, cast

from solver.parallel.child_process import ChildProcess

Log = Callable[[str, Sequence[str]], None]
"""Takes a direction (`>` to the child, `<` from it, `!` from its stderr) and lines."""

_CHUNK = 1 << 16
_MAX_LINE = 1 << 16  # The rest of a longer line is dropped.
_KEPT_STDERR = 2000


class _LineSplitter:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[str]:
        """The lines that `data` completes. No data is the end of the stream."""
        data = data.replace(b"\r", b"\n") or b"\n"
        whole, _, rest = (self._unfinished + data).rpartition(b"\n")
        self._unfinished = rest[:_MAX_LINE]
        lines = whole.decode(errors="replace").replace("\ufeff", "").split("\n")
        return list(filter(None, map(str.strip, lines)))


class LineProcess:
    def __init__(self, command: Sequence[str], folder: str | None, log: Log | None) -> None:
        """Starts the program, or raises OSError."""
        self._child = child = ChildProcess(
            command, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=PIPE
        )
        self._pipes = cast(list[IO[bytes]], [child.stdin, child.stdout, child.stderr])
        self._stdin, self._stdout, stderr = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._stdin, False)
        self._open = {self._stdout: _LineSplitter(), stderr: _LineSplitter()}
        self._unsent = b""
        self._stderr_tail = b""
        self._log = log
        self.lines: deque[str] = deque()
        """What it has printed. Empty this before the next `exchange`, to keep memory bounded."""

    @property
    def ended(self) -> bool:
        """Whether nothing more can arrive."""
        return self._stdout not in self._open

    def send(self, *lines: str) -> None:
        """Queue lines for the next `exchange`."""
        if self._log:
            self._log(">", lines)
        self._unsent += "".join(f"{line}\n" for line in lines).encode(errors="replace")

    def exchange(self, seconds: float) -> None:
        """Write and read what can be, waiting at most `seconds`."""
        self._write()
        poll = select.poll()
        for pipe in self._open:
            poll.register(pipe, select.POLLIN)
        if self._unsent:
            poll.register(self._stdin, select.POLLOUT)
        ready = [pipe for pipe, _ in poll.poll(max(seconds, 0) * 1000) if pipe in self._open]
        for pipe in ready:
            self._read(pipe)
        if not ready and self._child.poll() is not None:
            self._child.kill_group()  # A child of its own may be holding the pipes open.

    def _write(self) -> None:
        try:
            if self._unsent:
                self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""

    def _read(self, pipe: int) -> None:
        data = os.read(pipe, _CHUNK)
        splitter = self._open[pipe] if data else self._open.pop(pipe)
        if pipe == self._stdout:
            lines = splitter.feed(data)
            self.lines.extend(lines)
            if self._log:
                self._log("<", lines)
        else:
            self._stderr_tail = (self._stderr_tail + data)[-_KEPT_STDERR:]
            if self._log:
                self._log("!", splitter.feed(data))

    @property
    def stderr_tail(self) -> str:
        return self._stderr_tail.decode(errors="replace").strip()

    def end(self, grace: float) -> int:
        """Give it `grace` seconds to exit, then kill it and its children. Returns its status."""
        self._write()
        self._pipes[0].close()
        self._unsent = b""
        status = self._child.end(grace)
        try:
            self.exchange(0)  # Its last words.
        finally:
            for pipe in self._pipes:
                pipe.close()
        return status
