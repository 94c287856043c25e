"""How `auto` leans towards the moves that gain against a one-turn opponent."""

import math

import pytest

from solver.core.engine import Control
from solver.core.game import Side
from solver.games.complexity.engines.horizon import Horizons, Task
from solver.games.complexity.engines.payoffs import PLAIN
from solver.games.complexity.engines.strategies import SIDES, SearchContext
from solver.games.complexity.notation import distinct_slots, write_slot
from tests.games.complexity import reference
from tests.games.complexity.positions import MIXED, VARIANTS, position_of


def one_turn_odds(position, side):
    table = PLAIN.table(position, 1)
    odds = position.game.native.one_turn_strategy(position.lists, table, SIDES.index(side))
    return {write_slot(slot): probability for slot, probability in odds.items()}


def solve(position, horizon, **details):
    task = Task(position.lists, horizon, PLAIN.table(position, horizon), **details)
    return Horizons(position.game, 1 << 20, 1).solve(task, SearchContext(Control(), math.inf, None))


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


def test_each_reply_to_fixed_moves_is_scored_over_two_turns():
    position = position_of("1U,1R/2R,1U", VARIANTS[4])
    scored = solve(position, 2, fixed=([], [1, 6, 6, 20]), explained=True)
    odds = {write_slot(1): 0.25, write_slot(6): 0.5, write_slot(20): 0.25}
    rules, lists = reference.Rules.of(VARIANTS[4]), reference.lists_of(position)
    expected = reference.scores_against(rules, lists, "white", odds, 2)
    assert len(set(expected.values())) > 3
    for slot in distinct_slots(position.lists[0]):
        assert scored.move_intervals[0][slot] == pytest.approx(
            (expected[write_slot(slot)],) * 2, abs=1e-4
        )


@pytest.mark.parametrize("side", Side)
def test_a_bonus_shifts_the_odds_and_costs_no_more_than_itself(side):
    position, own = position_of(MIXED), SIDES.index(side)
    plain = solve(position, 1)
    unplayed = next(
        s for s in distinct_slots(position.lists[own]) if s not in plain.strategies[own]
    )
    for size in (0.05, 1.25):
        leaning = solve(position, 1, bonus=[{unplayed: size} if s is side else {} for s in Side])
        guaranteed = min(map(side.share, (leaning.lower, leaning.upper)))
        assert side.share(0.4) - size - 1e-4 <= guaranteed <= side.share(0.4)
    assert leaning.strategies[own] == {unplayed: 1}
