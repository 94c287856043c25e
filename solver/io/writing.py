"""Writing files whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from solver.core.errors import BadInput


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A stream whose text replaces `path` only if the block ends without an exception."""
    if path.exists() and not path.is_file():  # A device or a pipe cannot be swapped.
        with _create(path, path) as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{os.getpid()}-{target.name[:100]}.part")
    stream = _create(draft, path)
    try:
        with stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _create(path: Path, shown: Path) -> TextIO:
    try:
        return path.open("w", encoding="utf-8", errors="replace", newline="")
    except OSError as error:
        raise BadInput(f"cannot write {shown}: {error.strerror}") from None
