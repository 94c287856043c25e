"""A stream for warnings and progress, whose reader may go away without ending the work."""

from __future__ import annotations

import io
import os
from contextlib import suppress
from typing import Any


class _LossyFile(io.FileIO):
    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def lossy_stream(handle: int, encoding: str | None = None) -> io.TextIOWrapper:
    """Writes each line at once, and drops what cannot be written."""
    try:
        os.fstat(handle)
    except OSError:  # Left closed, its number would go to the next file opened, with our text.
        os.dup2(os.open(os.devnull, os.O_WRONLY), handle)
        os.set_inheritable(handle, True)
    file = _LossyFile(handle, "w", closefd=False)
    return io.TextIOWrapper(file, encoding, errors="backslashreplace", line_buffering=True)
