"""Tunes an engine's search constants together, by SPSA over pairs of games.

python -m benchmarks.tune net --nodes 1000 --pairs 5000 exploration=0.1 fpu_reduction=0.05
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module

import click

from solver.core.engine import Control, Engine, Limit
from solver.core.game import Game, Position, Side, Winner
from solver.core.seeds import derive_seed
from solver.core.tuning import PREFIX, Real
from solver.games.openings import random_opening
from solver.games.registry import GAMES, create_engine, engine_kinds, read_engine, read_game
from solver.parallel.pool import Job, open_pool

from .spsa import Axis, Spsa

Trial = tuple[int, str, str]
"""A seed and two engine specs."""


@dataclass
class PairOfGames(Job[Trial, tuple[int, float]]):
    """Gives the seed, and the first engine's points less the second's."""

    game: Game
    limit: Limit

    def __call__(self, trial: Trial, /) -> tuple[int, float]:
        seed, *specs = trial
        first, second = (create_engine(read_engine(spec, self.game), self.game) for spec in specs)
        opening = random_opening(self.game, GAMES[self.game.name].default_opening_turns, seed)
        points = 0.0
        for side in Side:
            winner = self._play(opening, {side: first, side.other: second}, seed)
            points += 2 * side.share(winner.score) - 1
        return seed, points

    def _play(self, position: Position, engines: Mapping[Side, Engine], seed: int) -> Winner:
        """A proof ends the game."""
        for side, engine in engines.items():
            engine.new_game(derive_seed(seed, side.value))
        while not position.winner:
            moves = {}
            for side in position.movers:
                analysis = engines[side].search(position, side, self.limit, Control())
                if analysis.winner:
                    return analysis.winner
                assert analysis.best
                moves[side] = analysis.best
            position = position.after(moves)
        return position.winner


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
