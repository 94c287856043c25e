"""The vector replays against the plain ones."""

from random import Random

import pytest

from solver.games.complexity.engines.payoffs import PLAIN
from solver.games.complexity.notation import inserted, write_lists, write_slot
from tests.games.complexity import reference
from tests.games.complexity.positions import VARIANTS, open_position


def outcome_after(position, white, black):
    lists = tuple(map(inserted, position.lists, (white, black)))
    white_tanks, black_tanks = position.game.native.tanks_left(lists)
    return 3 * white_tanks + black_tanks


@pytest.mark.parametrize("spec", VARIANTS)
@pytest.mark.parametrize("turns", [0, 1, 2, 3, 4, 7, 9])
def test_lines_and_matrix_hold_every_replay(isa, spec, turns):
    position = open_position(spec, turns, seed=turns)
    native, slots = position.game.native, range(8 * turns + 8)
    rows = [bytes(outcome_after(position, white, black) for black in slots) for white in slots]
    assert native.matrix(position.lists) == b"".join(rows)
    for slot in slots:
        assert native.line(position.lists, 0, slot) == rows[slot]
        assert native.line(position.lists, 1, slot) == bytes(row[slot] for row in rows)


@pytest.mark.parametrize("spec", ["complexity:turns=100", "complexity:turns=100,headon=neither"])
def test_the_longest_lists(isa, spec):
    position = open_position(spec, 99, seed=5)
    native, rules, random = position.game.native, reference.Rules.of(spec), Random(1)
    matrix = native.matrix(position.lists)
    assert matrix == b"".join(native.line(position.lists, 0, slot) for slot in range(800))
    for slots in [(0, 799), (799, 799), *(random.choices(range(800), k=2) for _ in range(200))]:
        lists = reference.lists_of(write_lists(tuple(map(inserted, position.lists, slots))))
        alive = [bool(tank) for tank in reference.replay(rules, lists)[-1]]
        assert matrix[800 * slots[0] + slots[1]] == 3 * sum(alive[:2]) + sum(alive[2:])


def test_mean_scores_count_each_distinct_reply_once(isa):
    position = open_position("complexity", 6, seed=11)
    lists = reference.lists_of(position)
    means = position.game.native.mean_scores(position.lists, PLAIN.table(position, 1))
    for index, side in enumerate(("white", "black")):
        uniform = dict.fromkeys(reference.moves(lists[1 - index]), 1 / 50)
        expected = reference.scores_against(reference.Rules(), lists, side, uniform, 1)
        found = {write_slot(slot): mean for slot, mean in means[index].items()}
        assert len(set(expected.values())) > 1
        assert {move: found[move] for move in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("lists", "side", "slot"),
    [
        ((b"\x08", b"\x00"), 0, 0),
        ((b"\x00", b""), 0, 0),
        ((bytes(50), bytes(50)), 0, 0),
        ((b"", b""), 2, 0),
        ((b"", b""), 0, 8),
        ((b"", b""), 0, -1),
    ],
)
def test_nothing_out_of_range_reaches_the_c(lists, side, slot):
    with pytest.raises(ValueError, match=r"not a pair of lists|no such"):
        open_position("complexity", 0, seed=0).game.native.line(lists, side, slot)
