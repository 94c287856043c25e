"""Flags and value types that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from solver.core.errors import located
from solver.core.kinds import NODE_COUNT, SEED, THREAD_COUNT
from solver.core.options import Duration
from solver.games.registry import DEFAULT_ENGINE, GAMES, GameSpec
from solver.parallel.pool import JOB_COUNT

F = TypeVar("F", bound=Callable[..., Any])

INPUT_FILE = click.Path(readable=False, allow_dash=True)
"""Only makes a shell complete file names: the readers word the errors."""


class Read(click.ParamType):  # type: ignore[type-arg]  # Generic only in newer click.
    """A flag whose text goes through one of the library's readers."""

    def __init__(self, name: str, read: Callable[[str], Any]) -> None:
        self.name = name
        self._read = read

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value
        with located(max(param.opts, key=len) if param else self.name):
            return self._read(value)


class TakesPosition(click.Command):
    """A command whose arguments may be `-/-`, which is a position and not a flag."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {arg}" if arg[:2] == "-/" else arg for arg in args])


def complete_game(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in GAMES if name.startswith(typed)]


def complete_engine(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    names = {engine.name for game in GAMES.values() for engine in game.engines}
    return sorted(name for name in names if name.startswith(typed))


game_option = click.option(
    "--game",
    type=Read("spec", GameSpec.read),
    default=GameSpec(),
    shell_complete=complete_game,
    help="The game and its rules, like catchup:size=6. Default: what the input shows, or catchup.",
)
engine_option = click.option(
    "--engine",
    metavar="SPEC",
    default=DEFAULT_ENGINE,
    shell_complete=complete_engine,
    show_default=True,
    help="An engine from `solver list`, like mcts:memory=1024.",
)
seed_option = click.option(
    "--seed", type=Read("n", SEED.read), help="Makes runs with --nodes and one thread repeatable."
)
threads_option = click.option(
    "--threads",
    type=Read("n", THREAD_COUNT.read),
    help="Default: all usable cores, but 1 with --nodes.",
)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    is_eager=True,  # --format looks at it.
    help="Write to this file, whole or not at all.",
)


def long_job_options(name: str) -> Callable[[F], F]:
    """`--out`, `--resume`, `--jobs` and `--scheduler`, for a job with a folder of that name."""
    folder = click.Path(file_okay=False, path_type=Path)
    flags = (
        click.option("--out", type=folder, help=f"Default: results/{name}-DATE-TIME."),
        click.option("--resume", type=folder, help=f"Go on with the {name} in this folder."),
        click.option("--jobs", type=Read("n", JOB_COUNT.read), help="Default: all usable cores."),
        click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster."),
    )

    def decorate(command: F) -> F:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


def time_option(help: str, allow_infinite: bool = False) -> Callable[[F], F]:
    reader = Duration(allow_infinite=allow_infinite)
    return click.option("--time", type=Read("time", reader.read), help=help)


def nodes_option(help: str) -> Callable[[F], F]:
    return click.option("--nodes", type=Read("n", NODE_COUNT.read), help=help)


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, passed as `form`. It needs `output_option`."""

    def given_or_implied(context: click.Context, _: click.Parameter, form: str | None) -> str:
        output = context.params.get("output")
        ending = output.suffix.lower()[1:] if isinstance(output, Path) else ""
        ending = "html" if ending == "htm" else ending
        return form or (ending if ending in formats else formats[0])

    return click.option(
        "--format",
        "form",
        type=click.Choice(formats, case_sensitive=False),
        callback=given_or_implied,
        help=f"Default: what the ending of -o names, or {formats[0]}.",
    )
