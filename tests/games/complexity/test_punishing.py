"""How `auto` leans towards the moves that gain against a one-turn opponent."""

import pytest

from solver.core.game import Side
from solver.games.complexity.engines.payoffs import PLAIN
from solver.games.complexity.engines.strategies import SIDES
from solver.games.complexity.notation import write_slot
from tests.games.complexity import reference
from tests.games.complexity.positions import MIXED, position_of


def one_turn_odds(position, side):
    table = PLAIN.table(position, 1)
    odds = position.game.native.one_turn_strategy(position.lists, table, SIDES.index(side))
    return {write_slot(slot): probability for slot, probability in odds.items()}


@pytest.mark.parametrize("side", Side)
def test_the_model_plays_one_turn_well(isa, side):
    position = position_of(MIXED)
    odds, lists = one_turn_odds(position, side), reference.lists_of(position)
    replies = reference.scores_against(reference.Rules(), lists, side.other.value, odds, 1)
    assert sum(odds.values()) == pytest.approx(1)
    assert min(map(side.share, replies.values())) == pytest.approx(side.share(0.4), abs=0.02)


def test_the_model_spreads_over_moves_that_tie():
    assert list(one_turn_odds(position_of("-/-"), Side.BLACK).values()) == pytest.approx(
        [1 / 8] * 8
    )
