"""A side is called ahead only on evidence that agrees."""

from dataclasses import replace

import pytest

import solver
from solver.analysis.variant import store, text
from solver.analysis.variant.figures import Budget
from solver.analysis.variant.opening_values import OpeningValues, Value
from solver.analysis.variant.report import Report
from solver.stats.samples import SampleEstimate, share

PROVEN = {"standard": "black", "classic": "white", "lead": "black"}


@pytest.fixture(scope="module")
def small():
    variants = [f"catchup:size=3,rules={rules}" for rules in PROVEN]
    return solver.analyze_variants(variants, games=12, skip=["ladder"], seed=1, jobs=1)


def test_size_3_comes_out_as_it_is_proven(small):
    for found, winner in zip(small.as_json(), PROVEN.values(), strict=True):
        assert (found["edge"], found["proven_winner"]) == (winner, winner)
        assert [each["engine"] for each in found["budgets"]] == ["auto:nodes=200", "auto:nodes=800"]
    winning = [row["opening"] for row in small.table("openings") if row["search_score"] == 1]
    assert winning == ["c3", "a2"]


@pytest.mark.parametrize(
    ("wins", "searched", "edge"),
    [
        ((80, 75), Value(0.7), "white"),
        ((20, 25), Value(0.3), "black"),
        ((80, 25), Value(0.7), None),
        ((80, 55), Value(0.7), None),
        ((80, 75), Value(0.52), None),
        ((80, 75), Value(0.3), None),
        ((80,), Value(0.7), None),
        ((55, 55), Value(1, "white"), "white"),
        ((80, 75), Value(0, "black"), None),
        ((80, 75), None, None),
    ],
)
def test_both_budgets_and_the_search_must_agree(small, wins, searched, edge):
    report = Report.read(store.read_plan(small.folder), small.folder)
    figures = replace(
        report.variants[0],
        budgets=[Budget("", 100, share([1] * count + [0] * (100 - count))) for count in wins],
        search=searched and OpeningValues(1, searched, {}),
    )
    assert report.edge(figures) == edge


def test_the_text_gives_a_score_one_interval_and_names_what_it_cannot_tell(small):
    report = Report.read(store.read_plan(small.folder), small.folder)
    estimates = report.variants[0].estimates | {"white_score": SampleEstimate(0.6, 0.4, 0.7, 50)}
    budgets = [Budget("own", 50, SampleEstimate(0.6, 0.5, 0.7, 50))]
    first = replace(report.variants[0], estimates=estimates, budgets=budgets)
    longer = estimates | {"turns": SampleEstimate(100, 99, 101, 50)}
    report = replace(report, variants=[first, replace(report.variants[1], estimates=longer)])
    (own, _), (_, changes), (untold, _) = text.verdicts(report)
    assert "White scores 60.0% (40.0 to 70.0) with own" in own
    assert [change.partition(":")[0] for change in changes] == ["Turns"]
    assert untold.startswith(
        "Allowing for the number of comparisons, "
        "these games cannot tell it from rules=standard in: White's score; "
    )
    assert "Draws" not in untold
    assert "Turns" not in untold


@pytest.mark.parametrize(
    ("openings", "start", "proof"),
    [
        (["b2", "a1"], "from the listed openings", "each opening is a win for Black"),
        ("random:1", "from 1 random turn", "the game's start is a win for White"),
        ("balanced", "from balanced openings", "the game's start is a win for White"),
    ],
)
def test_a_verdict_says_which_openings_it_is_about(openings, start, proof):
    options = {"games": 4, "nodes": 20, "skip": ["ladder", "openings"], "seed": 1, "jobs": 1}
    report = solver.analyze_variants("catchup:size=3,rules=classic", openings=openings, **options)
    said = " ".join(str(report).split())
    assert f"catchup:size=3,rules=classic, {start}: " in said
    assert f"With perfect play {proof}, which is proven." in said
