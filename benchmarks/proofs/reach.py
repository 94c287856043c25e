"""How many positions from self-play an engine proves in a given time, by their empty cells.

python -m benchmarks.proofs.reach 26 30 34 --games 50 --time 10
"""

from __future__ import annotations

from statistics import median

import click

from solver.core.engine import Control, Limit
from solver.games.catchup.rules import Catchup
from solver.games.registry import create_engine, read_engine

from .positions import first_with


@click.command(help=__doc__)
@click.argument("empties", nargs=-1, type=int, required=True)
@click.option("--engine", "spec", default="auto")
@click.option("--games", default=50)
@click.option("--time", "seconds", default=10.0)
@click.option("--threads", default=1)
def main(empties: tuple[int, ...], spec: str, games: int, seconds: float, threads: int) -> None:
    game, levels = Catchup(), sorted(empties, reverse=True)
    engine = create_engine(read_engine(spec, game), game, threads)
    by_game = [list(first_with(game, levels, seed)) for seed in range(games)]
    for level, positions in reversed(list(zip(levels, zip(*by_game, strict=True), strict=True))):
        times = []
        for position in positions:
            engine.new_game(1)
            found = engine.search(position, position.movers[0], Limit(time=seconds), Control())
            times.append(found.seconds if found.winner else float("inf"))
        proven = [each for each in times if each < float("inf")]
        print(
            f"At most {level} empty cells: {len(proven)} of {games} proven, "
            f"{sum(each < seconds / 10 for each in times)} in a tenth of the time; "
            f"median {median(times):.2f} s, {sum(proven):.1f} s for those proven",
            flush=True,
        )


if __name__ == "__main__":
    main()
