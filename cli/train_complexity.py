"""`solver train --game complexity`. It shares its flags with Catchup's training, in train.py."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from solver.analysis.running import seed_or_drawn
from solver.core.errors import BadInput
from solver.games.complexity.model import read_model, shipped_model
from solver.parallel.pool import open_pool
from solver.tournament import store
from solver.training.complexity.folder import Folder
from solver.training.complexity.loop import Progress, begin, train
from solver.training.complexity.plan import Plan

from .output import warn


def run(
    out: Path | None,
    resume: Path | None,
    jobs: int | None,
    scheduler: str | None,
    flags: Mapping[str, Any],
    progress: Progress,
) -> None:
    given = dict(flags)
    start = None
    if name := given.pop("start", None):
        start = shipped_model() if name == "shipped" else read_model(name)
    for name in sorted(given.keys() - set(Plan.__struct_fields__)):
        raise BadInput(f"--{name.replace('_', '-')} is only for training Catchup")
    if resume:
        plan = Folder.read(resume).plan
    else:
        given["variants"] = tuple(game.spec for game in given["variants"])
        (plan := Plan(**{**given, "seed": seed_or_drawn(given.get("seed"))})).check()
    path = resume or out or store.new_folder("training")
    store.make_folder(path)
    with store.locked(path), closing(open_pool(jobs, scheduler, warn)) as pool:
        if resume:
            folder = Folder.read(path)
            folder.plan = replace(folder.plan, **given)
        else:
            folder = Folder(path, plan)
            folder.refuse_if_taken()
            begin(folder, start)
        if (made := len(folder.history)) >= folder.plan.generations:
            warn(f"the run is at generation {made}; to go on, give --generations above that")
        try:
            for row in train(folder, pool, progress):
                print(
                    f"Generation {row.generation}: {row.samples:,} samples, error {row.error:.4f}; "
                    f"{row.play_seconds + row.fit_seconds:.0f} s",
                    flush=True,
                )
        except KeyboardInterrupt:
            warn(f"interrupted; go on with: solver train --resume {shlex.quote(str(path))}")
            raise
    print(f"Best model: {folder.best_file} (generation {folder.best})")
