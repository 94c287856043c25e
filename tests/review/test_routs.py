"""A beginner who fills the centre, and is routed by level 3.5."""

import pytest

from solver.analysis.review.searcher import Searcher
from solver.analysis.review.skill import skills_in
from solver.core.game import Side
from tests.review.games import record_of, reviewed, running

ROUT = (
    "e5 d4,e8 e4,e6 d3,e3,f3 f4,f5 b2,g3,h4 c4,g4 c5,d5,h3 b3,b4 b5,e2 d2,d7 c2,e7 f2,f7 d6,f6 "
    "a3,i3 g5,g6 e1,e9 f1,f8 h2,h5 g2,g7 d1,d8 g1,i2 a2,a4 b6,i4 c1,c7 a1,h6 i1,i5 a5,b1 c3 c6,h1"
)


@pytest.fixture(scope="module")
def record():
    return record_of(ROUT)


def test_an_easy_win_does_not_make_a_master(record):
    skill = skills_in(record)[Side.BLACK]
    assert skill is None or skill.low <= 3.5 <= skill.high


def test_the_expected_margin_keeps_up_with_the_board(record):
    position = record.positions[24]
    assert position.groups(Side.BLACK)[0] - position.groups(Side.WHITE)[0] == 21
    assert Searcher(running(position.game, nodes=1000)).search(position).margin <= -15


def test_stones_that_are_lost_later_do_not_count_against_earlier_turns(record):
    review = reviewed(record, nodes=1000, level=4)
    assert review.turns[-1][0].comparison.played.margin == -26
    assert review.outlooks[15].margin > -20
    one_stone_of_three = review.turns[28][0]
    assert one_stone_of_three.comparison.best.margin > one_stone_of_three.comparison.played.margin
