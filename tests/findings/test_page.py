"""The whole pipeline in quick mode, and the page as a function of the CSVs."""

import ast
import json
import math
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import solver
from findings.__main__ import main
from findings.catchup import balance
from findings.complexity import ladder, variants
from findings.figures import Figures, read_csv
from findings.page import write_page
from findings.studies import STUDIES
from solver.games.complexity.presets import PRESETS
from solver.stats.samples import SampleEstimate

ROOT = Path(__file__).parents[2]
PUBLISHED = ROOT / "results"


def findings(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing is most of what writing the page costs."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *arguments, **options: None)


def check_results(folder):
    page = (folder / "README.md").read_text()
    assert "Not measured" not in page
    assert len(re.findall(r"\]\(#", page)) == len(STUDIES)
    files = [*folder.glob("plots/*"), *folder.glob("data/*")]
    linked = set(re.findall(r"\]\(((?:plots|data)/[^)]+)\)", page))
    assert linked == {str(path.relative_to(folder)) for path in files}
    for study in STUDIES:
        for row in read_csv(study.path(folder)):
            value, low, high = (float(row[column]) for column in ("value", "low", "high"))
            assert not int(row["n"]) or low <= value <= high, row
            assert row["status"] == "estimated" or low == high, row
    moves = Figures.read(folder / "data/complexity-size.csv").series("distinct moves", "rules")
    assert [each.value for each in moves.values()] == [7 * orders + 8 for orders in range(100)]
    small = Figures.read(folder / "data/catchup-small.csv")
    known = json.loads((ROOT / "tests/games/catchup/known/catchup-small.json").read_text())
    openings = {each["game"]: each["winning_openings"] for each in known}
    for subject in small.subjects("White's score after the opening"):
        scores = small.series("White's score after the opening", subject)
        game = "catchup:size={},rules={}".format(*subject.split())
        assert [cell for cell, each in scores.items() if each.value] == openings[game]


def test_quick_mode_runs_every_study_and_resumes_a_lost_one_the_same_on_more_cores(
    tmp_path, request
):
    done = findings("--quick", "--jobs", 1, "--out", tmp_path)
    assert done.exit_code == 0, done.output
    assert "ran in quick mode" in (tmp_path / "README.md").read_text()
    check_results(tmp_path)

    request.getfixturevalue("undrawn")
    lost = tmp_path / "data/complexity-width.csv"
    figures = lost.read_text()
    lost.unlink()
    assert "Not measured yet: complexity-width." in write_page(tmp_path).read_text()
    done = findings("--resume", "--quick", "--jobs", 2, "--out", tmp_path)
    assert re.findall("Running (.*)", done.stderr) == ["complexity-width"]
    assert lost.read_text() == figures


def estimate(value, margin):
    return SampleEstimate(value, value - margin, value + margin, 100)


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize(
    ("score", "edge", "chance"),
    [(0.9, "White is ahead", "**Yes"), (0.4, "Black is ahead", "**No")],
)
def test_verdicts_follow_the_data(tmp_path, score, edge, chance):
    figures = Figures.read(PUBLISHED / "data/catchup-balance.csv")
    for cell in figures.subjects("White's chance"):
        for search in figures.series("White's chance", cell):
            figures.add("White's chance", cell, estimate(score, 0), search)
    assert edge in balance.section(figures, tmp_path).answer
    figures = Figures.read(PUBLISHED / "data/complexity-ladder.csv")
    figures.add("score against", figures.engine, estimate(score, 0.05), "random")
    assert chance in ladder.section(figures, tmp_path).answer


def test_the_best_variant_has_the_least_luck_of_the_playable_and_skilful():
    figures = Figures()
    for name, draws, skill, luck in (
        (variants.DEFAULT, 0.0, 400, 0.95),
        ("drawn", 0.1, 990, 0.1),
        ("window=1", 0.0, 990, 0.1),
        ("shallow", 0.0, 500, 0.2),
        ("beaten", 0.0, 700, 0.9),
        ("nearly", 0.01, 800, 0.52),
        ("best", 0.02, 780, 0.5),
    ):
        for stage in (variants.SEARCH, variants.CHECK):
            figures.add(variants.DRAWS, name, estimate(draws, 0.03), stage)
            figures.add(variants.SKILL, name, estimate(skill, 50), stage)
            figures.add(variants.LUCK, name, estimate(luck, 0.03), stage)
    assert variants.frontier(figures) == ["shallow", "best", "nearly"]
    assert variants.finalists(figures) == ["nearly", "best", "shallow", "beaten", variants.DEFAULT]
    assert variants.recommended(figures) == ["best", "nearly"]


@pytest.mark.usefixtures("undrawn")
@pytest.mark.parametrize("stage", [variants.SEARCH, variants.CHECK])
def test_a_variant_is_said_to_have_less_luck_only_if_it_has_at_both_budgets(stage, tmp_path):
    figures = Figures.read(PUBLISHED / "data/complexity-variants.csv")
    assert "less luck than the default" in variants.section(figures, tmp_path).answer
    luck = figures.get(variants.LUCK, variants.recommended(figures)[0], stage)
    figures.add(variants.LUCK, variants.DEFAULT, luck, stage)
    assert "None has less luck" in variants.section(figures, tmp_path).answer


@pytest.mark.usefixtures("undrawn")
def test_the_published_page_is_that_of_the_published_data(tmp_path):
    shutil.copytree(PUBLISHED / "data", tmp_path / "data")
    page = write_page(tmp_path).read_text()
    assert page == (PUBLISHED / "README.md").read_text()
    check_results(PUBLISHED)
    assert "quick mode" not in page


def test_the_board_offers_the_best_variant_by_name():
    best = variants.recommended(Figures.read(PUBLISHED / "data/complexity-variants.csv"))[0]
    specs = [preset.spec for preset in PRESETS]
    assert specs[1] == f"complexity:{best}"
    assert [solver.Game(spec).spec for spec in specs] == specs


def test_figures_come_back_from_their_csv(tmp_path):
    figures = Figures("mcts:nodes=5,playouts=uniform")
    figures.add("turns", "a,b", first := SampleEstimate(1.5, -math.inf, 2.25, 7), 3)
    figures.add("turns", "a,b", second := SampleEstimate(8, 8, 8, 1, proven=True))
    figures.write(tmp_path / "some.csv")
    read = Figures.read(tmp_path / "some.csv")
    assert (read.series("turns", "a,b"), read.get("turns", "a,b")) == ({"3": first}, second)
    assert read.engine == figures.engine


def test_quick_mode_cannot_replace_the_published_page():
    assert findings("--quick").exit_code == 2


def test_a_damaged_csv_is_named(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/catchup-small.csv").write_text("measure,value\nx,y\n")
    done = findings("catchup-small", "--resume", "--out", tmp_path)
    assert done.exit_code == 2
    assert "run catchup-small again" in done.stderr


def test_the_studies_use_only_the_public_api_and_the_statistics():
    used = set()
    for path in (ROOT / "findings").rglob("*.py"):
        text = path.read_text()
        assert not re.search(r"from solver(?!\.stats\.)|import solver\.", text), path
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "solver":
                used.add(node.attr)
    assert "analyze" in used
    assert used <= set(solver.__all__)
