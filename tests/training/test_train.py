"""`solver train`, in tiny runs."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from solver.core.errors import BadInput
from solver.games.catchup.model import read_model
from solver.training.catchup.folder import Folder
from solver.training.catchup.plan import Plan
from solver.training.catchup.samples import SAMPLE
from solver.training.catchup.window import Window
from tests import commands
from tests.commands import SOLVER, analyze, output, refusal
from tests.tournament.helpers import wait_until

TINY = ("--game", "catchup:size=4", "--games", 30, "--nodes", 30, "--gate-games", 20)
TINY += ("--rounds", 1, "--phases", 2, "--seed", 1, "--generations", 2, "--jobs", 1)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train") / "a run"
    assert f"Best model: {folder / 'best.net'}" in output("train", "--out", folder, *TINY)
    return folder


def progress(folder):
    with (folder / "progress.csv").open() as file:
        return [
            {key: value for key, value in row.items() if "seconds" not in key}
            for row in csv.DictReader(file)
        ]


def test_the_first_model_beats_an_untrained_one_and_plays(run):
    first, _ = progress(run)
    assert (first["gate_games"], first["promoted"]) == ("20", "true")
    assert int(first["gate_wins"]) >= 16
    assert analyze("e5", "--engine", f"net:model={run / 'best.net'}", "--nodes", 50)["nodes"] == 50


def test_a_killed_run_resumes_to_the_same_models(run, tmp_path):
    process = subprocess.Popen([*SOLVER, "train", "--out", tmp_path, *map(str, TINY)])
    try:
        wait_until((tmp_path / "samples-0001.npz").exists)
    finally:
        process.kill()
        process.wait()
    assert "Generation 2" in output("train", "--resume", tmp_path, "--jobs", 1)
    assert progress(tmp_path) == progress(run)
    assert (tmp_path / "model-0002.net").read_bytes() == (run / "model-0002.net").read_bytes()


def test_a_run_with_nothing_to_do_or_to_show_says_so(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy")
    state = copy / "training.json"
    state.write_text(state.read_text().replace('"promoted": true', '"promoted": false'))
    warnings = commands.run("train", "--resume", copy, "--generations", 1).stderr
    assert "is at generation 2" in warnings
    assert "the best is untrained" in warnings


def test_a_run_goes_on_from_a_model_of_the_first_format(tmp_path):
    start = Path(__file__).parents[1] / "compatibility" / "release-0.1.0" / "model.net"
    flags = ("--games", 4, "--nodes", 10, "--gate-games", 2, "--generations", 1, "--jobs", 1)
    output("train", "--out", tmp_path, "--start", start, "--game", "catchup:size=3", *flags)
    assert (tmp_path / "model-0000.net").read_bytes() == start.read_bytes()
    model = read_model(tmp_path / "model-0001.net")
    assert (model.format, model.shape) == (2, read_model(start).shape)


@pytest.mark.parametrize(("flags", "phases"), [((), 2), (("--phases", 6), 6), (("--phases", 1), 1)])
def test_a_run_keeps_or_changes_its_starting_models_phases(run, tmp_path, flags, phases):
    flags += ("--games", 2, "--nodes", 10, "--gate-games", 2, "--generations", 1, "--jobs", 1)
    start = run / "best.net"
    output("train", "--out", tmp_path, "--start", start, "--game", "catchup:size=2", *flags)
    assert read_model(tmp_path / "model-0001.net").phases == phases


@pytest.mark.parametrize(("start", "oldest"), [(None, 3), ("shipped", 1)])
def test_only_a_run_from_nothing_forgets_its_first_games_early(tmp_path, start, oldest):
    folder, samples = Folder(tmp_path, Plan(1, start=start)), np.zeros(25, dtype=SAMPLE)
    samples["size"] = 5
    for generation in range(1, 7):
        samples["value"] = generation
        samples["value"][0] = -1  # It is held out.
        folder.write_samples(generation, [samples.tobytes()], 10, 0)
    window = Window(folder)
    window.move(6, samples)
    seen, newest = window.samples(0)
    assert newest == 24
    assert seen["value"].tolist() == np.repeat(range(6, oldest - 1, -1), 24).tolist()


def test_a_run_is_never_overwritten(run):
    assert "already holds a training run" in refusal("train", "--out", run)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--width", "48"), "32"),
        (("--start", "no.net"), "model no.net: cannot read it"),
        (("--games", "0"), "out of range"),
        (("--resume", ".", "--rounds", "2"), "leave out --rounds"),
    ],
)
def test_bad_flags_are_named(arguments, cause, tmp_path):
    assert cause in refusal("train", *arguments, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_damaged_or_newer_folder_is_named(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy")
    for name in ("fit-0002.npz", "samples-0002.npz"):
        (copy / name).write_bytes((run / name).read_bytes()[:999])
    with pytest.raises(BadInput, match=r"fit-0002\.npz: the file is damaged"):
        Folder.read(copy).fit(2)
    with pytest.raises(BadInput, match=r"samples-0002\.npz: the file is damaged"):
        Folder.read(copy).samples(2)
    stored = json.loads((run / "training.json").read_text())
    for text, cause in [
        (json.dumps(stored | {"format": 3}), "later release"),
        (json.dumps(stored | {"generations": [{}]}), "wrong type"),
        (json.dumps(stored).replace('"generation": 1,', '"generation": 1.5,'), "wrong type"),
        (json.dumps(stored | {"plan": stored["plan"] | {"variants": [None]}}), "unknown game"),
        ("9" * 5000, "too large"),
    ]:
        (copy / "training.json").write_text(text)
        with pytest.raises(BadInput, match=cause):
            Folder.read(copy)


def test_playing_imports_neither_pytorch_nor_numpy():
    code = "import sys, solver.cli.main as cli; sys.argv[1:] = 'analyze position --nodes 9'.split()"
    code += "; cli._run(); assert not {'torch', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
