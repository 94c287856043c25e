"""`solver analyze position` on Complexity, as a user or a script sees it."""

import csv

import pytest

from tests.commands import analyze, output, refusal
from tests.games.complexity.positions import MIXED

FIELDS = "game position turn over winner replay horizon score gap strategies candidates"
LATER_FIELDS = "unfinished nodes seconds estimate score_error mix_loss"
BOTH_OUT = "1D,2R,1U,2L/1D,1D,1R,2D"


def test_json_has_the_contract_fields():
    found = analyze(MIXED, "--engine", "regret:horizon=1", "--top", 1)
    assert list(found) == [*FIELDS.split(), *LATER_FIELDS.split()]
    assert (found["game"], found["turn"], found["horizon"]) == ("complexity", 6, 1)
    assert found["score"] == pytest.approx(0.4, abs=found["score_error"] + 1e-12)
    for side in ("white", "black"):
        assert sum(each["probability"] for each in found["strategies"][side]) == 1
        assert len(found["strategies"][side]) > len(found["candidates"][side]) == 1


def test_a_sampling_engine_gives_no_certificate():
    found = analyze(MIXED, "--engine", "mcts", "--nodes", 500)
    assert (found["gap"], found["horizon"], found["winner"]) == (None, None, None)
    assert "not certified" in output("analyze", "position", MIXED, "--engine", "mcts", "--nodes", 9)


def test_a_finished_game_is_no_error():
    found = analyze(BOTH_OUT)
    assert (found["over"], found["winner"], found["score"]) == (True, "draw", 0.5)
    assert (found["horizon"], found["gap"]) == (0, 0)
    assert found["strategies"] == found["candidates"] == {"white": [], "black": []}


def test_text_draws_each_step_with_its_losses():
    text = output("analyze", "position", BOTH_OUT)
    expected = [
        "  Start              1. 1D/1D           2. 2R/1D           3. 1U/1R",
        "4 B2v  .   .  B1v    B2v  .   .   .     B2v  .   .   .     B2v  .   .   .",
        "3  .   .   .   .      .   .   .  B1v     .   .   .   .      .   .   .   .",
        "2  .   .   .   .      .   .   .   .      .   .   .  xxv    W1^  .   .   .",
        "1 W1^  .   .  W2^    W1^  .   .  W2^    W1^  .   .  xx^     .   .   .   .",
        "   a   b   c   d      a   b   c   d      a   b   c   d      a   b   c   d",
        "                                        W2 hits B1, d2",
        "                                        B1 hits W2, d1",
    ]
    assert "\n".join(expected) in text
    assert "both sides are out of tanks" in text


def test_text_says_that_the_moves_tie_only_where_they_do():
    assert "moves tie" in output("analyze", "position", "-/-", "--engine", "regret:nodes=1000")
    mixed = output("analyze", "position", MIXED, "--engine", "regret:horizon=1")
    assert "moves tie" not in mixed
    assert "Over the next turn, White scores 40.0% and Black 60.0%." in mixed


def test_csv_has_a_row_for_each_candidate_and_one_for_a_finished_game():
    arguments = ["--file", "-", "--top", 2, "--nodes", 10, "--format", "csv"]
    text = output("analyze", "position", *arguments, input=f"{MIXED}\n{BOTH_OUT}\n")
    rows = [(row["side"], row["rank"], row["winner"]) for row in csv.DictReader(text.splitlines())]
    sides = [(side, rank, "") for side in ("white", "black") for rank in "12"]
    assert rows == [*sides, ("", "", "draw")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["1U,2U/1D"], "equal length"),
        ([MIXED, "--candidate", "1U@1"], "--candidate: '1U@1' is not a joint move"),
        ([MIXED, "--engine", "regret:horizon=0"], "horizon: 0 is out of range"),
        ([MIXED, "--game", "catchup"], "the input is complexity"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    assert cause in refusal("analyze", "position", *arguments)
