"""What happened in each step of a replay, against the reference rules."""

from random import Random

import pytest

from solver.games.complexity.notation import ORDERS
from solver.games.complexity.replay import trace
from solver.games.registry import read_game
from tests.games.complexity import reference

SPECS = [
    "complexity",
    "complexity:pivot=yes,follow=no,walls=b2+c3",
    "complexity:headon=neither,start=b1U+a2R+c3D+b4D",
]


def names(tanks):
    return tuple(tank and str(tank) for tank in tanks)


def random_lists(random, lengths):
    return tuple(bytes(random.randrange(8) for _ in range(length)) for length in lengths)


@pytest.mark.parametrize("spec", SPECS)
def test_shots_go_from_a_cannon_to_the_tank_in_front_of_it(spec):
    game, rules, random, hits = read_game(spec), reference.Rules.of(spec), Random(1), 0
    for _ in range(200):
        lists = random_lists(random, (20, 20))
        steps = trace(game.native, lists)
        expected = reference.replay(rules, [[ORDERS[order] for order in each] for each in lists])
        assert [names(step.tanks) for step in steps] == expected[1:]
        for moved, shots in steps:
            for shooter, victim in shots:
                hits += 1
                assert shooter // 2 != victim // 2
                assert moved[shooter].front == moved[victim].cell
                assert rules.headon == "both" or moved[victim].front != moved[shooter].cell
    assert hits > 100


@pytest.mark.parametrize(
    ("spec", "white", "black", "last"),
    [
        ("complexity", ["1U"], [], ("a2U", "d1U", "d4D", "a4D")),
        ("complexity:pivot=yes", [], ["1R"], ("a1U", "d1U", "d4R", "a4D")),
        ("complexity", ["2U", "2U"], ["2R"], ("a1U", None, None, "b4R")),
        ("complexity", ["2U", "2U"], ["1U"], ("a1U", None, None, "a4D")),
        ("complexity", ["1R", "1U", "1U"], ["2R", "1U"], ("b3U", "d1U", "d4D", None)),
    ],
)
def test_a_side_whose_list_has_run_out_stands_still_and_can_be_hit(spec, white, black, last):
    lists = tuple(bytes(map(ORDERS.index, orders)) for orders in (white, black))
    assert names(trace(read_game(spec).native, lists)[-1].tanks) == last
