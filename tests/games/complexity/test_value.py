"""The learned value, and the search that uses it, against plain references."""

import math
from random import Random

import numpy as np
import pytest
from scipy.optimize import linprog

from solver.core.engine import Control
from solver.core.errors import BadInput
from solver.core.game import Side
from solver.games.complexity.engines.opponent import Opponent
from solver.games.complexity.engines.strategies import SearchContext
from solver.games.complexity.engines.value_search import ValueSearch, ValueTask
from solver.games.complexity.model import Model, read_model, shipped_model
from solver.games.complexity.native import native_module
from tests.games.complexity.positions import ISAS, MIXED, VARIANTS, open_position, position_of

SHARP = "1D,1R,2U,1U,1R/2R,2D,2R,1U,1D"


def value(position):
    if position.winner:
        return position.winner.score
    return shipped_model().network(position.game).value(position.lists)


def whole_matrix(position, entry=value):
    slots = [position.slots(side) for side in Side]
    rows = [[entry(position.after_slots((w, b))) for b in slots[1]] for w in slots[0]]
    return slots, np.array(rows)


def game_value(matrix):
    rows, columns = matrix.shape
    return -linprog(
        [0] * rows + [-1],
        np.c_[-matrix.T, np.ones(columns)],
        np.zeros(columns),
        [[1] * rows + [0]],
        [1],
    ).fun


def searched(position, depth=1, threads=1, nodes=None, **details):
    search = ValueSearch(position.game, shipped_model(), 1 << 25, threads)
    context = SearchContext(Control(), math.inf, nodes)
    search.start(ValueTask(position.lists, **details), context)
    search.widen(context)
    list(search.steps(context, depth))
    return search


def odds_of(search, slots):
    return [np.array([search.strategy(side).get(s, 0) for s in slots[side]]) for side in (0, 1)]


def exchanged(text, letters):
    return text.translate(str.maketrans(letters, letters[::-1]))


def test_the_value_has_the_symmetries_of_the_board():
    differences, leads = [], []
    for seed in range(100):
        position = open_position("complexity", seed % 14, seed)
        white, black = str(position).split("/")
        mirrored = position_of(exchanged(str(position), "1LR2"))
        swapped = position_of(exchanged(f"{black}/{white}", "ULRD"))
        differences += [value(mirrored) - value(position), 1 - value(swapped) - value(position)]
        leads.append(value(position) - 0.5)
    # Only the choice among the next turn's equilibria can tell the images apart.
    assert np.std(differences) < 0.005 < np.std(leads) / 4


def test_every_build_gives_the_same_value_and_strategies(monkeypatch):
    positions = [open_position(spec, turns, 1) for spec in VARIANTS for turns in (0, 3, 9, 21)]
    found = []
    for name in ISAS:
        monkeypatch.setenv("SOLVER_ISA", name)
        assert native_module().__name__.endswith(name)
        found.append([*map(value, positions), searched(position_of(SHARP)).strategy(0)])
    assert all(each == found[0] for each in found)


def test_the_value_of_the_last_turn_is_exact():
    assert value(position_of(MIXED, "complexity:turns=7")) == pytest.approx(0.4, abs=1e-4)


@pytest.mark.parametrize("spec", VARIANTS[:4])
def test_the_search_solves_the_matrix_of_values(spec):
    position = open_position(spec, 6, 3) if spec != "complexity" else position_of(SHARP)
    slots, matrix = whole_matrix(position)
    search = searched(position, spread=0.05)
    white, black = odds_of(search, slots)
    assert search.estimate == pytest.approx(white @ matrix @ black, abs=1e-4)
    assert search.estimate == pytest.approx(game_value(matrix), abs=0.01)
    assert list(search.move_estimates(0).values()) == pytest.approx(matrix @ black, abs=1e-4)
    # The conditions of the regularised equilibrium: no move's slope is above the mix's own.
    for odds, gains in ((white, matrix @ black), (black, -white @ matrix)):
        slopes = gains - 0.05 * odds
        assert slopes.max() - odds @ slopes < 0.005


def test_a_deeper_search_solves_the_matrix_of_searched_values():
    position = position_of("2U,1R/1L,1D")

    def entry(after):
        return after.winner.score if after.winner else searched(after).estimate

    search = searched(position, depth=2, threads=2)
    white, black = (search.strategy(side) for side in (0, 1))
    expected = sum(
        white[w] * black[b] * entry(position.after_slots((w, b))) for w in white for b in black
    )
    assert search.depth == 2
    assert search.estimate == pytest.approx(expected, abs=0.004)


def test_moves_that_tie_are_mixed_evenly():
    position = position_of("-/-", "complexity:turns=1")
    odds = list(searched(position).strategy(0).values())
    assert len(odds) >= 6
    assert odds == pytest.approx([1 / len(odds)] * len(odds), abs=0.005)


def test_the_best_reply_to_forced_odds_is_found():
    position = position_of(SHARP)
    slots, matrix = whole_matrix(position)
    forced = dict.fromkeys(Random(1).sample(slots[1], 4), 0.25)
    search = searched(position, spread=0.001, forced=({}, forced))
    assert search.strategy(1) == forced
    assert search.estimate == pytest.approx((matrix @ odds_of(search, slots)[1]).max(), abs=0.003)


def test_a_search_with_no_nodes_still_plays_the_next_turn_well():
    position = position_of(MIXED)
    slots, matrix = whole_matrix(
        position, lambda after: after.winner.score if after.winner else 0.5
    )
    white, _ = odds_of(searched(position, nodes=0), slots)
    assert (white @ matrix).min() > 0.4 - 0.05


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "not a model of Complexity"),
        (lambda data: b"SOLVRNET" + data[8:], "not a model of Complexity"),
        (lambda data: data[:10], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\0", "damaged"),
        (lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:], "damaged"),
        (lambda data: data[:8] + b"\2" + data[9:], "later release"),
    ],
)
def test_a_bad_model_file_is_refused(change, cause, tmp_path):
    (file := tmp_path / "bad.net").write_bytes(change(shipped_model().as_bytes()))
    with pytest.raises(BadInput, match=f"bad.net: .*{cause}"):
        read_model(file)


@pytest.mark.parametrize("number", [math.nan, math.inf, 1e38])
def test_a_model_of_nonsense_cannot_break_the_search(number):
    position = position_of(SHARP)
    parameters = np.full(native_module().PARAMETERS, number, "<f4").tobytes()
    search = ValueSearch(position.game, Model.of_board(position.game, parameters), 1 << 25, 1)
    search.start(ValueTask(position.lists), SearchContext.unlimited())
    assert sum(search.strategy(0).values()) == pytest.approx(1)
    assert 0 <= search.estimate <= 1


def test_the_opponents_moves_show_its_kind():
    position = position_of(SHARP)
    estimates = searched(position).move_estimates(1)
    best, worst = (pick(estimates, key=estimates.get) for pick in (min, max))
    middling = sorted(estimates, key=estimates.get)[len(estimates) // 2]

    def kinds_after(following):
        opponent = Opponent(Side.BLACK)
        opponent.expect(position, estimates, {middling: 1.0})
        return opponent.observe(following)

    prior = Opponent(Side.BLACK).observe(position)
    assert kinds_after(position_of("1U/1U")) == prior
    assert kinds_after(position.after_slots((0, best))).strong > prior.strong + 0.1
    assert kinds_after(position.after_slots((0, middling))).one_turn > 0.9
    assert kinds_after(position.after_slots((0, worst))).random > 2 * prior.random
