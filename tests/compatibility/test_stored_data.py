"""What a release stored opens whole, gives the same tables, and resumes."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import solver
from tests.compatibility.surface import TABLES, output
from tests.records.reading import records_in

FIRST, LAST = RELEASES = [
    Path(__file__).with_name(f"release-{name}") for name in ("0.1.0", "2670143")
]
TOURNAMENTS = pytest.mark.parametrize(
    ("release", "name"),
    [
        pytest.param(release, folder.name, id=f"{release.name}/{folder.name}")
        for release in RELEASES
        for folder in sorted(release.glob("tournament-*"))
    ],
)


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
@TOURNAMENTS
def test_a_tournament_exports_the_same_tables(release, name, table):
    pinned = rows((release / "exports" / f"{name}-{table}.csv").read_text())
    exported = rows(output("export", release / name, "--table", table))
    assert len(exported) == len(pinned) == len(solver.Tournament(release / name).table(table))
    assert_begins_with(exported, pinned)


@TOURNAMENTS
def test_a_tournament_exports_the_same_games_as_pgn(release, name):
    pinned = (release / "exports" / f"{name}.pgn").read_text()
    exported = output("export", release / name, "--format", "pgn")
    assert list(map(meaning, records_in(exported))) == list(map(meaning, records_in(pinned)))


@TOURNAMENTS
def test_a_tournament_resumes_and_keeps_its_games(release, name, tmp_path):
    folder = shutil.copytree(release / name, tmp_path / name)
    before = rows((release / "exports" / f"{name}-games.csv").read_text())
    planned = json.loads((folder / "tournament.json").read_text())["settings"]["games"]
    output("tournament", "--resume", folder, "--games", planned + 2, "--force", "--jobs", 1)
    after = rows(output("export", folder))
    assert len(after) == len(before) // planned * (planned + 2)
    assert_begins_with(after, before)
    assert {row["reason"] for row in after} == {"rules"}


@pytest.mark.parametrize(
    "model", [FIRST / "model.net", FIRST / "training/best.net", LAST / "training/best.net"]
)
def test_a_model_plays(model):
    analysis = solver.analyze("e5", f'net:model="{model}"', nodes=50, seed=1)
    assert analysis.best in solver.Position("e5").legal_moves()
    assert analysis.score != solver.analyze("e5", "net", nodes=50, seed=1).score


@pytest.mark.parametrize(
    ("run", "position", "engine"),
    [
        (FIRST / "training", "e5", "net"),
        (LAST / "training", "e5", "net"),
        (LAST / "training-value", "1U/2D", "auto"),
    ],
)
def test_a_training_run_resumes_and_keeps_its_generations(run, position, engine, tmp_path):
    folder = shutil.copytree(run, tmp_path / "training")
    output("train", "--resume", folder, "--generations", 2, "--jobs", 1)
    progress = rows((folder / "progress.csv").read_text())
    assert [row["generation"] for row in progress] == ["1", "2"]
    assert_begins_with(progress, rows((run / "progress.csv").read_text()))
    for kept in run.glob("*-0001.*"):
        assert (folder / kept.name).read_bytes() == kept.read_bytes()
    assert solver.analyze(position, f'{engine}:model="{folder / "model-0002.net"}"', nodes=20).best


def test_a_report_on_variants_keeps_its_figures_and_takes_more_games(tmp_path):
    folder = shutil.copytree(LAST / "variant", tmp_path / "variant")
    pinned = json.loads((LAST / "exports" / "variant.json").read_text())
    for old, new in zip(pinned, solver.VariantReport(folder).as_json(), strict=True):
        # The interval of White's score counts opening lines, and skill only decisive games.
        kept = (key for key in old if "skill" not in key and "white_score_" not in key)
        plain = {key: old[key] for key in kept if not isinstance(old[key], list)}
        assert {key: new[key] for key in plain} == pytest.approx(plain)
        assert [rung["score"] for rung in new["ladder"]] == [r["score"] for r in old["ladder"]]
    more = ("--games", 6, "--force", "--jobs", 1, "--format", "json")
    resumed = json.loads(output("analyze", "variant", "--resume", folder, *more))
    assert [(each["games"], each["luck"] is None) for each in resumed] == [(6, False)] * 2
