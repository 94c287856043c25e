"""`solver tournament`"""

from __future__ import annotations

import os
import shlex
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from solver.analysis.running import seed_or_drawn
from solver.core.clock import Clock
from solver.core.errors import BadInput, located
from solver.core.options import Duration
from solver.games.registry import GameSpec, game_of_engines
from solver.io.run_folder import make_folder
from solver.io.writing import check_output
from solver.parallel.pool import JOB_COUNT
from solver.stats.sprt import MODELS, Sprt, read_bounds
from solver.tournament import checks, report, store
from solver.tournament.openings import read_openings
from solver.tournament.run import Outcome, pool_for, resume_tournament, run_tournament
from solver.tournament.settings import (
    DEFAULT_ENGINES,
    DEFAULT_GAMES,
    DEFAULT_TIMEOUT,
    GAME_COUNT,
    Settings,
    TimeControl,
    name_entrants,
)

from . import options
from .options import Read
from .output import command_inputs, wants_colour, warn
from .tournament_progress import Progress

_FLAGS_ALLOWED_ON_RESUME = ("resume", "games", "jobs", "log", "force", "scheduler")
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("engines", nargs=-1, metavar="[ENGINE]...", shell_complete=options.complete_engine)
@click.option(
    "--games",
    type=Read("n", GAME_COUNT.read),
    help=f"Games per pairing, in pairs with colours swapped. Default: {DEFAULT_GAMES}.",
)
@options.time_option("Time per turn. Default: 0.1 s.")
@options.nodes_option("Nodes per turn. With --seed, the games are the same on every run.")
@click.option("--clock", type=Read("base+inc", Clock.read), help="Time per game, like 10+0.1.")
@click.option(
    "--game",
    "variants",
    type=Read("spec", GameSpec.read),
    multiple=True,
    help="The game and its rules. Repeat it to compare variants. "
    "Default: what the engines or the openings show, or catchup.",
    shell_complete=options.complete_game,
)
@click.option(
    "--openings",
    metavar="FILE|balanced|random:N|none",
    type=options.INPUT_FILE,
    help="A file with a move list or a position on each line, turns that a search finds level, or "
    "N random turns. Default in Catchup: balanced, or in self-play lines that good players choose.",
)
@click.option("--gauntlet", is_flag=True, help="The first engine against each other one.")
@click.option(
    "--sprt",
    type=Read("elo0,elo1", read_bounds),
    help="Two engines: play until the first is shown to lead by ELO1 or only by ELO0.",
)
@click.option(
    "--sprt-model",
    type=click.Choice(MODELS, case_sensitive=False),
    help="The kind of Elo in --sprt. Default: normalized.",
)
@click.option("--alpha", type=float, help="The SPRT's chance of a false pass. Default: 0.05.")
@click.option("--beta", type=float, help="The SPRT's chance of a false fail. Default: 0.05.")
@click.option(
    "--margin",
    type=Read("time", Duration(allow_zero=True).read),
    help="The overrun that loses a game. Default: 1 s per turn, 0.05 s on a clock.",
)
@click.option(
    "--timeout",
    type=Read("time", Duration().read),
    default=DEFAULT_TIMEOUT,
    help="The silence that loses an outside engine a game under --nodes. Default: 60 s.",
)
@options.seed_option
@click.option(
    "--jobs", type=Read("n", JOB_COUNT.read), help="Games at once. Default: fill the usable cores."
)
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option(
    "--log",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Append every line to and from outside engines to this file.",
)
@click.option("--out", type=_FOLDER, help="Default: results/tournament-DATE-TIME.")
@click.option("--resume", type=_FOLDER, help="Go on with the tournament in this folder.")
@click.option("--force", is_flag=True, help="Resume although an engine has changed.")
def command(
    resume: Path | None,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    log: Path | None,
    force: bool,
    **flags: Any,
) -> None:
    """Play engines against each other, and rate them.

    Each ENGINE is a spec from `solver list`, like mcts:nodes=5000,name=small or ugi:cmd=./engine.
    One engine plays itself, which measures a game's balance. With none, auto, greedy and random
    play.
    """
    log = log and log.absolute()
    if resume is None:
        if force:
            raise BadInput("--force goes only with --resume")
        settings = _new_settings(flags)
    else:
        _refuse_new_settings()
        manifest = store.read_manifest(resume)
        settings = replace(manifest.settings, games=flags["games"] or manifest.settings.games)
        resume = _enter_start_directory(manifest.directory, resume)
    if log:
        _check_log_is_writable(log)
    pool = pool_for(settings, jobs, scheduler, warn)
    with closing(pool), closing(Progress()) as progress:
        if resume is None:
            outcome = run_tournament(settings, pool, out, log, progress)
        else:
            outcome = resume_tournament(resume, settings, pool, force, log, progress)
    _print_outcome(outcome)


def _new_settings(flags: dict[str, Any]) -> Settings:
    given = {"model": flags["sprt_model"], "alpha": flags["alpha"], "beta": flags["beta"]}
    details = {key: value for key, value in given.items() if value is not None}
    if details and not flags["sprt"]:
        raise BadInput("--sprt-model, --alpha and --beta go only with --sprt")
    sprt = Sprt(*flags["sprt"], **details) if flags["sprt"] else None
    specs = flags["variants"] or [GameSpec(game_of_engines(flags["engines"]))]
    openings, variants = read_openings(flags["openings"], specs)
    return Settings(
        name_entrants(flags["engines"] or DEFAULT_ENGINES, variants[0]),
        variants,
        seed_or_drawn(flags["seed"]),
        flags["games"] or (None if sprt else DEFAULT_GAMES),
        TimeControl(*(flags[key] for key in ("time", "nodes", "clock", "margin", "timeout"))),
        openings,
        flags["gauntlet"],
        sprt,
    )


def _refuse_new_settings() -> None:
    context = click.get_current_context()
    for parameter in context.command.params:
        name = parameter.name or ""
        is_given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        # Click 8.2 also counts an empty list of arguments as given.
        if is_given and context.params[name] != () and name not in _FLAGS_ALLOWED_ON_RESUME:
            what = "the engines" if isinstance(parameter, click.Argument) else parameter.opts[0]
            raise BadInput(f"--resume goes on with the stored settings; leave out {what}")


def _enter_start_directory(directory: str, folder: Path) -> Path:
    """Moves to where the engines' relative paths hold, and returns `folder` as seen from there."""
    absolute = folder.absolute()
    with suppress(OSError):
        if not os.path.samefile(directory, "."):
            os.chdir(directory)
            return absolute
    return folder


def _check_log_is_writable(path: Path) -> None:
    if path.name in (store.GAMES_FILE, store.SETTINGS_FILE, store.STANDINGS_FILE):
        raise BadInput(f"--log: {path.name} is the name of a tournament's own file")
    with located("--log"):
        check_output(path, command_inputs())
    make_folder(path.parent)
    try:
        path.open("ab").close()
    except OSError as error:
        raise BadInput(f"--log: cannot write {path}: {error.strerror}") from None


def _print_outcome(outcome: Outcome) -> None:
    for warning in checks.warnings_after(outcome.tallies):
        warn(warning)
    folder = outcome.folder
    hint = "run: solver export --table pairings"
    print(report.as_text(outcome.tallies, outcome.test, wants_colour(sys.stdout), hint))
    print(f"Games:     {folder / store.GAMES_FILE}\nStandings: {folder / store.STANDINGS_FILE}")
    if outcome.interrupted:
        sys.stdout.flush()
        warn(f"interrupted; go on with: solver tournament --resume {shlex.quote(str(folder))}")
        raise KeyboardInterrupt
