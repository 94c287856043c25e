"""PyTorch's network against the C, and self-play's labels against the plain rules."""

import sys
from functools import cache

import pytest

from solver.games.catchup.model import Shape, shipped_model
from solver.games.catchup.rules import RULE_NAMES, Catchup
from solver.training.catchup.games import SelfPlay
from tests.games.catchup import reference
from tests.games.catchup.searching import search

torch = pytest.importorskip("torch", reason='training needs pip install ".[train]"')

import numpy as np  # noqa: E402

from solver.training.catchup.batches import SAMPLE, batch_of  # noqa: E402
from solver.training.catchup.calibration import fit_calibration  # noqa: E402
from solver.training.catchup.fitting import fit, log_priors, measure  # noqa: E402
from solver.training.catchup.network import Network  # noqa: E402
from solver.training.catchup.optimiser import Optimiser  # noqa: E402

torch.set_num_threads(1)


@cache
def samples_of(size, rules="standard", games=1, learned=True):
    job = SelfPlay({Catchup(size, rules): 1}, 30, shipped_model() if learned else None)
    return np.frombuffer(b"".join(job(seed)[1] for seed in range(games)), dtype=SAMPLE)


def fitted(network, samples, steps, pace):
    return fit(network, Optimiser(network), samples, steps, pace, seed=1)


def bits(words):
    return int(words[0]) | int(words[1]) << 64


def game_of(sample):
    return Catchup(int(sample["size"]), RULE_NAMES[sample["rules"]])


def names(sample, words):
    return frozenset(name for name, bit in game_of(sample).cells.bit.items() if bit & bits(words))


@pytest.mark.parametrize(
    "shape", [Shape(0, 32, 16), Shape(3, 32, 8), Shape(1, 64, 8), Shape(1, 64, 16)]
)
def test_the_c_gives_what_pytorch_gives(shape):
    variants = [(2, "standard"), (5, "classic"), (7, "lead")]
    samples = np.concatenate([samples_of(*variant, learned=False) for variant in variants])
    torch.manual_seed(1)
    network = fitted(Network(shape), samples, 20, 3)
    batch, model = batch_of(samples), network.as_model()
    with torch.no_grad():
        outputs = network(batch)
    cells, ends = (logs.exp() for logs in log_priors(outputs, batch))
    values = outputs.value.sigmoid()
    assert values.std() > 0.05
    nets = {game: model.net(game) for game in set(map(game_of, samples))}
    errors = []
    for index, sample in enumerate(samples):
        game, (mine, theirs) = game_of(sample), map(bits, sample["stones"])
        empty = [bit for bit in range(len(game.cells.bit)) if not (mine | theirs) >> bit & 1]
        if sample["left"] <= len(empty):
            state = mine, theirs, int(sample["left"])
            value, priors, end, margin = nets[game].evaluate(
                state, sample["placed"], sample["grew"]
            )
            wanted = cells[batch.cell_owner == index].tolist()
            moved = sum(abs(priors[bit] - prior) for bit, prior in zip(empty, wanted, strict=True))
            missed = abs(margin / game.size - outputs.final_margin[index])
            errors.append((abs(value - values[index]), moved + abs(end - ends[index]), missed))
    assert (np.mean(errors, axis=0) < [0.005, 0.02, 0.02]).all()  # The C rounds activations.
    assert np.max(errors) < 0.1


def test_a_batch_links_the_nodes_that_touch_on_the_board():
    sample = samples_of(5, games=2)[20:21]
    mine, theirs = (names(sample[0], words) for words in sample[0]["stones"])
    around = reference.neighbours(5)
    empty = around.keys() - mine - theirs
    batch = batch_of(sample)
    groups = [reference.group_sizes(5, side) for side in (mine, theirs)]
    assert batch.kind_sizes == [len(empty), *map(len, groups)]
    ends = [*batch.first_link.tolist(), len(batch.links)]
    links = {(a, int(b)) for a in range(len(ends) - 1) for b in batch.links[ends[a] : ends[a + 1]]}
    assert links == {(b, a) for a, b in links}
    between_cells = sum(len(around[cell] & empty) for cell in empty)
    assert sum(max(link) < len(empty) for link in links) == between_cells
    beside_stones = sum(bool(around[cell] - empty) for cell in empty)
    assert len({a for a, b in links if a < len(empty) <= b}) == beside_stones


@pytest.mark.parametrize("learned", [False, True])
@pytest.mark.parametrize("rules", RULE_NAMES)
def test_labels_agree_with_the_plain_rules(rules, learned):
    checked = 0
    for sample in samples_of(3, rules, 20, learned):
        mine, theirs = (names(sample, words) for words in sample["stones"])
        largest = [names(sample, words) for words in sample["final_largest"]]
        assert not largest[0] & theirs
        assert not largest[1] & mine
        assert len(largest[not sample["won"]]) >= len(largest[sample["won"]])
        empties = 19 - len(mine | theirs)
        if not sample["placed"] and empties <= 7:
            state = reference.State(3, rules, mine, theirs, "white", min(sample["left"], empties))
            assert sample["exact"]
            assert sample["value"] == (reference.winner(state) == "white")
            checked += 1
    assert checked > 10


def test_a_fit_predicts_games_that_it_has_not_seen():
    samples = samples_of(4, games=60, learned=False)
    unseen, seen = samples[:400], samples[400:]
    torch.manual_seed(1)
    network = Network(Shape(rounds=1))
    before = measure(network, unseen)
    after = measure(fitted(network, seen, 60, 1), unseen)
    assert after.policy < 0.85 * before.policy
    assert after.value < 0.85 * before.value
    assert sys.float_info.min / 2 > 0  # The fit leaves arithmetic as it found it.


@pytest.mark.parametrize(("field", "value"), [("size", 8), ("rules", 3), ("stones", 2**64 - 1)])
def test_an_impossible_sample_never_reaches_the_c(field, value):
    samples = samples_of(5)[:3].copy()
    samples[field][1] = value
    with pytest.raises(ValueError, match=r"not within|no open position"):
        batch_of(samples)


def test_a_network_takes_a_models_weights_and_can_grow_deeper():
    model, batch = shipped_model(), batch_of(samples_of(5))
    same, deeper = (
        Network(model.shape),
        Network(model.shape._replace(rounds=model.shape.rounds + 1)),
    )
    same.take_weights(model)
    deeper.take_weights(model)
    assert same.as_model(model.calibration) == model
    assert torch.allclose(same(batch).cells, deeper(batch).cells, atol=1e-4)


def test_the_policy_learns_from_proven_wins_and_from_a_turns_later_stones():
    samples = samples_of(4, games=60)
    proven = samples[(samples["exact"] == 1) & (samples["policy_weight"] == 0.5)]
    starts = proven[(proven["placed"] == 0) & (proven["value"] == 1)]
    checked = longer = 0
    for sample in starts:
        game, (mine, theirs) = game_of(sample), map(bits, sample["stones"])
        turn = sum(1 << int(cell) for cell in np.flatnonzero(sample["policy"]))
        if turn.bit_count() <= sample["left"] and (mine | theirs).bit_count() >= 37 - 16:
            empties = 37 - (mine | theirs).bit_count()
            rows = "/".join(
                "".join(
                    "W" if game.cells.bit[n] & mine else ".B"[game.cells.bit[n] & theirs > 0]
                    for n in row
                )
                for row in game.cells.rows
            )
            position = game.read_position(f"{rows} w {min(sample['left'], empties)}")
            after = position.play(game.cells.write(turn))
            assert (after.winner or search(after, "alphabeta").winner) == "white"
            checked += 1
            longer += turn.bit_count() > 1
    assert checked >= 5
    assert longer >= 3


def test_decided_games_are_hardly_sampled():
    samples = samples_of(4, games=60)
    stones = np.bitwise_count(samples["stones"]).sum(axis=(1, 2))
    assert (stones >= 33).sum() < 0.5 * 60 * 4


def test_calibration_finds_the_power_that_makes_forecasts_come_true():
    random = np.random.default_rng(1)
    means = random.uniform(0.1, 0.9, 5000)
    results = random.random(5000) < means**2 / (means**2 + (1 - means) ** 2)
    forecasts = list(zip(means, results, strict=True))
    assert fit_calibration(forecasts, 10**6, 1) == pytest.approx(2, abs=0.15)
    assert fit_calibration(forecasts, 2, 1) == pytest.approx(1, abs=0.02)
