"""The fit, and self-play's labels against the plain rules."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

from solver.games.catchup.model import SHIPPED, Shape, read_model, shipped_model
from solver.games.catchup.rules import RULE_NAMES, Catchup
from solver.training.catchup.calibration import fit_calibration
from solver.training.catchup.fitting import fit, gradient_on_cpu, learner, measure
from solver.training.catchup.games import SelfPlay
from solver.training.catchup.layout import layout_of
from solver.training.catchup.optimiser import Optimiser
from solver.training.catchup.samples import SAMPLE, by_phase
from tests.games.catchup import reference
from tests.games.catchup.searching import search
from tests.games.catchup.test_model import FORMAT_1


@cache
def samples_of(size, rules="standard", games=1, model=SHIPPED):
    job = SelfPlay({Catchup(size, rules): 1}, 30, model and read_model(model))
    return np.frombuffer(b"".join(job(seed)[1] for seed in range(games)), dtype=SAMPLE)


def fitted(shape, samples, steps, pace, earlier=None):
    layout = layout_of(shape)
    with ThreadPoolExecutor(1) as threads:
        optimiser = Optimiser(layout, layout.untrained(1))
        return fit(optimiser, gradient_on_cpu(threads), samples, steps, pace, 1, earlier=earlier)


def bits(words):
    return int(words[0]) | int(words[1]) << 64


def game_of(sample):
    return Catchup(int(sample["size"]), RULE_NAMES[sample["rules"]])


def names(sample, words):
    return frozenset(name for name, bit in game_of(sample).cells.bit.items() if bit & bits(words))


def test_a_batch_links_the_nodes_that_touch_on_the_board():
    sample = samples_of(5, games=2)[20:21]
    mine, theirs = (names(sample[0], words) for words in sample[0]["stones"])
    around = reference.neighbours(5)
    empty = around.keys() - mine - theirs
    slots, rows, _ = learner().encode(sample.tobytes())
    rows = np.frombuffer(rows, np.uint8).reshape(slots, -1)
    groups = [reference.group_sizes(5, side) for side in (mine, theirs)]
    assert np.bincount(rows[:, 32])[:3].tolist() == [len(empty), *map(len, groups)]
    links = set(map(tuple, np.argwhere(np.unpackbits(rows[:, 36:], 1, bitorder="little")).tolist()))
    assert links == {(b, a) for a, b in links}
    between_cells = sum(len(around[cell] & empty) for cell in empty)
    assert sum(max(link) < len(empty) for link in links) == between_cells
    beside_stones = sum(bool(around[cell] - empty) for cell in empty)
    assert len({a for a, b in links if a < len(empty) <= b}) == beside_stones


@pytest.mark.parametrize("model", [SHIPPED, None])
@pytest.mark.parametrize("rules", RULE_NAMES)
def test_labels_agree_with_the_plain_rules(rules, model):
    checked = 0
    for sample in samples_of(3, rules, 20, model):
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
    samples = samples_of(4, games=60, model=None)
    unseen, seen = samples[:400], samples[400:]
    shape = Shape(rounds=1)
    before = measure(shape, [layout_of(shape).untrained(1)], unseen)
    after = measure(shape, [fitted(shape, seen, 60, 1)], unseen)
    assert after.policy < 0.85 * before.policy
    assert after.value < 0.85 * before.value


def test_an_earlier_model_makes_up_half_of_a_fit():
    shape = Shape(rounds=0)
    layout = layout_of(shape)
    earlier, now = layout.untrained(2), layout.untrained(1)
    mean = fitted(shape, samples_of(4), 5, 0, earlier)
    missed = np.abs(mean - (earlier + now) / 2)
    assert missed[layout.matrices_end :].max() < 1e-6
    assert missed.mean() < 1 / 128 < np.abs(mean - now).mean()  # The matrices are rounded.


def test_rounding_changes_the_outputs_far_less_than_rounding_each_weight_alone():
    model, samples = shipped_model(), by_phase(samples_of(5, games=60), 4)[1]
    layout, unseen, seen = layout_of(model.shape), samples[:100], samples[100:]
    exact = layout.taking(model, 1)
    exact[: layout.matrices_end] *= 0.95  # Off the steps of 8 bits.
    plain = exact.copy()
    plain[: layout.matrices_end] = (64 * plain[: layout.matrices_end]).round() / 64
    rounded = fit(Optimiser(layout, exact), None, seen, 0, 0, 1)
    assert not (64 * rounded[: layout.matrices_end] % 1).any()

    def losses(parameters):
        each = (measure(model.shape, [parameters], one) for one in np.split(unseen, len(unseen)))
        return np.array([loss.ends_largest for loss in each])

    assert (losses(rounded) - losses(exact)).std() < 0.6 * (losses(plain) - losses(exact)).std()


@pytest.mark.parametrize(("field", "value"), [("size", 8), ("rules", 3), ("stones", 2**64 - 1)])
def test_an_impossible_sample_never_reaches_the_c(field, value):
    samples = samples_of(5)[:3].copy()
    samples[field][1] = value
    with pytest.raises(ValueError, match=r"not within|no open position"):
        learner().encode(samples.tobytes())


def test_a_network_takes_a_models_weights_and_can_grow_deeper():
    model, samples = shipped_model(), samples_of(5)
    same, deeper = (
        layout_of(model.shape._replace(rounds=model.shape.rounds + more)) for more in (0, 1)
    )
    taken = {
        layout.shape: [layout.taking(model, phase) for phase in range(model.phases)]
        for layout in (same, deeper)
    }
    assert same.as_model(*taken[model.shape]).parameters == model.parameters
    losses = [measure(shape, by_phase, samples) for shape, by_phase in taken.items()]
    assert losses[0] == pytest.approx(losses[1], abs=1e-4)


@pytest.mark.parametrize("phases", range(1, 7))
@pytest.mark.parametrize("size", [3, 5, 7])
def test_the_search_asks_the_network_that_learned_that_phase(size, phases):
    layout, samples = layout_of(Shape(rounds=0)), samples_of(size, games=2)
    networks = np.zeros((phases, layout.length), dtype=np.float32)
    networks[:, layout.context_heads.bias] = np.arange(phases)  # The value's logit.
    net, seen = layout.as_model(*networks).net(Catchup(size)), 0
    for phase, chosen in enumerate(by_phase(samples, phases)):
        for sample in chosen:
            value = net.evaluate((*map(bits, sample["stones"]), 1))[0]
            assert np.log(value / (1 - value)) == pytest.approx(phase, abs=0.1)
            seen += 1
    assert seen == len(samples)


def test_four_phases_part_at_18_27_and_35_stones_and_may_overlap():
    samples = np.zeros(61, dtype=SAMPLE)
    samples["size"] = 5
    samples["stones"][:, 1, 0] = [(1 << stones) - 1 for stones in range(61)]
    assert list(map(len, by_phase(samples, 4))) == [18, 9, 8, 26]
    assert list(map(len, by_phase(samples, 4, 2 / 61))) == [20, 13, 12, 28]


# A model of format 1 guides the search too, but has no optimism to change the weights.
@pytest.mark.parametrize("model", [None, FORMAT_1])
def test_the_policy_learns_from_proven_wins_and_from_a_turns_later_stones(model):
    samples = samples_of(4, games=60, model=model)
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


def test_the_policy_learns_most_where_the_model_was_too_gloomy():
    samples, net = samples_of(4, games=60), shipped_model().net(Catchup(4))
    stones = np.bitwise_count(samples["stones"]).sum(axis=(1, 2))
    samples = samples[(samples["placed"] == 0) & (samples["policy_weight"] > 0) & (stones < 33)]
    thought = [net.evaluate((*map(bits, each["stones"]), each["left"]))[0] for each in samples]
    gained, weights = samples["value"] - thought, samples["policy_weight"]
    assert weights[gained > 0.2].mean() > 2 * weights[gained < -0.2].mean()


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
