"""Holds a Catchup engine's win chances and margins against how its own games end.

python -m benchmarks.forecasts auto --nodes 1500 --games 500
"""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from statistics import fmean
from typing import NamedTuple

import click

from solver.core.engine import Control, Focus, Limit
from solver.core.game import Side
from solver.core.seeds import derive_seed
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.games.openings import random_opening
from solver.games.registry import create_engine, read_engine
from solver.io.terminal import table
from solver.parallel.pool import Job, open_pool

_MARGINS_FROM = 40  # Empty cells.


class Forecast(NamedTuple):
    """For White."""

    score: float | None
    """None if it was a proof."""
    margin: float
    lead: int
    empties: int
    result: float
    final_lead: int


def lead_in(position: CatchupPosition) -> int:
    white, black = (max(position.groups(side), default=1) for side in Side)
    return white - black


@dataclass
class SelfPlay(Job[int, list[Forecast]]):
    engine: str
    nodes: int

    def __call__(self, seed: int, /) -> list[Forecast]:
        game, limit, said = Catchup(), Limit(nodes=self.nodes), []
        engines = {side: create_engine(read_engine(self.engine, game), game) for side in Side}
        position = random_opening(game, 2, seed)
        assert isinstance(position, CatchupPosition)
        while not position.winner:
            (side,) = position.movers
            found = engines[side].search(position, side, limit, Control(), Focus(1))
            assert found.best
            assert found.margin is not None
            score = None if found.winner else found.score
            said.append((score, found.margin, lead_in(position), position.empty.bit_count()))
            position = position.after({side: found.best})
        return [Forecast(*each, position.winner.score, lead_in(position)) for each in said]


def report(forecasts: list[Forecast]) -> list[str]:
    scored = [(each.score, each.result) for each in forecasts if each.score is not None]
    rows = [("Tenth", "Predicted, %", "Won, %", "Positions")]
    for tenth in range(10):
        if pairs := [pair for pair in scored if int(10 * pair[0]) == tenth]:
            predicted, won = (f"{100 * fmean(column):.1f}" for column in zip(*pairs, strict=True))
            rows.append((str(tenth + 1), predicted, won, str(len(pairs))))
    late = [each for each in forecasts if each.empties <= _MARGINS_FROM]
    by_margin = fmean(abs(each.margin - each.final_lead) for each in late)
    by_lead = fmean(abs(each.lead - each.final_lead) for each in late)
    return [
        *table(rows, ">>>>"),
        f"Brier score: {fmean((score - result) ** 2 for score, result in scored):.3f}",
        f"With at most {_MARGINS_FROM} empty cells, the margin misses by {by_margin:.2f} "
        f"and the present lead by {by_lead:.2f}: {by_margin / by_lead:.0%}",
    ]


@click.command(help=__doc__)
@click.argument("engine", default="auto")
@click.option("--nodes", default=1500)
@click.option("--games", default=500)
@click.option("--seed", default=1)
@click.option("--jobs", type=int)
def main(engine: str, nodes: int, games: int, seed: int, jobs: int | None) -> None:
    seeds = (derive_seed(seed, "forecasts", game) for game in range(games))
    with closing(open_pool(jobs, None, print)) as pool:
        forecasts = [each for game in pool.map(SelfPlay(engine, nodes), seeds) for each in game]
    print(*report(forecasts), sep="\n")


if __name__ == "__main__":
    # Workers find a job's class by its module, which they cannot do for __main__.
    import_module("benchmarks.forecasts").main()
