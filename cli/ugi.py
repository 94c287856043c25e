"""`solver ugi`"""

from __future__ import annotations

import sys
from collections.abc import Iterator

import click

from solver.games.registry import GameSpec
from solver.ugi.server import Server

from . import options

_LONGEST_LINE = 1 << 16


@click.command()
@options.engine_option
@options.game_option
@options.seed_option
def command(engine: str, game: GameSpec, seed: int | None) -> None:
    """Serve an engine over the Universal Game Interface, on stdin and stdout."""
    Server(engine, game, seed, lambda line: print(line, flush=True)).serve(_commands())


def _commands() -> Iterator[str]:
    while line := sys.stdin.buffer.readline(_LONGEST_LINE):
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(_LONGEST_LINE)  # No valid command is this long.
        yield line.decode("utf-8-sig", errors="replace")
