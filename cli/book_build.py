"""`solver book build`"""

from __future__ import annotations

import shlex
import sys
from contextlib import closing
from pathlib import Path

import click
from tqdm import tqdm

from solver.book.build import BOOK, FILE, NODES, POSITIONS, Plan, catchup, grow, read_plan
from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.io.terminal import counted
from solver.parallel.pool import open_pool

from . import options
from .output import warn

_DEFAULTS = Plan("")


@click.command()
@options.game_option
@click.option(
    "--positions",
    type=options.Read("n", POSITIONS.read),
    help=f"Stop when the book has this many. Default: {_DEFAULTS.positions:,}.",
)
@click.option(
    "--nodes",
    type=options.Read("n", NODES.read),
    help=f"For the search of each position. Default: {_DEFAULTS.nodes:,}.",
)
@options.long_job_options("book")
def command(
    game: GameSpec,
    positions: int | None,
    nodes: int | None,
    out: Path | None,
    resume: Path | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Grow an opening book for Catchup, where a change of value would matter most.

    \b
    solver book build --game catchup:size=6 --out book-6 --positions 200
    solver book build --resume book-6 --positions 500
    solver analyze position --game catchup:size=6 --engine auto:book=book-6/book.csv
    """
    if resume and (out or game != GameSpec()):
        raise BadInput("--resume goes on with the stored game, in its own folder")
    plan = read_plan(resume) if resume else Plan(catchup(game.create()).spec)
    plan.positions, plan.nodes = positions or plan.positions, nodes or plan.nodes
    with (
        closing(open_pool(jobs, scheduler, warn)) as pool,
        BOOK.resume(resume) if resume else BOOK.create(out) as folder,
        closing(grow(folder, plan, pool)) as stages,
    ):
        book, quiet = next(stages), not sys.stderr.isatty()
        start = len(book.pages)
        try:
            with tqdm(
                None, "positions", plan.positions, False, initial=start, disable=quiet
            ) as bar:
                for _ in stages:
                    bar.update(len(book.pages) - bar.n)
        except KeyboardInterrupt:
            warn(f"interrupted; go on with: solver book build --resume {shlex.quote(str(folder))}")
            raise
    print(f"{folder / FILE} has {counted(len(book.pages), 'position')}.")
