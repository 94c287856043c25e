"""The C's network and its gradient against their twin in PyTorch."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from solver.games.catchup.model import Shape
from solver.training.catchup.fitting import gradient_on_cpu
from solver.training.catchup.layout import layout_of
from tests.training.test_network import bits, fitted, game_of, samples_of


@pytest.fixture(scope="module")
def torch():
    """Imported here, or every test process would spend seconds on it."""
    torch = pytest.importorskip("torch", reason="it needs PyTorch")
    torch.set_num_threads(1)
    return torch


@pytest.fixture(scope="module", params=[Shape(0, 32, 32), Shape(3, 32, 64), Shape(1, 64, 64)])
def trained(request, torch):
    variants = [(2, "standard"), (5, "classic"), (7, "lead")]
    samples = np.concatenate([samples_of(*variant, model=None) for variant in variants])
    return request.param, fitted(request.param, samples, 40, 2), samples


def test_the_search_gives_what_pytorch_gives(trained, torch):
    from solver.training.catchup.dense import encode
    from solver.training.catchup.network import forward

    shape, parameters, samples = trained
    layout, rows = layout_of(shape), encode(samples).rows
    model = layout.as_model(parameters)
    stored = torch.tensor(layout.taking(model))
    outputs, _ = forward(layout, stored, rows, as_in_search=True)
    by_row, values = outputs.log_priors.exp(), outputs.value.sigmoid()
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
            wanted = by_row[index, : len(empty)].tolist()
            moved = sum(abs(priors[bit] - prior) for bit, prior in zip(empty, wanted, strict=True))
            missed = abs(margin / game.size - outputs.final_margin[index])
            errors.append(
                (abs(value - values[index]), moved + abs(end - by_row[index, -1]), missed)
            )
    assert np.max(errors) < 0.005  # The C's exponential is that rough.


def test_the_fit_gives_the_gradient_that_pytorch_gives(trained):
    from solver.training.catchup.network import gradient_on

    shape, parameters, samples = trained
    with ThreadPoolExecutor(1) as threads:
        ours = gradient_on_cpu(threads)(shape, parameters, samples.tobytes())
    theirs = gradient_on("cpu")(shape, parameters, samples.tobytes())
    assert np.linalg.norm(ours - theirs) < 0.01 * np.linalg.norm(theirs)
