"""The rule `window`, against known values and the reference rules."""

from functools import cache, partial
from itertools import product

import pytest

import solver
from solver.core.game import Side
from solver.games.complexity.notation import write_slot
from solver.games.registry import read_game
from tests.games.complexity import reference
from tests.games.complexity.positions import VARIANTS, analyse, open_position, position_of


def with_window(spec, window):
    return f"{spec}{',' if ':' in spec else ':'}window={window}"


@pytest.mark.parametrize("known", reference.known("complexity-windows.jsonl"))
def test_known_values_and_moves(isa, known):
    position = position_of(known["position"], known["game"])
    assert sorted(position.legal_moves("white")) == sorted(known["moves"])
    for engine in ("regret", "auto"):
        found = analyse(engine, position, depth=known["horizon"])
        assert found.score == pytest.approx(known["score"], abs=1e-4)
        assert set(found.strategies["white"]) <= set(known["moves"])


@pytest.mark.parametrize("window", range(1, 101))
def test_the_fast_replays_under_every_window(isa, window):
    spec = with_window(VARIANTS[window % len(VARIANTS)], window) + ",turns=100"
    position = open_position(spec, min(window + window % 7, 99), seed=window)
    native, rules = position.game.native, reference.Rules.of(spec)
    lists, first, slots = reference.lists_of(position), 8 * position.closed, 8 * window
    matrix = native.matrix(position.lists)
    assert len(matrix) == slots * slots
    assert position.legal_moves("black") == reference.moves(lists[1], rules.window)
    sample = range(slots) if window <= 3 else [0, 13, slots // 2, slots - 1]
    for white, black in product(sample, repeat=2):
        moves = (write_slot(first + white), write_slot(first + black))
        tanks = reference.replay(rules, tuple(map(reference.inserted, lists, moves)))[-1]
        outcome = 3 * sum(map(bool, tanks[:2])) + sum(map(bool, tanks[2:]))
        assert matrix[white * slots + black] == outcome
    for slot in sample:
        assert native.line(position.lists, 0, first + slot) == matrix[slot * slots :][:slots]
        assert native.line(position.lists, 1, first + slot) == matrix[slot::slots]


def test_a_deep_search_with_transpositions_has_the_reference_value():
    """With a window of 1, the tanks are the whole position. Walls keep their number small."""
    spec = "complexity:window=1,start=a1R+a2R+c2L+c1L,walls=a3+b3+c3+d1+d2,headon=neither,pivot=yes"
    rules = reference.Rules.of(spec)

    @cache
    def value(tanks, turns):
        white, black = any(tanks[:2]), any(tanks[2:])
        if not (white and black and turns):
            return 0.5 + (white - black) / 2
        after = partial(reference.step, rules, tanks)
        orders = reference.ORDERS
        return reference.matrix_value(
            [[value(after(w, b), turns - 1) for b in orders] for w in orders]
        )

    values = set()
    for seed in range(5):
        position = open_position(spec, 3, seed)
        found = analyse("regret:horizon=3", position).score
        tanks = reference.replay(rules, reference.lists_of(position))[-1]
        assert found == pytest.approx(value(tanks, 3), abs=1e-4)
        values.add(round(found, 3))
    assert values > {0.5}


def test_a_move_is_legal_if_an_open_place_gives_its_list():
    position = position_of("2L,1U,1U,1U/1D,2D,1L,1R", "complexity:window=2")
    assert [position.read_move(Side.WHITE, f"1U@{at}") for at in (2, 3, 4, 5)] == ["1U@4"] * 4
    for move in ("1U@1", "2L@3"):
        with pytest.raises(solver.BadInput, match="closed by the window; it must be from 4 to 5"):
            position.read_move(Side.WHITE, move)


@pytest.mark.parametrize("text", ["0", "101", "some", "", "2.5"])
def test_a_bad_window_is_refused(text):
    with pytest.raises(solver.BadInput, match="window"):
        read_game(f"complexity:window={text}")


@pytest.mark.parametrize("engine", ["auto", "auto:model=none", "regret", "mcts", "greedy"])
@pytest.mark.parametrize("window", [1, 3, 14])
def test_every_engine_keeps_to_the_window(engine, window):
    position = open_position(f"complexity:window={window}", window + 3, seed=2)
    for top in (0, 5, None):
        found = analyse(engine, position, nodes=200, top=top, side=Side.BLACK)
        assert found.best in position.legal_moves("black")
        for side in Side:
            named = [*found.strategies[side], *(c.move for c in found.candidates.get(side, ()))]
            assert set(named) <= set(position.legal_moves(side))
