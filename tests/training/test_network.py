"""PyTorch's network against the C, and self-play's labels against the plain rules."""

from functools import cache

import pytest

from solver.games.catchup.model import shipped_model
from solver.games.catchup.rules import RULE_NAMES, Catchup
from solver.training.catchup.games import SelfPlay
from tests.games.catchup import reference

torch = pytest.importorskip("torch", reason='training needs pip install ".[train]"')

import numpy as np  # noqa: E402

from solver.training.catchup.batches import SAMPLE, batch_of  # noqa: E402
from solver.training.catchup.fitting import fit, log_priors, measure  # noqa: E402
from solver.training.catchup.network import Network  # noqa: E402

torch.set_num_threads(1)


@cache
def samples_of(size, rules="standard", games=1, learned=True):
    job = SelfPlay({Catchup(size, rules): 1}, 30, shipped_model() if learned else None)
    return np.frombuffer(b"".join(job(seed)[1] for seed in range(games)), dtype=SAMPLE)


def bits(words):
    return int(words[0]) | int(words[1]) << 64


def game_of(sample):
    return Catchup(int(sample["size"]), RULE_NAMES[sample["rules"]])


def names(sample, words):
    return frozenset(name for name, bit in game_of(sample).cells.bit.items() if bit & bits(words))


@pytest.mark.parametrize("rounds", [0, 3])
def test_the_c_gives_what_pytorch_gives(rounds, isa):
    variants = [(2, "standard"), (5, "classic"), (7, "lead")]
    samples = np.concatenate([samples_of(*variant, learned=False) for variant in variants])
    torch.manual_seed(1)
    network = Network(rounds)
    fit(network, samples, 30, 3, 1)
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
            value, priors, end = nets[game].evaluate(state, sample["placed"], sample["grew"])
            wanted = cells[batch.cell_owner == index].tolist()
            moved = sum(abs(priors[bit] - prior) for bit, prior in zip(empty, wanted, strict=True))
            errors.append((abs(value - values[index]), moved + abs(end - ends[index])))
    assert (np.mean(errors, axis=0) < [0.005, 0.02]).all()  # The C rounds to 128ths.
    assert np.max(errors) < 0.06


def test_a_batch_links_the_nodes_that_touch_on_the_board():
    sample = samples_of(5)[30:31]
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
    for sample in samples_of(3, rules, 6, learned):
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
    network = Network(1)
    before = measure(network, unseen)
    fit(network, seen, 60, 1, 1)
    after = measure(network, unseen)
    assert after.policy < 0.85 * before.policy
    assert after.value < 0.85 * before.value


@pytest.mark.parametrize(("field", "value"), [("size", 8), ("rules", 3), ("stones", 2**64 - 1)])
def test_an_impossible_sample_never_reaches_the_c(field, value):
    samples = samples_of(5)[:3].copy()
    samples[field][1] = value
    with pytest.raises(ValueError, match=r"not within|no open position"):
        batch_of(samples)
