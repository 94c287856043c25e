"""The headline, the deciding turn and the lessons tell one story, in any game."""

import re
from pathlib import Path

import pytest
from msgspec import json

from solver.analysis.review.annotated import annotated
from solver.analysis.review.data import review_as_json
from solver.analysis.review.reviewer import Reviewer
from solver.analysis.review.story import headline
from solver.analysis.review.verdicts import Verdict
from solver.analysis.review.wording import comment
from solver.core.game import Side
from solver.records.pgn import write_pgn
from solver.web.reviews import review_json
from tests.review.games import record_of, reviewed, running
from tests.review.story_rules import ENDINGS, breaches, varied_game


def text_of(name):
    return (Path(__file__).with_name("data") / name).read_text(encoding="utf-8")


def review_of(name, ending=""):
    review = reviewed(record_of(text_of(name) + ending), nodes=500)
    assert breaches(review) == []
    return review


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("spec", ["catchup:size=3", "catchup:size=4,rules=lead", "complexity"])
def test_no_review_breaks_a_rule(spec, ending):
    for seed in range(2):
        assert breaches(reviewed(varied_game(spec, ending, seed), nodes=60)) == []


@pytest.mark.parametrize("ending", ["", "resign"])
def test_a_game_that_stops_in_a_proven_loss_was_lost_somewhere(ending):
    review = review_of("real-game.txt", ending)
    assert (review.loser, review.decided_at % 2) == (Side.BLACK, 0)
    assert not review.lessons[0].was_lost
    assert headline(review).startswith("The game was decided" if ending else "Black lost")


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("lost-while-winning.txt", "White lost on time in a won position"),
        ("early-resignation.txt", "White resigned in a level game"),
    ],
)
def test_a_loss_off_the_board_has_no_deciding_turn(name, told):
    review = review_of(name)
    assert review.decided_at is None
    assert headline(review).startswith(told)


@pytest.mark.parametrize(
    "name", ["wrong-turn.txt", "no-answer.txt", "sound-and-mistake.txt", "unexplained-guess.txt"]
)
def test_a_turn_that_loses_at_once_is_told_as_an_error_or_a_guess(name):
    review = review_of(name)
    last, page = review.chosen_by(review.loser)[-1], review_json(review)
    assert review.turning_point is last
    assert page["key_turn"] == last.number
    assert ("was sound" in headline(review)) != last.is_fault
    assert bool(page["turns"][-1][0]["guess"]) != last.is_fault


def test_a_proven_loss_that_the_graph_does_not_show_did_not_slip_away():
    record = record_of("game: catchup:size=3\nposition: ..W/.WB./B.WBW/.BWW/.B. b 3")
    told = headline(reviewed(record, nodes=2000, level=1))
    assert "White was lost with best play, but had a chance of 4" in told
    assert "slipped" not in told


def test_giving_a_proven_win_away_is_a_fault_at_any_level():
    position = record_of(text_of("practice-praises-loss.txt")).positions[-2]
    reviewer = Reviewer(running(position.game, nodes=500))
    for level in (1, 2, 6.5):
        tried = reviewer.judge(position, Side.BLACK, "b1,d6,f1", level)
        assert tried.verdict in (Verdict.MISTAKE, Verdict.BLUNDER)
        assert "gives away a proven win" in comment(tried)


def pgn_of(text, **options):
    review = reviewed(record_of(text), **options)
    return " ".join(write_pgn(annotated(review.record, review_json(review))).split())


def test_a_new_review_replaces_the_old_and_keeps_the_users_notes():
    first = pgn_of(text_of("review-twice.pgn"))
    assert re.search(r"a1,a2 \$[246] \{my idea \[solver: \w+\. .* marked it !\.\]\}", first)
    assert pgn_of(first) == first
    noted = first.replace("marked it !.]}", "marked it !.] and later}")
    lenient = pgn_of(noted, level=1, nodes=20)
    assert "my idea and later" in lenient
    assert lenient.count("chance fell") == lenient.count("Better is") <= 1
    assert len(re.findall(r"\$\d", lenient)) == 1


def test_a_review_of_the_last_release_is_replaced_too():
    again = pgn_of(text_of("reviewed-by-0.2.pgn"))
    assert re.search(r"\] \{\[solver: .* a1,a2 \$[246] \{my idea \[solver: .* it !\.\]\}", again)
    assert "best play" not in again


def test_a_users_mark_comes_back_when_the_review_finds_no_fault():
    old = "{[solver: Mistake. Bad. The record marked it !.]} (1... a1 {[solver: Better is a1.]})"
    again = pgn_of(f"1. e5 c4,g4 $2 {old} (1... a2 {{[solver: Better is a2.] Is it?}}) *", level=1)
    assert "c4,g4 $1 (1... a2" in again
    assert "a1" not in again


@pytest.mark.parametrize("name", ["real-game.txt", "unexplained-guess.txt"])
def test_a_stored_review_gives_the_same_pgn(name):
    review = reviewed(record_of(text_of(name)), nodes=30)
    fresh = review_json(review)
    stored = json.decode(json.encode(fresh))
    assert annotated(review.record, stored) == annotated(review.record, fresh)
    assert review_as_json(review)["chances"] == [
        point["practical"] for point in review_json(review)["points"]
    ]


def test_an_unbracketed_review_is_replaced_and_the_users_notes_stay():
    old = (
        "The game was decided in turn 2, when Black played c4,g4. Black's chance went from 60% to "
        "40%; d4,f5 keeps it at 60%. Expected finish: 1.5 behind, against even."
    )
    note = "The game was decided here, I think."
    again = pgn_of(f'[Annotator "solver"]\n\n{{{old} My own words.}} 1. e5 $1 {{{note}}} c4,g4 *')
    assert "{My own words. [solver: " in again
    assert note in again
    assert "went from 60%" not in again
