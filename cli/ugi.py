"""`solver ugi`"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import click

from solver.games.registry import GameSpec
from solver.ugi.server import Server

from . import options
from .output import with_flags

_LONGEST_LINE = 1 << 20


@click.command()
@options.engine_option
@options.game_option
@options.seed_option
def command(engine: str, game: GameSpec, seed: int | None) -> None:
    """Serve an engine over the Universal Game Interface, on stdin and stdout."""
    Server(engine, game, seed, _send_line).serve(_stdin_lines())


def _send_line(line: str) -> None:
    print(with_flags(line), flush=True)


def _stdin_lines() -> Iterator[str]:
    # Not sys.stdin, whose lock Python needs at exit, while a thread may still be waiting here.
    with suppress(OSError), open(0, "rb", closefd=False) as stdin:
        while line := stdin.readline(_LONGEST_LINE):
            rest = line
            while len(rest) == _LONGEST_LINE and not rest.endswith(b"\n"):
                rest = stdin.readline(_LONGEST_LINE)  # No valid command is this long.
            yield line.decode("utf-8-sig", errors="replace")
