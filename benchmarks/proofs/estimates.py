"""Compares estimates of a proof's cost with finished proofs, and refits their two constants.

python -m benchmarks.proofs.estimates
"""

from __future__ import annotations

import math
from statistics import fmean, stdev

import click

from solver.core.engine import Control
from solver.games.catchup.engines.proof_cost import (
    SHARING_ERROR,
    SHARING_FACTOR,
    Path,
    ProofCost,
    ProofSampler,
    mean_draws,
)
from solver.games.catchup.model import shipped_guide, shipped_model
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import Catchup, CatchupPosition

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


@click.command(help=__doc__)
@click.option("--games", default=40)
@click.option("--first-game", default=0)
@click.option("--empties", default=27)
@click.option("--paths", default=30)
@click.option(
    "--leaf-nodes", default=3000, help="Few, so that paths are as long as in hard proofs."
)
@click.option("--nodes", default=20_000_000, help="A proof that takes more is left out.")
def main(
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
    print(
        f"SHARING_FACTOR is {SHARING_FACTOR}, and these fit {SHARING_FACTOR * math.exp(slope):.2f}"
    )
    doubt = 1.96 * math.sqrt(sum(error**2 for error in errors) / sum(draws))
    print(f"SHARING_ERROR is {SHARING_ERROR}, and these fit at most {math.exp(doubt):.1f}")


if __name__ == "__main__":
    main()
