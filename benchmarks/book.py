"""Holds the shipped opening book's turns against fresh, longer searches.

python -m benchmarks.book --positions 50 --nodes 5000000
"""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from random import Random

import click

from solver.core.engine import Control, Focus, Limit
from solver.games.catchup.book_file import SHIPPED, read_book
from solver.games.catchup.rules import CatchupPosition
from solver.games.registry import create_engine, read_engine
from solver.parallel.pool import Job, open_pool

_NEAR = 0.03


@dataclass
class FreshSearch(Job[tuple[CatchupPosition, str], tuple[float, str]]):
    """Gives the chance that the book's turn loses against the search's own, and a line to print."""

    nodes: int

    def __call__(self, task: tuple[CatchupPosition, str], /) -> tuple[float, str]:
        position, booked = task
        game, side = position.game, position.layout.side
        engine = create_engine(read_engine("auto:book=none,memory=2048", game), game)
        focus = Focus(1, turns=({side: booked},))
        found = engine.search(position, side, Limit(nodes=self.nodes), Control(), focus)
        best = found.candidates[side][0]
        asked = next(each for each in found.candidates[side] if each.asked)
        assert best.score is not None
        assert asked.score is not None
        own, books = side.share(best.score), side.share(asked.score)
        moves = " ".join(position.history) or "start"
        return own - books, f"{moves}: {booked} {books:.1%}, against {best.move} {own:.1%}"


@click.command(help=__doc__)
@click.option("--positions", default=50)
@click.option("--nodes", default=5_000_000)
@click.option("--seed", default=1)
@click.option("--jobs", type=int)
def main(positions: int, nodes: int, seed: int, jobs: int | None) -> None:
    book, losses = read_book(SHIPPED), list[float]()
    drawn = [page.position for page in Random(seed).sample(list(book.pages.values()), positions)]
    tasks = [(at, book.game.cells.write(book.turns(at.state)[0].stones)) for at in drawn]
    with closing(open_pool(jobs, None, print)) as pool:
        for loss, line in pool.map(FreshSearch(nodes), tasks):
            losses.append(loss)
            print(line, flush=True)
    near = sum(loss <= _NEAR for loss in losses)
    print(f"Within {100 * _NEAR:.0f} points: {near} of {positions}. Worst: {100 * max(losses):.1f}")


if __name__ == "__main__":
    # Workers find a job's class by its module, which they cannot do for __main__.
    import_module("benchmarks.book").main()
