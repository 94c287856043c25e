"""Estimates the cost of a proof by sampling it, or checks such estimates against finished proofs.

python -m benchmarks.proofs.estimates cost --game catchup:size=4 --paths 1000
python -m benchmarks.proofs.estimates check
"""

from __future__ import annotations

import math
import time
from statistics import fmean, stdev

import click

from solver.core.engine import Control
from solver.games.catchup.engines.proof_cost import (
    DOUBT,
    SHARING,
    Path,
    ProofCost,
    ProofSampler,
    mean_draws,
)
from solver.games.catchup.model import shipped_guide, shipped_model
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.training.catchup.plan import read_variant

from .positions import first_with

_MEMORY = 256 << 20
_SIZE_3_LEAF_NODES = 300


def sampled(sampler: ProofSampler, position: CatchupPosition, paths: int) -> list[Path]:
    return [path for seed in range(paths) if (path := sampler.path(position.state, seed))]


def prove(position: CatchupPosition, nodes: int) -> tuple[bool, int]:
    """Whether `nodes` sufficed, and how many it took."""
    game = position.game
    native = native_module(game.size)
    search = native.Endgame(game.board, 1, _MEMORY, shipped_guide().net(game))
    search.grow(nodes // 20, nodes)
    step = native.Step(Control(), math.inf, 1)
    return bool(search.solve(0, position.state, 0, step, nodes, False, False)[0]), search.nodes


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("position", default="")
@click.option("--game", "spec", default="catchup")
@click.option("--paths", default=1000)
@click.option("--leaf-nodes", default=200_000, help="What the proof at a path's end may take.")
def cost(position: str, spec: str, paths: int, leaf_nodes: int) -> None:
    game = read_variant(spec)
    start = game.read_position(position) if position else game.start()
    sampler = ProofSampler(game, shipped_model(), leaf_nodes)
    estimate = ProofCost.of(sampled(sampler, start, paths))
    started = time.process_time()
    rate = prove(start, 10_000_000)[1] / (time.process_time() - started)
    print("{:.2g} nodes (95% interval: {:.2g} to {:.2g})".format(*estimate))
    hours = (nodes / rate / 3600 for nodes in estimate)
    print(f"At {rate:.2g} nodes a second:", "{:.3g} core-hours ({:.3g} to {:.3g})".format(*hours))


@main.command()
@click.option("--games", default=40)
@click.option("--first-game", default=0)
@click.option("--empties", default=27)
@click.option("--paths", default=30)
@click.option(
    "--leaf-nodes", default=3000, help="Few, so that paths are as long as in hard proofs."
)
@click.option("--nodes", default=20_000_000, help="A proof that takes more is left out.")
def check(
    games: int, first_game: int, empties: int, paths: int, leaf_nodes: int, nodes: int
) -> None:
    game, small = Catchup(), Catchup(size=3)
    sampler = ProofSampler(game, shipped_model(), leaf_nodes)
    cases = [(small.start(), ProofSampler(small, shipped_model(), _SIZE_3_LEAF_NODES))]
    for seed in range(first_game, first_game + games):
        cases.append((next(first_with(game, [empties], seed)), sampler))
    draws, errors, inside, unfinished = [], [], 0, 0
    for position, its_sampler in cases:
        is_proven, spent = prove(position, nodes)
        unfinished += not is_proven
        if not is_proven or (position.game is game and spent < 10 * leaf_nodes):
            continue
        found = sampled(its_sampler, position, paths)
        estimate = ProofCost.of(found)
        inside += estimate.low <= spent <= estimate.high
        draws.append(mean_draws(found))
        errors.append(math.log(estimate.nodes / spent))
        print(
            f"{position}: {spent:.2g} nodes;",
            "estimated {:.2g} ({:.2g} to {:.2g})".format(*estimate),
        )
    slope = sum(errors) / sum(draws)
    print(f"{inside} of {len(errors)} intervals hold the true cost")
    print(f"{unfinished} proofs were not finished, and are left out")
    bias, spread = math.exp(fmean(errors)), math.exp(stdev(errors))
    print(f"Estimates are {bias:.2f} times the cost, give or take a factor of {spread:.1f}")
    print(f"SHARING is {SHARING}, and these fit {SHARING * math.exp(slope):.2f}")
    doubt = 1.96 * math.sqrt(sum(error**2 for error in errors) / sum(draws))
    print(f"DOUBT is {DOUBT}, and these fit at most {math.exp(doubt):.1f}")


if __name__ == "__main__":
    main()
