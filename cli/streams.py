"""Makes the three standard streams safe to use, whatever state the shell left them in."""

from __future__ import annotations

import errno
import io
import os
import sys
from typing import Any

from solver.io.streams import lossy_stream


class ReaderGone(BrokenPipeError):
    """Nobody reads stdout any more, as after `| head`. That is no failure."""


def prepare_streams() -> None:
    # A closed descriptor would go to the next file that is opened, and stray output into that.
    # Read-only, stdout still refuses what is written to it.
    for descriptor in (0, 1):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)
    if sys.stdin is None:
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
    if sys.stdout is sys.__stdout__:
        old: Any = sys.stdout  # None if it was closed.
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(_Stdout(1, "w", closefd=False)),
            old and old.encoding,
            "backslashreplace",
            line_buffering=not old or old.line_buffering or old.write_through,
        )
    if sys.stderr is sys.__stderr__:
        sys.stderr = lossy_stream(2, getattr(sys.stderr, "encoding", None))


class _Stdout(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            with open(os.devnull, "wb") as nowhere:  # Or Python's last flush would fail again.
                os.dup2(nowhere.fileno(), self.fileno())
            if isinstance(error, BrokenPipeError):
                raise ReaderGone from None
            cause = "it is closed" if error.errno == errno.EBADF else error.strerror
            raise OSError(f"cannot write to stdout: {cause}") from None
