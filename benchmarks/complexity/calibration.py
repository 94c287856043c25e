"""Whether `auto`'s estimate foretells the results of its games against itself, and whether it does
so better than the horizon's score does in the same time.

python -m benchmarks.complexity.calibration --games 1000
"""

from __future__ import annotations

from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib import import_module
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import click

from solver.core.engine import Control, Focus, Limit
from solver.core.game import Game, Side
from solver.core.seeds import derive_seed
from solver.games.registry import create_engine, read_engine, read_game
from solver.parallel.pool import Job, open_pool
from solver.stats.match import Estimate


class Forecast(NamedTuple):
    estimate: float
    score: float
    result: float


@dataclass(frozen=True)
class SelfPlay(Job[int, list[Forecast]]):
    game: Game
    play: Limit
    analysis: Limit
    share: float

    def __call__(self, seed: int, /) -> list[Forecast]:
        position, random, forecasts = self.game.start(), Random(seed), []
        with ExitStack() as stack:
            player, learned, counting = (
                stack.enter_context(
                    closing(create_engine(read_engine(spec, self.game), self.game, 1))
                )
                for spec in ("auto", "auto", "auto:model=none")
            )
            player.new_game(seed)
            while position.winner is None:
                if random.random() < self.share:
                    new, old = (
                        engine.search(position, Side.WHITE, self.analysis, Control(), Focus(1))
                        for engine in (learned, counting)
                    )
                    assert new.estimate is not None
                    assert old.score is not None
                    forecasts.append((new.estimate, old.score))
                moves = {
                    side: player.search(position, side, self.play, Control()).best for side in Side
                }
                position = position.after({side: move for side, move in moves.items() if move})
        return [Forecast(*pair, position.winner.score) for pair in forecasts]


def mean_by_game(games: list[list[float]]) -> Estimate:
    """The positions of a game share its result, so the interval counts games."""
    count = sum(map(len, games))
    mean = sum(map(sum, games)) / count
    spread = stdev(sum(values) - mean * len(values) for values in games)
    return Estimate.around(mean, spread * len(games) ** 0.5 / count)


def tenth_of(forecast: Forecast) -> int:
    return min(int(10 * forecast.estimate), 9)


@click.command(help=__doc__)
@click.option("--game", default="complexity", show_default=True)
@click.option("--games", default=1000, show_default=True)
@click.option("--nodes", default=300, show_default=True, help="For each move that is played.")
@click.option("--time", default=0.01, show_default=True, help="Seconds for each analysis.")
@click.option("--share", default=0.5, show_default=True, help="Of the positions, to analyse.")
@click.option("--seed", default=1, show_default=True)
@click.option("--jobs", default=1, show_default=True)
def main(
    game: str, games: int, nodes: int, time: float, share: float, seed: int, jobs: int
) -> None:
    job = SelfPlay(read_game(game), Limit(nodes=nodes), Limit(time=time), share)
    with closing(open_pool(jobs)) as pool:
        played = list(pool.map(job, (derive_seed(seed, number) for number in range(games))))
    everything = [each for forecasts in played for each in forecasts]
    print("Estimate    Positions  Mean estimate  Mean result")
    for tenth in sorted(set(map(tenth_of, everything))):
        estimates = [each.estimate for each in everything if tenth_of(each) == tenth]
        result = mean_by_game([[f.result for f in own if tenth_of(f) == tenth] for own in played])
        print(
            f"{10 * tenth:2} to {10 * tenth + 10:3}%  {len(estimates):9,}  "
            f"{fmean(estimates):13.1%}  {result.value:.1%} ± {100 * result.margin:.1f}"
        )
    errors = [
        [((f.estimate - f.result) ** 2, (f.score - f.result) ** 2) for f in own] for own in played
    ]
    new, old = (fmean(pair[index] for own in errors for pair in own) for index in (0, 1))
    gain = mean_by_game([[second - first for first, second in own] for own in errors])
    print(
        f"Squared error: estimate {new:.4f}, score {old:.4f}; "
        f"lower by {gain.value:.4f} ({gain.low:.4f} to {gain.high:.4f})"
    )


if __name__ == "__main__":
    # Workers can find the job only under the module's own name.
    import_module("benchmarks.complexity.calibration").main()
