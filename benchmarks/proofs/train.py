"""Trains a guide for Catchup's exact search, and writes it to OUT after each generation.

python -m benchmarks.proofs.train guide.net --generations 10
"""

from __future__ import annotations

from contextlib import closing
from itertools import islice
from pathlib import Path

import click

from solver.games.catchup.model import read_model, shipped_model
from solver.parallel.pool import open_pool
from solver.training.catchup.games import SelfPlay
from solver.training.catchup.guide import train_guide
from solver.training.catchup.plan import Plan
from solver.training.run_files import write_bytes


@click.command(help=__doc__)
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--start", help="A guide to go on from. Default: the tree search's model.")
@click.option("--generations", default=10)
@click.option("--proofs", default=2000, help="In a generation.")
@click.option("--nodes", default=300_000, help="After which a proof is given up.")
@click.option("--seed", default=1)
@click.option("--jobs", type=int)
def main(
    out: Path,
    start: str | None,
    generations: int,
    proofs: int,
    nodes: int,
    seed: int,
    jobs: int | None,
) -> None:
    games = SelfPlay(Plan(seed).mix(), 200, shipped_model())
    first = read_model(start) if start else shipped_model()
    with closing(open_pool(jobs, None, print)) as pool:
        for guide, losses in islice(
            train_guide(first, games, proofs, nodes, seed, pool), generations
        ):
            write_bytes(out, guide.as_bytes())
            print(
                f"value loss {losses.value:.3f}, policy loss {losses.policy:.3f}, "
                f"ease loss {losses.final_margin:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
