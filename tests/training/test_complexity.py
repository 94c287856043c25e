"""Training Complexity's value: its arithmetic against plain references, and a whole run."""

import json

import numpy as np
import pytest

from solver.games.complexity.model import read_model, shipped_model
from solver.training.complexity import fitting
from solver.training.complexity.selfplay import labels_of
from tests.commands import analyze, output, refusal
from tests.games.complexity.positions import VARIANTS, open_position

TINY = ["--games", 4, "--nodes", 20, "--jobs", 1]


def features_and_values(model, positions):
    networks = [model.network(each.game) for each in positions]
    pairs = list(zip(networks, positions, strict=True))
    features = [np.frombuffer(network.features(each.lists), np.float32) for network, each in pairs]
    return np.array(features), np.array([network.value(each.lists) for network, each in pairs])


@pytest.fixture(scope="module")
def positions():
    return [open_position(spec, seed % 15, seed) for spec in VARIANTS for seed in range(30)]


def test_numpy_and_c_give_the_same_values(isa, positions):
    features, values = features_and_values(shipped_model(), positions)
    found = fitting.predict(np.frombuffer(shipped_model().parameters, "<f4"), features)
    undecided = abs(values - 0.5) < 0.49
    assert undecided.sum() > 150
    assert found[undecided] == pytest.approx(values[undecided], abs=1e-5)


def test_the_gradient_is_the_slope_of_the_error(positions):
    features, _ = features_and_values(shipped_model(), positions)
    parameters = np.frombuffer(shipped_model().parameters, "<f4").astype(float)
    random = np.random.default_rng(1)
    labels, step = random.random(len(features)), 1e-7 * random.normal(size=len(parameters))
    low, high = (
        np.mean((fitting.predict(parameters + sign * step, features) - labels) ** 2) / 2
        for sign in (-1, 1)
    )
    slope = fitting.gradient(parameters, features, labels) @ step
    assert slope == pytest.approx((high - low) / 2, rel=1e-2)


def test_a_fit_learns_its_labels(positions):
    features, labels = features_and_values(shipped_model(), positions)
    start = fitting.untrained(1)
    fitted = fitting.fit(start, features, labels.astype(np.float32), 100, 1, lambda: None)
    before, after = (np.std(fitting.predict(each, features) - labels) for each in (start, fitted))
    assert after < before / 2


def test_labels_pass_corrections_back_along_fair_draws_only():
    turns = [(0.5, 0.5, True), (0.4, 0.6, False), (0.5, 0.7, True), (0.6, 0.9, True)]
    assert labels_of(turns) == pytest.approx([0.5 + 0.8 * 0.2, 0.6, 0.7 + 0.8 * 0.3, 0.9])


def test_a_resumed_run_equals_an_unbroken_one_and_its_model_plays(tmp_path):
    whole, parts, game = tmp_path / "whole", tmp_path / "parts", "complexity:walls=b2+c3"
    text = output("train", "--game", game, "--out", whole, "--seed", 1, "--generations", 2, *TINY)
    assert f"Best model: {whole / 'best.net'} (generation 2)" in text
    output("train", "--game", game, "--out", parts, "--seed", 1, "--generations", 1, *TINY)
    output("train", "--resume", parts, "--generations", 2, "--jobs", 1)
    assert read_model(whole / "best.net") == read_model(parts / "best.net")
    assert read_model(whole / "best.net") != read_model(whole / "model-0001.net")
    engine = f"auto:model={whole / 'best.net'},nodes=100"
    assert analyze("1U/2D", "--game", game, "--engine", engine)["estimate"] is not None
    assert "not learned" not in output(
        "analyze", "position", "start", "--game", game, "--engine", engine
    )

    assert "already holds a training run" in refusal("train", "--game", game, "--out", whole)
    (whole / "games-0002.msgpack").write_bytes(b"\x91\x01")
    assert "games-0002.msgpack: the file is damaged" in damaged_run(whole)
    state = json.loads((whole / "training.json").read_text())
    (whole / "training.json").write_text(json.dumps(state | {"format": 2}))
    assert "later release" in damaged_run(whole)


def damaged_run(folder):
    return refusal("train", "--resume", folder, "--generations", 3, "--jobs", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rounds", 2], "--rounds is only for training Catchup"),
        (["--game", "catchup"], "one game"),
        (["--game", "complexity:walls=b2"], "one board"),
    ],
)
def test_settings_that_cannot_work_are_refused(arguments, cause, tmp_path):
    assert cause in refusal("train", "--game", "complexity", "--out", tmp_path / "run", *arguments)
    assert not (tmp_path / "run").exists()
