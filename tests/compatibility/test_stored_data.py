"""What the release stored opens whole, gives the same tables, and resumes."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import solver
from tests.compatibility.surface import TABLES, output
from tests.records.reading import records_in

RELEASE = Path(__file__).with_name("release-0.1.0")
TOURNAMENTS = sorted(folder.name for folder in RELEASE.glob("tournament-*"))


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def meaning(record):
    start = record.root.position
    return start, record.turns, record.players, record.result, record.date, record.headers


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def assert_begins_with(table, pinned):
    """`table` has the pinned rows, in the pinned columns. A fit may round another way."""
    assert len(table) >= len(pinned)
    for row, old in zip(table, pinned, strict=False):
        now = {column: number_or_text(row[column]) for column in old}
        assert now == pytest.approx({k: number_or_text(v) for k, v in old.items()}, abs=1e-3)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("name", TOURNAMENTS)
def test_a_tournament_exports_the_same_tables(name, table):
    pinned = rows((RELEASE / "exports" / f"{name}-{table}.csv").read_text())
    exported = rows(output("export", RELEASE / name, "--table", table))
    assert len(exported) == len(pinned) == len(solver.Tournament(RELEASE / name).table(table))
    assert_begins_with(exported, pinned)


@pytest.mark.parametrize("name", TOURNAMENTS)
def test_a_tournament_exports_the_same_games_as_pgn(name):
    pinned = (RELEASE / "exports" / f"{name}.pgn").read_text()
    exported = output("export", RELEASE / name, "--format", "pgn")
    assert list(map(meaning, records_in(exported))) == list(map(meaning, records_in(pinned)))


@pytest.mark.parametrize("name", TOURNAMENTS)
def test_a_tournament_resumes_and_keeps_its_games(name, tmp_path):
    folder = shutil.copytree(RELEASE / name, tmp_path / name)
    before = rows((RELEASE / "exports" / f"{name}-games.csv").read_text())
    planned = json.loads((folder / "tournament.json").read_text())["settings"]["games"]
    output("tournament", "--resume", folder, "--games", planned + 2, "--force", "--jobs", 1)
    after = rows(output("export", folder))
    assert len(after) == len(before) // planned * (planned + 2)
    assert_begins_with(after, before)
    assert {row["reason"] for row in after} == {"rules"}


@pytest.mark.parametrize("model", ["model.net", "training/best.net"])
def test_a_model_plays(model):
    analysis = solver.analyze("e5", f'net:model="{RELEASE / model}"', nodes=50, seed=1)
    assert analysis.best in solver.Position("e5").legal_moves()
    assert analysis.score != solver.analyze("e5", "net", nodes=50, seed=1).score


def test_a_training_run_resumes_and_keeps_its_generations(tmp_path):
    folder = shutil.copytree(RELEASE / "training", tmp_path / "training")
    output("train", "--resume", folder, "--generations", 2, "--jobs", 1)
    progress = rows((folder / "progress.csv").read_text())
    assert [row["generation"] for row in progress] == ["1", "2"]
    assert_begins_with(progress, rows((RELEASE / "training" / "progress.csv").read_text()))
    for kept in (RELEASE / "training").glob("*-0001.*"):
        assert (folder / kept.name).read_bytes() == kept.read_bytes()
    assert solver.analyze("e5", f'net:model="{folder / "model-0002.net"}"', nodes=20).best
