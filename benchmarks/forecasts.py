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

from solver.core.engine import Analysis, Focus, Limit
from solver.core.game import Game, Position, Side
from solver.core.seeds import derive_seed
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.games.game_loop import PlayedGame, Player, play_game
from solver.games.openings import balanced_opening, random_opening
from solver.games.registry import GameSpec, create_engine, read_engine
from solver.io.terminal import table
from solver.parallel.pool import Job, open_pool
from solver.tournament.openings import Openings, listed_opening, read_openings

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


def _forecast(found: Analysis, played: PlayedGame) -> Forecast:
    position, end = found.position, played.position
    assert isinstance(position, CatchupPosition)
    assert isinstance(end, CatchupPosition)
    assert found.margin is not None
    score, empties = None if found.winner else found.score, position.empty.bit_count()
    result = played.winner.score
    return Forecast(score, found.margin, lead_in(position), empties, result, lead_in(end))


@dataclass
class SelfPlay(Job[int, list[Forecast]]):
    engine: str
    nodes: int
    seed: int
    openings: Openings

    def __call__(self, number: int, /) -> list[Forecast]:
        game, seed = Catchup(), derive_seed(self.seed, "forecasts", number)
        spec, limit = read_engine(self.engine, game), Limit(nodes=self.nodes)
        players = {side: Player(create_engine(spec, game), limit, focus=Focus(1)) for side in Side}
        played = play_game(self._opening(game, number, seed), players, seed)
        return [_forecast(each.analysis, played) for turn in played.turns for each in turn.values()]

    def _opening(self, game: Game, number: int, seed: int) -> Position:
        if self.openings.lines:
            return listed_opening(game, self.openings, number)
        if self.openings.random_turns is None:
            return balanced_opening(game, seed)
        return random_opening(game, self.openings.random_turns, seed)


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
@click.option("--openings", help="As in a tournament. By default, balanced ones.")
@click.option("--seed", default=1)
@click.option("--jobs", type=int)
def main(
    engine: str, nodes: int, games: int, openings: str | None, seed: int, jobs: int | None
) -> None:
    job = SelfPlay(engine, nodes, seed, read_openings(openings, [GameSpec("catchup")])[0])
    with closing(open_pool(jobs, None, print)) as pool:
        forecasts = [each for game in pool.map(job, range(games)) for each in game]
    print(*report(forecasts), sep="\n")


if __name__ == "__main__":
    # Workers find a job's class by its module, which they cannot do for __main__.
    import_module("benchmarks.forecasts").main()
