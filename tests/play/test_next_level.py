"""The level that is suggested after a game."""

from statistics import median

from solver.core.game import Side
from solver.games.registry import read_game
from solver.play.next_level import next_level
from tests.review.test_levels import games


def test_following_the_suggestions_leads_to_the_players_level():
    start, levels = read_game().start(), [1]
    for _ in range(20):
        (record,) = games(start, (4.5, levels[-1]), 1, seed=len(levels))
        levels.append(next_level(record, Side.WHITE, levels[-1]))
        assert (levels[-1] > levels[-2]) == (record.winner == "white")
    assert levels[3] > 2.5
    assert 3.75 <= median(levels[8:]) <= 5.25
