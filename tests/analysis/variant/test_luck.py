"""Chaos, luck and skill, against the reference rules and cases with known answers."""

import json
from random import Random
from statistics import fmean

import pytest

import solver
from solver.games.complexity.guesswork import SecretMoveJudge
from solver.games.complexity.traits import TRAITS
from solver.stats.samples import share_of_variance
from tests.games.complexity import reference
from tests.games.complexity.positions import MIXED, VARIANTS, open_position, position_of


@pytest.mark.parametrize("spec", [*VARIANTS, "complexity:window=3", "complexity:window=1"])
def test_chaos_is_the_share_of_moves_that_change_who_outlives_the_old_steps(spec):
    rules, shares = reference.Rules.of(spec), []

    def alive(lists):
        return list(map(bool, reference.replay(rules, lists)[-1]))

    for seed in range(6):
        position = open_position(spec, 2 * seed, seed)
        white, black = lists = reference.lists_of(position)
        changed = [
            *((reference.inserted(white, m)[:-1], black) for m in position.legal_moves("white")),
            *((white, reference.inserted(black, m)[:-1]) for m in position.legal_moves("black")),
        ]
        shares.append(fmean(alive(each) != alive(lists) for each in changed))
        assert TRAITS.chaos(position) == pytest.approx(shares[-1])
    assert any(shares) != spec.endswith("window=1")


def test_a_last_guess_between_perfect_players_is_all_luck():
    start = position_of(MIXED, "complexity:turns=7")
    mixes, judge = solver.analyze(start, "regret").strategies, SecretMoveJudge(start.game, {})
    for white in mixes["white"]:
        for black in mixes["black"]:
            end = start.play(f"{white}/{black}")
            assert judge([start, end], 0).luck == pytest.approx(end.winner.score - 0.4, abs=0.03)


def test_a_share_of_variance_and_how_often_its_interval_holds():
    random, held = Random(1), 0
    for _ in range(200):
        luck = [random.gauss(0, 3**0.5) for _ in range(100)]
        results = [each + random.gauss(0, 1) for each in luck]
        found = share_of_variance([each + random.gauss(0, 1) for each in luck], results)
        held += found.low <= 0.75 <= found.high
    assert 182 <= held <= 199
    two_decisive = share_of_variance([0.3, -0.3, *[0] * 28], [1, 0, *[0.5] * 28])
    assert (two_decisive.value, two_decisive.low, two_decisive.high) == pytest.approx((0.6, 0, 1))


def test_the_report_has_them_and_judges_games_that_lack_it(tmp_path):
    games = ["complexity:turns=14", "catchup:size=2"]
    settings = {"games": 16, "nodes": 20, "skip": ["openings"], "seed": 1, "jobs": 1}
    complexity, catchup = solver.analyze_variants(games, out=tmp_path, **settings).as_json()
    assert (catchup["luck"], catchup["luck_high"], catchup["chaos"]) == (0, 0, None)
    assert 0 < complexity["chaos_low"] < complexity["chaos"] < complexity["chaos_high"] < 0.5
    assert 1 < complexity["good_moves"] < complexity["branching"]
    assert complexity["luck"] > 0.2

    (stored,) = tmp_path.rglob("luck.json")
    assert len(json.loads(stored.read_text())["games"]) == 16
    stored.unlink()
    assert solver.VariantReport(tmp_path).as_json()[0]["luck"] is None
    resumed = solver.analyze_variants(games, out=tmp_path, resume=True, **settings)
    assert resumed.as_json()[0] == complexity

    report = solver.VariantReport(tmp_path)
    for step, rung in enumerate(complexity["ladder"], start=1):
        ladder = solver.Tournament(report.folder / "variant-1" / f"ladder-{step}")
        row = next(each for each in ladder.table("standings") if each["engine"] == rung["engine"])
        if row["wins"] and row["losses"]:
            assert 10 ** (rung["gain"] / 400) == pytest.approx(row["wins"] / row["losses"], 1e-4)
