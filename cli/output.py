"""Where results and warnings go."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from solver.core.errors import BadInput
from solver.io.terminal import printable
from solver.io.writing import replacing

_QUOTE_OR_SETTING = re.compile(r"""(?<!\w)(['"]).*?\1(?!\w)|`([a-z][a-z_]*)`""")


def with_flags(message: str) -> str:
    """A library message with each setting, like `sprt_model`, as its flag. Quotes stay as typed."""
    return _QUOTE_OR_SETTING.sub(
        lambda found: f"--{found[2].replace('_', '-')}" if found[2] else found[0], message
    )


@contextmanager
def results_to(path: Path | None, source: str | None = None) -> Iterator[TextIO]:
    """Stdout, or a file that is written whole or not at all. It may not be the input, `source`."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    if source not in (None, "-") and path.is_file() and path.samefile(str(source)):
        raise BadInput(f"{path} is the input; write the results to another file")
    with replacing(path) as stream:
        yield stream


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def warn(message: str) -> None:
    print(f"warning: {printable(with_flags(message))}", file=sys.stderr)
