"""Where results and warnings go."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from solver.core.specs import files_in_spec
from solver.io.terminal import printable
from solver.io.writing import output_file

_ENGINE_PARAMETERS = ("engine", "engines")
_OUTPUT_PARAMETERS = ("output", "picture", "log")
_QUOTE_OR_SETTING = re.compile(r"""(?<!\w)(['"]).*?\1(?!\w)|`([a-z][a-z_]*)`""")


def with_flags(message: str) -> str:
    """A library message with each setting, like `sprt_model`, as its flag. Quotes stay as typed."""
    return _QUOTE_OR_SETTING.sub(
        lambda found: f"--{found[2].replace('_', '-')}" if found[2] else found[0], message
    )


@contextmanager
def results_to(path: Path | None, *more_inputs: str, is_export: bool = False) -> Iterator[TextIO]:
    """Stdout, or a file that is written whole or not at all.

    It may be none of the files that the command's arguments name, nor of `more_inputs`.
    """
    if path is None or str(path) in ("-", "/dev/stdout"):
        yield sys.stdout
        return
    with output_file(path, [*command_inputs(), *more_inputs], is_export) as stream:
        yield stream


def command_inputs() -> Iterator[Path | str]:
    """The files that the running command may read: its own arguments, and its engines' files."""
    if (context := click.get_current_context(silent=True)) is None:
        return
    for parameter in context.command.params:
        given = context.params.get(parameter.name or "")
        for value in given if isinstance(given, tuple) else filter(None, [given]):
            if parameter.name in _ENGINE_PARAMETERS:
                yield from files_in_spec(value)
            elif parameter.name not in _OUTPUT_PARAMETERS and (
                isinstance(parameter.type, click.Path) or parameter.name == "openings"
            ):
                yield value


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def warn(message: str) -> None:
    print(f"warning: {printable(with_flags(message))}", file=sys.stderr)
