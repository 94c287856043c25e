"""The `solver` command: finds the subcommand, and turns errors into exit codes."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from solver import __version__
from solver.core.errors import BadInput, Failure, unknown
from solver.io.terminal import printable

from .streams import ReaderGone, prepare_streams

FAILURE, BAD_INPUT, INTERRUPTED = 1, 2, 130


class LazyGroup(click.Group):
    """Imports a subcommand's module only to run it, which keeps `--help` quick."""

    def __init__(self, *args: Any, modules: dict[str, tuple[str, str]], **kwargs: Any) -> None:
        """`modules` gives each subcommand the module that has its `command`, and a summary."""
        super().__init__(*args, **kwargs)
        self._modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self._modules]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            if cmd_name in self.commands or ctx.resilient_parsing:
                return self.commands.get(cmd_name)
            raise unknown("command", cmd_name, self.list_commands(ctx))
        command: click.Command = import_module(
            f".{self._modules[cmd_name][0]}", __package__
        ).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(name, command.get_short_help_str(80)) for name, command in self.commands.items()]
        rows += [(name, summary) for name, (_, summary) in self._modules.items()]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


@click.group(
    cls=LazyGroup,
    modules={
        "board": ("board", "Open the analysis board in a browser."),
        "play": ("play", "Play against an engine, or against each other."),
        "puzzles": ("puzzles", "Find proven Catchup puzzles, in your games or in new ones."),
        "tournament": ("tournament", "Play engines against each other, and rate them."),
        "export": ("export", "Write a tournament's games or tables as CSV, JSON or PGN."),
        "prove": ("prove", "Prove who wins a Catchup position, on many cores or machines."),
        "verify": ("verify", "Check such a proof independently."),
        "ugi": ("ugi", "Serve an engine over the Universal Game Interface."),
        "train": ("train", "Train either game's model by self-play."),
        "bench": ("bench", "Measure speed and memory on this machine."),
        "list": ("listing", "Show the games, the engines and their options."),
    },
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="solver", message="%(prog)s %(version)s")
def solver() -> None:
    """Engines and analysis for the board games Catchup and Complexity."""


@solver.group(
    cls=LazyGroup,
    modules={
        "position": ("analyze_position", "Find the best moves in a position."),
        "game": ("analyze_game", "Review a game: where it turned, why, and what was better."),
        "variant": ("analyze_variant", "Say what kind of game each variant of the rules is."),
    },
)
def analyze() -> None:
    """Analyse a position, a game, or a variant of the rules."""


@solver.group(
    cls=LazyGroup,
    modules={
        "show": ("book_show", "Show the book's turns in a position, beside your own games."),
        "build": ("book_build", "Grow an opening book by deep searches."),
    },
)
def book() -> None:
    """Look into Catchup's opening book, or build one."""


def main() -> NoReturn:
    prepare_streams()
    try:
        code = _run()
        sys.stdout.flush()
    except ReaderGone:
        code = 0
    except (BadInput, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        code = _print_error(printable(" ".join(str(message).split())), BAD_INPUT)
    except Failure as error:
        code = _print_error("\n".join(map(printable, str(error).splitlines())), FAILURE)
    except MemoryError:
        code = _print_error("out of memory; lower the engine's memory= or the threads", FAILURE)
    except OSError as error:
        code = _print_error(printable(str(error)), FAILURE)
    except KeyboardInterrupt:
        code = INTERRUPTED
    with suppress(OSError):  # What was printed before an error may find no reader either.
        sys.stdout.flush()
    sys.exit(code)


def _run() -> int:
    """Runs the command for its exit code. Click's `main` would swallow closed pipes and Ctrl-C."""
    if "_SOLVER_COMPLETE" in os.environ:
        solver.main(prog_name="solver")
    try:
        with solver.make_context("solver", sys.argv[1:]) as context:
            solver.invoke(context)
    except click.exceptions.NoArgsIsHelpError as request:
        click.echo(request.format_message())
    except click.exceptions.Exit as request:
        return request.exit_code
    return 0


def _print_error(message: str, code: int) -> int:
    from .output import with_flags

    click.echo(f"error: {with_flags(message)}", err=True)
    return code


if __name__ == "__main__":
    main()
