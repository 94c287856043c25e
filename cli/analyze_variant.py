"""`solver analyze variant`"""

from __future__ import annotations

import json
import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, TextIO

import click

from solver.analysis.variant import data
from solver.analysis.variant.page import as_html
from solver.analysis.variant.plan import (
    DEFAULT_GAMES,
    GAME_COUNT,
    OPTIONAL_PARTS,
    SECOND_BUDGET,
    SELF_PLAY,
)
from solver.analysis.variant.report import Report
from solver.analysis.variant.run import ReportObserver, Request, Runner
from solver.analysis.variant.store import read_plan
from solver.analysis.variant.text import as_text
from solver.core.errors import BadInput
from solver.core.game import Game
from solver.core.kinds import SEED
from solver.games.registry import GAMES, GameSpec
from solver.io.csv_tables import CsvWriter
from solver.io.run_folder import make_folder
from solver.io.terminal import printable
from solver.io.writing import check_output
from solver.parallel.pool import JOB_COUNT
from solver.tournament.openings import read_openings

from . import options
from .options import Read
from .output import results_to, wants_colour
from .tournament_progress import Progress

_PLAYED_PARTS = (SELF_PLAY, SECOND_BUDGET, *OPTIONAL_PARTS)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_DEFAULT_NODES = " and ".join(f"{g.traits.nodes} in {g.name.title()}" for g in GAMES.values())


@click.command()
@click.argument("specs", nargs=-1, metavar="SPEC...", shell_complete=options.complete_game)
@click.option(
    "--games",
    type=Read("n", GAME_COUNT.read),
    help="Self-play games for each variant. A second budget and the openings get as many, and each "
    f"step of the ladder half as many. Default: {DEFAULT_GAMES}.",
)
@options.nodes_option(f"Nodes per turn. Default: {_DEFAULT_NODES}.")
@click.option(
    "--engine",
    metavar="SPEC",
    shell_complete=options.complete_engine,
    help="The engine that plays itself and tops the ladder. Default: auto.",
)
@click.option(
    "--openings",
    metavar="FILE|balanced|random:N|none",
    type=options.INPUT_FILE,
    help="Start the games from these lines, from level ones, or from N random turns. "
    "Default in Catchup: lines that good players choose.",
)
@click.option(
    "--skip",
    type=click.Choice(OPTIONAL_PARTS, case_sensitive=False),
    multiple=True,
    help="Leave out this part, to save time. Repeatable.",
)
@click.option("--seed", type=Read("n", SEED.read), help="Makes the report repeatable.")
@click.option(
    "--jobs", type=Read("n", JOB_COUNT.read), help="Games at once. Default: fill the usable cores."
)
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option("--out", type=_FOLDER, help="Where the games go. Default: results/variant-DATE-TIME.")
@click.option("--resume", type=_FOLDER, help="Finish, extend or show the report in this folder.")
@click.option("--force", is_flag=True, help="Resume although the engine has changed.")
@options.format_option("text", "json", "csv", "html")
@click.option(
    "--table",
    type=click.Choice(data.TABLES, case_sensitive=False),
    help="The table that CSV gives. Default: summary.",
)
@options.output_option
def command(
    out: Path | None, resume: Path | None, form: str, output: Path | None, **flags: Any
) -> None:
    """Say what kind of game each variant is, side by side: its balance, draws, length, lead
    changes and openings, its luck and chaos, and how far skill goes in it.

    \b
    solver analyze variant catchup catchup:rules=classic
    solver analyze variant complexity complexity:headon=neither -o report.html
    """
    if resume and out:
        raise BadInput("--resume goes on in its own folder; leave out --out")
    if flags["force"] and not resume:
        raise BadInput("--force goes only with --resume")
    if flags["table"] and form != "csv":
        raise BadInput("--table goes only with --format csv")
    request = _request_from_flags(flags, resume)
    plan = request.resumed_plan(resume) if resume else request.new_plan()
    if out and output and output.parent == out:
        make_folder(out)
    with results_to(output) as stream:
        with closing(_Progress()) as progress:
            runner = Runner(progress, flags["jobs"], flags["scheduler"], flags["force"])
            try:
                folder = runner.resume(plan, resume) if resume else runner.start(plan, out)
            except KeyboardInterrupt:
                if progress.folder:
                    again = f"solver analyze variant --resume {shlex.quote(str(progress.folder))}"
                    progress.warn(f"interrupted; go on with: {again}")
                raise
        if output:
            check_output(output)  # The run may have put one of its own files there.
        _write_report(Report.read(plan, folder), stream, form, flags["table"] or "summary")
    print(f"Games: {printable(str(folder))}", file=sys.stderr)


def _request_from_flags(flags: dict[str, Any], resume: Path | None) -> Request:
    texts = flags["specs"]
    if resume and not texts:
        texts = [variant.game.spec for variant in read_plan(resume).variants]
    if not texts:
        raise BadInput("name the variants, like: catchup catchup:rules=classic")
    openings, variants = read_openings(flags["openings"], list(map(GameSpec.read, texts)))
    given = {key: flags[key] for key in ("engine", "nodes", "games", "seed", "skip")}
    return Request(variants, openings=None if flags["openings"] is None else openings, **given)


def _write_report(report: Report, stream: TextIO, form: str, table: str) -> None:
    if form == "csv":
        writer = CsvWriter(stream)
        writer.write_header(data.COLUMNS[table])
        writer.write(data.as_table(report, table))
    elif form == "json":
        print(json.dumps(data.as_json(report)), file=stream)
    else:
        text = as_html(report) if form == "html" else as_text(report, wants_colour(stream))
        print(text, file=stream)


class _Progress(Progress, ReportObserver):
    """One bar for all the report's tournaments, or without a terminal a line for each part."""

    folder: Path | None = None
    _part = ""

    def begin_report(self, folder: Path, done: int, total: int) -> None:
        self.folder = folder
        super().begin(folder, done, total)

    def begin(self, folder: Path, done: int, total: int | None) -> None:
        pass

    def begin_part(self, game: Game, part: str) -> None:
        described = f"{game.spec}, {part}"
        if self._bar is not None:
            self._bar.set_description(described)
        elif described != self._part:
            print(f"Playing {described}" if part in _PLAYED_PARTS else described, file=sys.stderr)
        self._part = described
