"""`auto` recommends by its estimate, and what it certifies is true of what it recommends."""

import pytest

from solver.core.game import Side, Winner
from tests.commands import analyze, output
from tests.games.complexity import reference
from tests.games.complexity.positions import (
    BLACK_CORNERED,
    MIXED,
    VARIANTS,
    analyse,
    last_turns,
    open_position,
    position_of,
)


@pytest.mark.parametrize(
    ("position", "nodes", "horizon"),
    [(position_of(MIXED), 100, 1), (position_of("1U,1R/2R,1U", VARIANTS[4]), 2500, 2)],
)
def test_the_gap_and_the_scores_are_those_of_the_strategies_shown(position, nodes, horizon):
    found = analyse("auto", position, top=3, nodes=nodes)
    rules, lists = reference.Rules.of(position.game.spec), reference.lists_of(position)
    scores = {
        side: reference.scores_against(
            rules, lists, side.value, found.strategies[side.other], horizon
        )
        for side in Side
    }
    upper, lower = max(scores[Side.WHITE].values()), min(scores[Side.BLACK].values())
    assert found.certificate.horizon == horizon
    assert upper - lower - 1e-9 <= found.certificate.gap <= upper - lower + 2e-4
    losses = (found.score - lower, upper - found.score)
    assert found.certificate.mix_losses == pytest.approx(losses, abs=3e-4)
    assert found.certificate.score_error < 1e-4
    exact = analyse("regret", position, depth=horizon).score
    assert found.score == pytest.approx(exact, abs=1e-4)
    for side in Side:
        assert [each.move for each in found.mixes[side]] == list(found.strategies[side])
        for each in (*found.candidates[side], *found.mixes[side]):
            assert each.score == pytest.approx(scores[side][each.move], abs=1e-4)


@pytest.mark.parametrize("turns", [0, 1, 2, 8])
def test_moves_are_ranked_by_estimates_that_differ_also_in_the_first_turns(turns):
    found = analyse("auto", open_position("complexity", turns, 2), top=None, nodes=4000)
    for side in Side:
        estimates = [side.share(each.estimate) for each in found.candidates[side]]
        assert len(estimates) == 7 * turns + 8
        assert estimates == sorted(estimates, reverse=True)
        assert estimates[0] > estimates[-1] + 0.001
        mean = sum(each.probability * each.estimate for each in found.mixes[side])
        assert mean == pytest.approx(found.estimate, abs=1e-3)
    assert max(found.strategies[Side.WHITE].values()) < 0.9


def test_a_known_result_is_not_estimated():
    position = position_of("2L,1U,2L/2R,1R,2L", BLACK_CORNERED)
    won = analyse("auto", position, top=None, nodes=3000)
    assert (won.winner, won.score, won.estimate, won.certificate.gap) == (Winner.WHITE, 1, 1, 0)
    assert {each.estimate for each in won.mixes[Side.WHITE]} == {1}
    last = analyse("auto", position_of(MIXED, "complexity:turns=7"))
    assert last.estimate == last.score == pytest.approx(0.4, abs=1e-4)
    assert last.certificate.gap < 1e-4


def test_in_play_a_forced_win_is_never_mixed_with_anything_less():
    won = [p for p in last_turns() if analyse("regret", p).winner is Winner.WHITE]
    for position in won:
        found = analyse("auto:contempt=25,punish=50", position, top=0, nodes=200)
        rules, lists = reference.Rules.of(position.game.spec), reference.lists_of(position)
        replies = reference.scores_against(rules, lists, "black", found.strategies[Side.WHITE], 1)
        assert (found.winner, min(replies.values())) == (Winner.WHITE, pytest.approx(1))
    assert won


def test_punish_counts_on_one_turn_moves_but_not_on_a_mere_suspicion():
    specs = ("auto:punish=0", "auto", "auto:tune.doubt=0")
    plain, unsure, punishing = (
        analyse(spec, position_of(MIXED), top=0, nodes=2000) for spec in specs
    )
    assert punishing.estimate > plain.estimate == unsure.estimate


@pytest.mark.parametrize("engine", ["auto", "mcts"])
def test_one_sides_move_gets_an_estimate(engine):
    found = analyze(MIXED, "--engine", engine, "--nodes", 600, "--candidate", "white=2D@7")
    (asked,) = (each for each in found["candidates"]["white"] if each["move"] == "2D@7")
    assert 0 <= asked["estimate"] <= 1
    assert 0 <= asked["score"] <= 1


@pytest.mark.parametrize("engine", ["auto", "mcts", "regret", "greedy"])
def test_every_move_of_a_mix_has_a_score(engine):
    found = analyze(MIXED, "--engine", engine, "--nodes", 600, "--top", 1)
    assert all(each["score"] is not None for mix in found["strategies"].values() for each in mix)
    assert (found["estimate"] is None) == (engine in ("regret", "greedy"))


def test_the_text_keeps_the_estimate_apart_from_the_certificate():
    text = output("analyze", "position", MIXED, "--nodes", 600)
    assert "(an estimate)" in text
    assert "not certified" in text
    assert "White's estimate" in text
    assert "not learned" not in text


def test_a_board_that_was_not_learned_is_said_to_be_so():
    text = output("analyze", "position", "start", "--game", VARIANTS[1], "--nodes", 300)
    assert "not learned with this start, walls and window" in text
