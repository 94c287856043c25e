"""`solver train`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from solver.analysis.running import seed_or_drawn
from solver.core.errors import BadInput
from solver.core.threads import usable_cores
from solver.games.catchup.model import Shape, read_model, shipped_model
from solver.games.registry import read_game
from solver.parallel.pool import Pool, open_pool
from solver.stats.match import share_estimate
from solver.training.catchup.plan import AFTER_A_START, COUNTS, Plan
from solver.training.complexity.plan import Plan as ComplexityPlan
from solver.training.complexity.plan import holds_complexity_run

from .options import F, Read, long_job_options
from .output import warn

if TYPE_CHECKING:
    from solver.training.catchup.folder import Generation
    from solver.training.folder import TrainingFolder

    _Run = tuple[TrainingFolder[Any, Any], Iterator[str]]
    """A locked folder, and a line for each generation, which is trained as the line is read."""

_FIXED = {"seed": "--seed", "variants": "--game", "start": "--start"}
_FIXED |= {name: f"--{name}" for name in (*Shape._fields, "phases")}


def _count_option(name: str, help: str) -> Callable[[F], F]:
    return click.option("--" + name.replace("_", "-"), type=Read("n", COUNTS[name].read), help=help)


def _defaults(name: str) -> str:
    fresh, started = getattr(Plan, name), AFTER_A_START[name]
    other = getattr(ComplexityPlan(seed=0), name)
    return f"Default: {fresh} for Catchup, or {started} with --start, and {other} for Complexity."


def _catchup_option(name: str, help: str) -> Callable[[F], F]:
    return _count_option(name, f"Catchup only: {help}. Default: {getattr(Plan, name)}.")


@click.command("train")
@long_job_options("training")
@_count_option("generations", f"Stop when the run has this many. Default: {Plan.generations}.")
@_count_option("games", f"Self-play games in a generation. {_defaults('games')}")
@_count_option("nodes", f"Nodes in a full search. {_defaults('nodes')}")
@_catchup_option("gate_games", "games in which a new model must hold its own against the best")
@_catchup_option("rounds", "how often the network passes messages between neighbours")
@_catchup_option("width", "the numbers that it keeps for each cell and group, 32 or 64")
@_catchup_option("context", "the numbers that it keeps for the whole board, 32 or 64")
@_catchup_option("phases", "stretches of the game that each get a network of their own")
@click.option(
    "--start",
    metavar="MODEL",
    help="Go on from this model file, or from `shipped`. Its shape is the default.",
)
@click.option(
    "--game",
    "variants",
    type=Read("spec", read_game),
    multiple=True,
    help="Train only on this variant; repeatable. Default: every size and rule of Catchup.",
)
@_count_option("seed", "By default it is drawn and recorded.")
def command(
    out: Path | None, resume: Path | None, jobs: int | None, scheduler: str | None, **flags: Any
) -> None:
    """Train a model of Catchup or of Complexity by self-play, from nothing or from another model.

    It is Catchup's, unless --game names Complexity. Play with the result as
    auto:model=FOLDER/best.net.
    """
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    for flag in [*(_FIXED[name] for name in given if name in _FIXED), *(["--out"] if out else [])]:
        if resume:
            raise BadInput(f"--resume goes on with the stored settings; leave out {flag}")
    if not resume:
        given["seed"] = seed_or_drawn(given.get("seed"))
    run = _open_complexity_run if _is_complexity(resume, given) else _open_catchup_run
    threads = min(jobs or usable_cores(), usable_cores())
    with (
        closing(open_pool(jobs, scheduler, warn)) as pool,
        run(out, resume, given, pool, threads) as (folder, lines),
    ):
        if (made := len(folder.history)) >= folder.plan.generations:
            warn(f"the run is at generation {made}; to go on, give --generations above that")
        try:
            for line in lines:
                print(line, flush=True)
        except KeyboardInterrupt:
            warn(f"interrupted; go on with: solver train --resume {shlex.quote(str(folder.path))}")
            raise
    if not folder.best and not folder.plan.start:  # Only Catchup has a gate.
        warn("no model has passed the gate, so the best is untrained; try more --games")
    print(f"Best model: {folder.best_file} (generation {folder.best})")


def _is_complexity(resume: Path | None, given: dict[str, Any]) -> bool:
    if resume:
        return holds_complexity_run(resume)
    return any(game.name == "complexity" for game in given.get("variants", ()))


@contextmanager
def _open_catchup_run(
    out: Path | None, resume: Path | None, given: dict[str, Any], pool: Pool, threads: int
) -> Iterator[_Run]:
    from solver.training.catchup.folder import Folder
    from solver.training.catchup.loop import begin, train

    start = None
    if name := given.get("start"):
        only, *others = given.get("variants", [None])
        start = shipped_model(None if others else only) if name == "shipped" else read_model(name)
        given = start.shape._asdict() | {"phases": start.phases} | AFTER_A_START | given
    with Folder.KIND.resume(resume) if resume else Folder.KIND.create(out) as path:
        if resume:
            folder = Folder.read(path)
            folder.plan = replace(folder.plan, **given)
        else:
            begin(folder := Folder(path, Plan(**given)), start)
        yield folder, map(_describe_generation, train(folder, pool, threads, _progress_bar))


@contextmanager
def _open_complexity_run(
    out: Path | None, resume: Path | None, given: dict[str, Any], pool: Pool, threads: int
) -> Iterator[_Run]:
    from msgspec.structs import replace

    from solver.games.complexity.model import read_model, shipped_model
    from solver.training.complexity.folder import Folder
    from solver.training.complexity.loop import begin, train

    start = None
    if name := given.pop("start", None):
        start = shipped_model(given["variants"][0]) if name == "shipped" else read_model(name)
    for name in sorted(given.keys() - set(ComplexityPlan.__struct_fields__)):
        raise BadInput(f"--{name.replace('_', '-')} is only for training Catchup")
    if not resume:
        given["variants"] = tuple(game.spec for game in given["variants"])
        ComplexityPlan(**given).check()
    with Folder.KIND.resume(resume) if resume else Folder.KIND.create(out) as path:
        if resume:
            folder = Folder.read(path)
            folder.plan = replace(folder.plan, **given)
        else:
            begin(folder := Folder(path, ComplexityPlan(**given)), start)
        lines = (
            f"Generation {row.generation}: {row.samples:,} samples, error {row.error:.4f}; "
            f"{row.play_seconds + row.fit_seconds:.0f} s"
            for row in train(folder, pool, _progress_bar)
        )
        yield folder, lines


@contextmanager
def _progress_bar(phase: str, steps: int) -> Iterator[Callable[[], object]]:
    from tqdm import tqdm

    with tqdm(desc=phase, total=steps, leave=False, disable=not sys.stderr.isatty()) as bar:
        yield bar.update


def _describe_generation(row: Generation) -> str:
    score = share_estimate(row.gate_wins / row.gate_games, row.gate_games)
    seconds = row.play_seconds + row.fit_seconds + row.gate_seconds
    return (
        f"Generation {row.generation}: {row.samples:,} samples, "
        f"value loss {row.value_loss:.3f}, policy loss {row.policy_loss:.3f}; "
        f"won {row.gate_wins} of {row.gate_games} against the best "
        f"({score.low:.0%} to {score.high:.0%}): {'promoted' if row.promoted else 'held back'}; "
        f"{seconds:.0f} s"
    )
