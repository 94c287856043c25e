"""`solver analyze variant` and its API, from the games to each format."""

import csv
import gc
import io
import json
import re
import shutil
import signal
import subprocess
from statistics import fmean
from xml.etree import ElementTree

import pytest

import solver
from tests.commands import SOLVER, refusal
from tests.compatibility.surface import output
from tests.tournament.helpers import fake, wait_until

SMALL = ("catchup:size=3", "catchup:size=3,rules=classic")
QUICK = {"engine": "mcts", "nodes": 20, "games": 24, "seed": 1, "jobs": 1}
FLAGS = [word for key, value in QUICK.items() for word in (f"--{key}", str(value))]


def variant(*arguments):
    return output("analyze", "variant", *arguments)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return solver.analyze_variants(SMALL, **QUICK, out=tmp_path_factory.mktemp("variants"))


def estimates(value):
    if isinstance(value, list):
        for each in value:
            yield from estimates(each)
    elif isinstance(value, dict):
        for key in filter(lambda key: f"{key}_low" in value, value):
            yield key, value[f"{key}_low"], value[key], value[f"{key}_high"]
        yield from estimates(list(value.values()))


def test_every_figure_has_its_interval(report):
    found = list(estimates(report.as_json()))
    assert {"white_score", "draw_share", "turns", "skill", "change"} <= {name for name, *_ in found}
    for name, low, value, high in found:
        assert None in (low, high) or low <= value <= high, name


def test_the_figures_are_those_of_the_stored_games(report):
    for spec, found in zip(SMALL, report.as_json(), strict=True):
        games = report.games(spec).table()
        assert (found["game"], found["games"]) == (solver.Game(spec).spec, 24)
        assert found["distinct_games"] == len({row["moves"] for row in games}) > 12
        for key in ("white_score", "turns"):
            assert found[key] == pytest.approx(fmean(row[key] for row in games), abs=1e-6)
        assert found["skill"] == pytest.approx(sum(rung["gain"] for rung in found["ladder"]))
        assert found["skill_low"] > 0
        repeated, (_, second) = report.games(spec, "second-budget").table(), found["budgets"]
        assert second["white_score"] == pytest.approx(
            fmean(r["white_score"] for r in repeated), 1e-4
        )
        opened = report.games(spec, "openings").table()
        for opening in found["openings"]:
            own = [row for row in opened if row["moves"].split()[0] == opening["opening"]]
            assert opening["games"] == len(own) == 6
            assert opening["white_score"] == pytest.approx(
                fmean(r["white_score"] for r in own), 1e-4
            )


def test_a_variants_figures_depend_on_no_other_variant_nor_on_the_jobs(report):
    alone = solver.analyze_variants(SMALL[1], **QUICK | {"jobs": 2})
    assert alone.table() == report.table()[1:]
    games, folder = alone.games(SMALL[1]), alone.folder
    del alone
    gc.collect()
    assert len(games.table()) == 24
    del games
    gc.collect()
    assert not folder.exists()


def test_head_on_shots_that_do_no_harm_cut_the_draws():
    specs = ["complexity", "complexity:headon=neither"]
    found = solver.analyze_variants(
        specs, "greedy", games=80, skip=["ladder", "openings"], seed=1, jobs=1
    )
    default, neither = found.as_json()
    (draws,) = [each for each in neither["differences"] if each["measure"] == "draw_share"]
    assert (draws["measurable"], draws["change_high"] < -0.1) == (True, True)
    assert sum(each["share"] for each in default["draws"]) == pytest.approx(default["draw_share"])
    assert re.search(r"differs from default in:\n  Draws: -", str(found))
    assert default["skill"] is None


def test_one_game_played_twenty_times_shows_nothing():
    found = solver.analyze_variants(
        SMALL, "alphabeta:depth=1", games=20, openings="none", skip=["ladder"], seed=1, jobs=1
    )
    for each in found.as_json():
        assert (each["games"], each["distinct_games"], each["edge"]) == (20, 1, None)
        assert each["white_score_high"] - each["white_score_low"] > 0.75
        assert not any(difference["measurable"] for difference in each["differences"])
    assert "Of the 20 games of self-play, 1 is distinct" in str(found)
    assert "1 is distinct" in found.as_html()


def test_listed_openings_get_their_values_from_the_self_play():
    found = solver.analyze_variants(SMALL[0], openings=["c3", "a1 b2,b3"], skip=["ladder"], **QUICK)
    rows = found.table("openings")
    assert [(row["opening"], row["games"]) for row in rows] == [("c3", 12), ("a1 b2,b3", 12)]
    assert fmean(row["white_score"] for row in rows) == pytest.approx(
        found.table()[0]["white_score"], abs=1e-5
    )


def test_an_engine_that_only_forfeits_gives_no_figures():
    engine = fake("illegal")
    with pytest.warns(UserWarning, match="forfeit"):
        found = solver.analyze_variants(
            SMALL[0], engine, games=2, nodes=1, skip=["openings"], jobs=1
        )
    (only,) = found.as_json()
    assert (only["games"], only["white_score"], only["forfeits"]) == (0, None, 6)
    assert "forfeited 6 games" in str(found)
    assert "nan" not in found.as_html()


def test_each_format_of_a_finished_folder(report, tmp_path):
    stored = ("--resume", report.folder)
    assert variant(*stored) == f"{report}\n"
    assert json.loads(variant(*stored, "--format", "json")) == report.as_json()
    rows = list(csv.DictReader(io.StringIO(variant(*stored, "--format", "csv"))))
    assert [float(row["skill"]) for row in rows] == [each["skill"] for each in report.as_json()]
    assert variant(*stored, "--format", "csv", "--table", "draws").startswith("game,cause,share,")
    variant(*stored, "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert not re.search(r"https?:|<script|src=", page)
    plots = [ElementTree.fromstring(svg) for svg in re.findall(r"<svg viewBox.*?</svg>", page)]
    assert len(plots) == 7 + 4 + 2 + 2  # Catchup has neither draws nor luck to plot.
    assert len(plots[0].findall(".//circle")) == 2


def test_an_engines_spec_stays_text_on_the_page():
    found = solver.analyze_variants("catchup:size=2", "greedy:name=<i>&", games=2, jobs=1)
    assert "<i>" not in found.as_html()
    assert "&lt;i&gt;&amp;" in found.as_html()


def test_ctrl_c_says_how_to_go_on(tmp_path):
    command = [*SOLVER, "analyze", "variant", *SMALL, *FLAGS, "--out", tmp_path]
    command[command.index("24")] = "100000"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        wait_until((tmp_path / "variant-1" / "self-play" / "games.csv").exists)
        process.send_signal(signal.SIGINT)
        printed, said = process.communicate()
    assert (process.returncode, printed) == (130, "")
    assert f"solver analyze variant --resume {tmp_path}" in said


def test_a_report_that_was_cut_short_or_is_extended_equals_one_played_at_once(report, tmp_path):
    variant(*SMALL, *FLAGS, "--games", 4, "--out", tmp_path)
    shutil.rmtree(tmp_path / "variant-2")
    games = tmp_path / "variant-1" / "openings" / "games.csv"
    games.write_bytes(games.read_bytes()[:-150])
    with pytest.raises(solver.BadInput, match="unfinished"):
        solver.VariantReport(tmp_path)
    assert variant("--resume", tmp_path, "--games", 24, "--jobs", 1) == f"{report}\n"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"variants": []}, "at least one"),
        ({"variants": ["catchup", "catchup:size=5"]}, "given twice"),
        ({"engine": "auto:time=1"}, "leave time= out"),
        ({"engine": "regret"}, "plays complexity"),
        ({"engine": "net:model=none.net"}, "none.net"),
        ({"openings": "random:99"}, "ask for fewer"),
        ({"skip": ["draws"]}, "skip"),
        ({"games": 0}, "games"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(settings, cause, tmp_path):
    with pytest.raises(solver.BadInput, match=cause):
        solver.analyze_variants(**{"variants": "catchup", "jobs": 1} | settings, out=tmp_path / "r")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"resume": False}, "already holds"),
        ({"nodes": 21}, "differs in `nodes`"),
        ({"games": 2}, "only be raised"),
        ({"variants": SMALL[::-1]}, "differs in the variants"),
    ],
)
def test_a_stored_report_is_never_changed(report, settings, cause):
    with pytest.raises(solver.BadInput, match=cause):
        solver.analyze_variants(**{"variants": SMALL, "resume": True} | settings, out=report.folder)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "not JSON"), ('{"format": 1}', "variants"), ('{"format": 99}', "later release")],
)
def test_a_damaged_plan_is_named(text, cause, tmp_path):
    (tmp_path / "variant.json").write_text(text)
    with pytest.raises(solver.BadInput, match=f"variant.json: .*{cause}"):
        solver.VariantReport(tmp_path)


def test_the_output_cannot_replace_the_plan(report):
    arguments = ("--resume", report.folder, "-o", report.folder / "variant.json")
    assert "own record" in refusal("analyze", "variant", *arguments)
