"""The guide of the exact search, and estimates of what a proof costs, against finished proofs."""

import math
from contextlib import closing
from random import Random

import numpy as np
import pytest

from benchmarks.proofs.positions import first_with
from solver.core.engine import Control
from solver.games.catchup.engines.proof_cost import ProofCost, ProofSampler
from solver.games.catchup.model import shipped_guide, shipped_model
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import Catchup
from solver.games.catchup.states import empty_cells
from solver.parallel.pool import open_pool
from solver.training.catchup.fitting import measure
from solver.training.catchup.games import SelfPlay
from solver.training.catchup.guide import Proofs, train_guide
from solver.training.catchup.layout import layout_of
from solver.training.catchup.samples import SAMPLE
from tests.games.catchup.searching import position_of, search
from tests.games.catchup.test_proofs import HARD


def sampled(sampler, position, paths):
    return [path for seed in range(paths) if (path := sampler.path(position.state, seed))]


def prove(position, nodes):
    """Whether `nodes` sufficed, and how many it took."""
    game = position.game
    native = native_module(game.size)
    search = native.Endgame(game.board, 1, 256 << 20, shipped_guide(game).net(game))
    search.grow(nodes // 20, nodes)
    step = native.Step(Control(), math.inf, 10**9)
    return bool(search.solve(0, position.state, 0, step, nodes, False)[0]), search.nodes


def test_a_proof_that_fits_one_leaf_is_counted_exactly():
    start = Catchup(size=2).start()
    nodes = prove(start, 10_000)[1]
    assert (
        ProofCost.of(sampled(ProofSampler(start.game, shipped_model()), start, 3)) == (nodes,) * 3
    )


@pytest.mark.parametrize("position", [Catchup(size=3).start(), position_of(HARD)], ids=str)
def test_an_estimate_is_repeatable_and_near_the_true_cost(position):
    is_proven, nodes = prove(position, 10_000_000)
    first, second = (
        sampled(ProofSampler(position.game, shipped_model(), 1000), position, 20) for _ in "12"
    )
    assert is_proven
    assert first == second
    assert all(path.draws for path in first)
    assert nodes / 10 < ProofCost.of(first).nodes < nodes * 10


@pytest.mark.parametrize(("size", "empties", "seed"), [(7, 42, 6), (7, 42, 0), (6, 36, 2)])
def test_a_lopsided_position_stays_cheap_when_the_search_may_take_long(size, empties, seed):
    game, random = Catchup(size=size), Random(seed)
    position = game.start()
    while len(empty := empty_cells(game, position.state)) > empties:
        turn = game.cells.write(sum(random.sample(empty, position.state[2])))
        position = position.play(turn)
    is_proven, nodes = prove(position, 600_000)
    assert is_proven
    assert nodes < 5000


def test_progress_never_says_that_an_open_proof_is_over():
    assert ProofCost(1000, 250, 4000).progress(100) == "about 10% done (2.5% to 40%)"
    assert ProofCost(1000, 250, 4000).progress(5000) == "longer than estimated"
    assert ProofCost(3.4e9, 1e8, 1e11).progress(1000) == "about 1/3,000,000 done"


def test_a_long_proof_shows_its_progress(monkeypatch):
    monkeypatch.setattr("solver.games.catchup.engines.proof_cost._FORECAST_FROM", 5000)
    monkeypatch.setattr("solver.games.catchup.engines.proof_cost._FORECAST_SHARE", 100)
    shown = []
    control = Control(lambda make, _: shown.append(make().activity))
    search(
        position_of("start", "catchup:size=4"), "auto:tune.min_proof_share=5", 3000, control=control
    )
    assert any(" done" in text for text in shown)


def test_the_guide_makes_proofs_cheaper():
    game, native, logs = Catchup(), native_module(5), [0, 0]
    for seed in range(6):
        (position,) = first_with(game, [25], seed)
        for index, guide in enumerate((None, shipped_guide(game).net(game))):
            endgame = native.Endgame(game.board, 1, 16 << 20, guide)
            endgame.grow(50_000, 50_000)
            step = native.Step(Control(), math.inf, 10**9)
            endgame.solve(0, position.state, 0, step, 500_000, False)
            logs[index] += math.log(endgame.nodes) / 6
    assert logs[1] < logs[0] - math.log(1.2)


def test_training_teaches_a_guide_what_proofs_cost():
    games, first = SelfPlay({Catchup(size=4): 1}, 30, shipped_model()), shipped_model()
    with closing(open_pool(1)) as pool:
        generations = train_guide(first, games, 60, 300_000, 1, pool)
        _, (guide, _) = next(generations), next(generations)
    proofs = Proofs(games, first, 300_000)
    unseen = np.frombuffer(b"".join(proofs(seed)[1] for seed in range(15)), dtype=SAMPLE)
    layout = layout_of(first.shape)
    before, after = (
        measure(each.shape, [layout.taking(each, phase) for phase in range(each.phases)], unseen)
        for each in (first, guide)
    )
    assert after.final_margin < 0.9 * before.final_margin
