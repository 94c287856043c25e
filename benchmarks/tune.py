"""Tunes an engine's search constants together, by SPSA over pairs of games.

Every constant is moved up or down at random, that engine plays its opposite, and all of them step
towards the winner (Spall). So one noisy match teaches something about each.

python -m benchmarks.tune net --nodes 1000 --pairs 5000 exploration=0.1 fpu_reduction=0.05
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from random import Random

import click

from solver.core.engine import Limit
from solver.core.game import Game, Side
from solver.core.seeds import derive_seed
from solver.core.tuning import PREFIX, Real
from solver.games.game_loop import Player, play_game
from solver.games.openings import random_opening
from solver.games.registry import GAMES, create_engine, engine_kinds, read_engine, read_game
from solver.parallel.pool import Job, open_pool

Trial = tuple[int, str, str]
"""A seed and two engine specs."""


_RATE_DECAY, _PERTURBATION_DECAY, _STABILITY = 0.602, 0.101, 0.1


@dataclass(frozen=True)
class Axis:
    start: float
    perturbation: float
    """At the end of the run. It should be large enough to change the strength a little."""
    low: float
    high: float

    def clamped(self, value: float) -> float:
        return min(max(value, self.low), self.high)


class Spsa:
    def __init__(self, axes: Mapping[str, Axis], trials: int, rate: float) -> None:
        """At the end of the run, a result of 1 moves a value by `rate` of its perturbation."""
        self._axes, self._trials, self._rate = axes, trials, rate
        self._done = 0
        self.values = {name: axis.start for name, axis in axes.items()}

    def trial(self, seed: int) -> tuple[dict[str, float], dict[str, float]]:
        """Two opposite sets of values."""
        first, second = (
            {
                name: self._axes[name].clamped(self.values[name] + sign * self._widening * shift)
                for name, shift in self._shifts(seed).items()
            }
            for sign in (1, -1)
        )
        return first, second

    def learn(self, seed: int, result: float) -> None:
        """`result` is by how much the first set of that trial beat the second."""
        early = _STABILITY * self._trials
        rate = self._rate * ((early + self._trials) / (early + self._done + 1)) ** _RATE_DECAY
        for name, shift in self._shifts(seed).items():
            step = rate * result * shift / self._widening
            self.values[name] = self._axes[name].clamped(self.values[name] + step)
        self._done += 1

    @property
    def _widening(self) -> float:
        return float((self._trials / (self._done + 1)) ** _PERTURBATION_DECAY)

    def _shifts(self, seed: int) -> dict[str, float]:
        random = Random(seed)
        return {
            name: random.choice((-1, 1)) * axis.perturbation for name, axis in self._axes.items()
        }


@dataclass
class PairOfGames(Job[Trial, tuple[int, float]]):
    """Gives the seed, and the first engine's points less the second's."""

    game: Game
    limit: Limit

    def __call__(self, trial: Trial, /) -> tuple[int, float]:
        seed, *specs = trial
        engines = (create_engine(read_engine(spec, self.game), self.game) for spec in specs)
        first, second = (Player(engine, self.limit) for engine in engines)
        opening = random_opening(self.game, GAMES[self.game.name].default_opening_turns, seed)
        points = 0.0
        for side in Side:
            winner = play_game(opening, {side: first, side.other: second}, seed).winner
            points += 2 * side.share(winner.score) - 1
        return seed, points


def with_values(engine: str, values: Mapping[str, float]) -> str:
    name, _, keys = engine.partition(":")
    kept = [key for key in keys.split(",") if key and key.partition("=")[0] not in values]
    return f"{name}:" + ",".join([*kept, *(f"{key}={value:.4g}" for key, value in values.items())])


def read_axes(engine: str, game: Game, perturbations: tuple[str, ...]) -> dict[str, Axis]:
    spec = read_engine(engine, game)
    options = {option.name: option for option in engine_kinds(game)[spec.kind].tuning}
    axes = {}
    for name, _, size in (each.partition("=") for each in perturbations):
        if (option := options.get(PREFIX + name)) is None:
            raise click.BadParameter(f"{name} is none of {', '.join(options)}")
        assert isinstance(option.type, Real)
        low, high = option.type.low, option.type.high
        axes[option.name] = Axis(option.of(spec.values), float(size), low, high)
    return axes


@click.command(help=__doc__)
@click.argument("engine")
@click.argument("perturbations", nargs=-1, required=True, metavar="NAME=PERTURBATION...")
@click.option("--game", "game_spec", default="catchup")
@click.option("--nodes", default=1000)
@click.option("--pairs", default=5000)
@click.option("--rate", default=0.01, help="Of a perturbation, for each point of a result.")
@click.option("--seed", default=1)
@click.option("--jobs", type=int)
def main(
    engine: str,
    perturbations: tuple[str, ...],
    game_spec: str,
    nodes: int,
    pairs: int,
    rate: float,
    seed: int,
    jobs: int | None,
) -> None:
    game = read_game(game_spec)
    tuner = Spsa(read_axes(engine, game, perturbations), pairs, rate)

    def trials() -> Iterator[Trial]:
        for pair in range(pairs):
            first, second = tuner.trial(pair_seed := derive_seed(seed, pair))
            yield pair_seed, with_values(engine, first), with_values(engine, second)

    with closing(open_pool(jobs, None, print)) as pool:
        results = pool.map(PairOfGames(game, Limit(nodes=nodes)), trials())
        for done, (pair_seed, points) in enumerate(results, start=1):
            tuner.learn(pair_seed, points)
            if done % 100 == 0 or done == pairs:
                print(done, with_values(engine, tuner.values), flush=True)


if __name__ == "__main__":
    # Workers find a job's class by its module, which they cannot do for __main__.
    import_module("benchmarks.tune").main()
