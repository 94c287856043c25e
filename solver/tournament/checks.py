"""Defaults that depend on the machine, and warnings about results that could mislead."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from solver.core.game import Side
from solver.core.threads import usable_cores
from solver.games.registry import engine_kinds
from solver.io.terminal import counted
from solver.ugi.kind import COMMAND, UGI

from .settings import Settings
from .tally import Tally


def _threads_per_job(settings: Settings) -> int:
    return max(spec.threads(1) for spec in settings.specs(settings.variants[0]))


def default_jobs(settings: Settings) -> int:
    return max(usable_cores() // _threads_per_job(settings), 1)


def warnings_before(settings: Settings, local_jobs: int | None) -> Iterator[str]:
    specs = settings.specs(settings.variants[0])
    limits = [settings.control.limit(spec) for spec in specs]
    timed = any(limit.allowed(Side.WHITE) < math.inf for limit in limits)
    threads, cores = (local_jobs or 0) * _threads_per_job(settings), usable_cores()
    if timed and threads > cores:
        yield (
            f"the jobs run {threads} threads on {counted(cores, 'usable core')}, so timed "
            "engines get less than their time; lower `jobs`, or use `nodes`"
        )
    for game in settings.variants:
        kinds = engine_kinds(game)
        counting = {
            (node, COMMAND.of(spec.values) if spec.kind == UGI.name else None): entrant.name
            for entrant, spec, limit in zip(settings.entrants, specs, limits, strict=True)
            if limit.nodes is not None and spec.kind in kinds and (node := kinds[spec.kind].node)
        }
        if len(counting) > 1:
            units = "; ".join(f"a {node} in {name}" for (node, _), name in counting.items())
            yield f"the engines count different things, so nodes are no fair limit: {units}"
            return


def warnings_after(tallies: Sequence[Tally]) -> Iterator[str]:
    for tally in tallies:
        if tally.repeats:
            yield (
                f"{tally.repeats:,} of {tally.games:,} games of {tally.game.spec} repeat another "
                "move for move, so the intervals count only the others; vary them with `openings`"
            )
