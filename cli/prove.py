"""`solver prove`"""

from __future__ import annotations

import json
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click
from tqdm import tqdm

from solver.core.errors import BadInput, Failure
from solver.core.kinds import NODE_COUNT
from solver.core.threads import usable_cores
from solver.games.catchup.rules import CatchupPosition
from solver.games.positions import read_position
from solver.games.registry import GameSpec
from solver.parallel.pool import open_pool
from solver.proofs.folder import PROOF, Stored, provable, read_question
from solver.proofs.run import Progress, ProofRun
from solver.records.selection import Selection

from . import options
from .games import choice_options, file_option, games_in_file, turn_option
from .output import results_to, warn

_LEAF_NODES = 200_000_000


class _TimeIsUp(BaseException):
    """Like Ctrl-C, it must pass every handler of errors on its way out."""


@click.command(cls=options.TakesPosition)
@click.argument("words", metavar="[POSITION]", nargs=-1)
@click.option("--moves", default="", help='Play these first, like "e5 c4,g4".')
@file_option("A game record, or a position (- for stdin).")
@turn_option
@choice_options
@options.game_option
@options.time_option("Stop after this long, like 90m; the proof can be resumed.", True)
@click.option(
    "--leaf-nodes",
    type=options.Read("n", NODE_COUNT.read),
    help=f"A position that takes more is split. Default: {_LEAF_NODES:,}.",
)
@options.long_job_options("proof")
@options.format_option("text", "json")
@options.output_option
def command(
    words: tuple[str, ...],
    moves: str,
    file: str | None,
    turn: int | None,
    select: Selection | None,
    player: str | None,
    only_list: bool,
    game: GameSpec,
    time: float | None,
    leaf_nodes: int | None,
    out: Path | None,
    resume: Path | None,
    jobs: int | None,
    scheduler: str | None,
    form: str,
    output: Path | None,
) -> None:
    """Prove who wins a Catchup POSITION, and write a proof that `solver verify` can check.

    \b
    solver prove --game catchup:size=3 --out size-3
    solver prove --file game.json --turn 20
    solver prove --resume size-3
    """
    if resume and (words or moves or file or out or game != GameSpec()):
        raise BadInput("--resume goes on with the stored position, in its own folder")
    games = games_in_file(words, file, turn, select, player, only_list, game)
    if games and only_list:
        with results_to(output) as stream:
            games.write_list(stream, form)
        return
    if resume:
        stored, position = read_question(resume)
    else:
        in_file = games and games.only_position(turn, moves)
        position = provable(in_file or read_position(" ".join(words), game, moves))
        stored = Stored(position.game.spec, str(position), _LEAF_NODES)
        PROOF.refuse_if_taken(out)
    stored.leaf_nodes = leaf_nodes or stored.leaf_nodes
    threads = 1 if scheduler else jobs or usable_cores()
    with (
        results_to(output) as stream,
        closing(open_pool(jobs, scheduler, warn, in_threads=True)) as pool,
        PROOF.resume(resume) if resume else PROOF.create(out) as folder,
    ):
        run = ProofRun(folder, stored, position)
        go_on = f"go on with: solver prove --resume {shlex.quote(str(folder))}"
        try:
            work = run.work(pool, threads)
            with suppress(_TimeIsUp), _time_limit(time), closing(work) as results:
                _run_with_progress_bar(run, results)
        except KeyboardInterrupt:
            warn(f"interrupted; {go_on}")
            raise
        finally:
            run.save()
        progress = run.finish()
        is_json = form == "json"
        print(_as_json(position, progress) if is_json else _as_text(progress, folder), file=stream)
    if not progress.winner:
        raise Failure(f"the time is up; {go_on}")


@contextmanager
def _time_limit(seconds: float | None) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise _TimeIsUp

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, min(seconds or 0, 1e8))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _run_with_progress_bar(run: ProofRun, results: Iterator[None]) -> None:
    with tqdm(bar_format="{elapsed} {desc}", leave=False, disable=not sys.stderr.isatty()) as bar:
        for _ in results:
            if not bar.disable:
                progress = run.progress()
                bar.set_description_str(f"{progress.nodes:,} nodes, {_done_text(progress)}", False)
                bar.update()


def _done_text(progress: Progress) -> str:
    if not progress.nodes:
        return "too early to estimate the rest"
    return f"roughly {float(f'{100 * progress.done:.1g}'):g}% done (an estimate)"


def _as_text(progress: Progress, folder: Path) -> str:
    work = f"{progress.nodes:,} nodes in {progress.seconds:,.1f} s"
    if not progress.winner:
        return f"Not proven yet: {_done_text(progress)}.\n{work}"
    turn = f", with {progress.best}" if progress.best else ""
    check = f"Check it with: solver verify {shlex.quote(str(folder))}"
    return f"Proven: {progress.winner.label} wins{turn}.\n{work}\n{check}"


def _as_json(position: CatchupPosition, progress: Progress) -> str:
    return json.dumps({"game": position.game.spec, "position": str(position)} | progress._asdict())
