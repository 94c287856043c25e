"""Trains a guide for Catchup's exact search, and writes it to OUT after each generation.

python -m solver.training.catchup.make_guide guide.net --generations 10
"""

from __future__ import annotations

from argparse import ArgumentParser
from contextlib import closing
from itertools import islice
from pathlib import Path

from solver.games.catchup.model import SHIPPED, read_model, shipped_model
from solver.parallel.pool import open_pool
from solver.training.run_files import write_bytes

from .games import SelfPlay
from .guide import train_guide
from .plan import Plan


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--start", default=SHIPPED, help="the guide or model to start from")
    parser.add_argument("--generations", type=int, default=10)
    parser.add_argument("--proofs", type=int, default=2000, help="in each generation")
    parser.add_argument("--nodes", type=int, default=300_000, help="the limit of each proof")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    games = SelfPlay(Plan(args.seed).mix(), 200, shipped_model())
    with closing(open_pool(args.jobs, None, print)) as pool:
        first = read_model(args.start)
        generations = train_guide(first, games, args.proofs, args.nodes, args.seed, pool)
        for guide, losses in islice(generations, args.generations):
            write_bytes(args.out, guide.as_bytes())
            print(
                f"value loss {losses.value:.3f}, policy loss {losses.policy:.3f}, "
                f"ease loss {losses.final_margin:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
