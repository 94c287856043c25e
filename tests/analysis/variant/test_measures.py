"""What the report counts, on cases worked out by hand and against the rules themselves."""

from random import Random

import pytest

import solver
from solver.analysis.variant.game_stats import GameStats
from solver.analysis.variant.plan import first_turns, new_variant
from solver.core.game import Winner
from solver.games.registry import GAMES
from solver.records.games_csv import Reason
from solver.tournament.games_csv import GameRow


def course(leads=(), scores=(), winner=Winner.WHITE):
    return GameStats(0, winner, None, (), leads or (0,) * len(scores), scores)


def test_a_tie_in_between_is_no_change_of_lead():
    assert course((0, 1, 0, 1, -1, 0, 1, 1)).lead_changes == 2


@pytest.mark.parametrize(
    ("leads", "winner", "comeback"),
    [
        ((1, -1, 1, 1), Winner.WHITE, True),
        ((1, -1, 1, -1), Winner.BLACK, False),
        ((1, -1, 1, 0), Winner.DRAW, False),
        ((1, 0, 1, 1), Winner.WHITE, None),
    ],
)
def test_comebacks(leads, winner, comeback):
    assert course(leads, winner=winner).trailer_won(0.5) is comeback


@pytest.mark.parametrize(
    ("scores", "winner", "decided"),
    [
        ((None, 0.95, 0.6, 0.92, 1.0), Winner.WHITE, 0.6),
        ((0.5, 0.05, None, 0.0), Winner.BLACK, 0.25),
        ((0.5, 0.05, 0.0), Winner.WHITE, 1),
        ((0.5, 0.5), Winner.DRAW, None),
        ((None, None), Winner.WHITE, None),
    ],
)
def test_a_game_is_decided_once_the_winners_chance_stays_high(scores, winner, decided):
    assert course(scores=scores, winner=winner).decided_at == decided


def test_the_course_of_a_recorded_game():
    moves, scores = "b2 a1,a2 b1,b3 c1,c2", "? 0.950 0.500 1.000"
    row = GameRow(
        1,
        "catchup:size=2",
        "a",
        "a",
        Winner.WHITE,
        Reason.RULES,
        moves,
        1,
        0,
        0,
        1,
        1,
        scores,
        "",
        "",
    )
    found = GameStats.of(row)
    assert found.leads == (0, -1, 1, 1)
    assert found.choices == (7, 6 + 15, 4 + 6 + 4, 2 + 1)
    assert found.decided_at == 0.75


@pytest.mark.parametrize("spec", ["catchup:size=3", "complexity"])
def test_moves_are_counted_as_the_rules_list_them(spec):
    position, random = solver.Game(spec).start(), Random(1)
    traits = GAMES[position.game.name].traits
    while position.movers:
        for side in position.movers:
            assert traits.move_count(position, side) == len(position.legal_moves(side))
        position = position.play({s: position.random_move(s, random) for s in position.movers})


def test_the_different_first_moves():
    first_moves = GAMES["catchup"].traits.first_moves
    assert first_moves(solver.Game("catchup:size=3")) == {
        "c3": [],
        "b2": ["b3", "c2", "c4", "d2", "d3"],
        "a2": ["b1", "b4", "d1", "d4", "e2"],
        "a1": ["a3", "c1", "c5", "e1", "e3"],
    }
    images = first_moves(solver.Game("catchup")).values()
    assert sorted(len(each) + 1 for each in images) == [1, 6, 6, 6, 6, 6, 6, 12, 12]


def test_each_first_move_meets_every_reply_and_all_take_turns():
    turns = first_turns(solver.Game("complexity"), seed=1)
    assert len(set(turns)) == 64
    assert len({turn.split("/")[0] for turn in turns[8:16]}) == 8


@pytest.mark.parametrize(
    ("engine", "top"),
    [
        ("mcts", ["random", "mcts:nodes=1", "mcts:nodes=5", "mcts:nodes=20"]),
        ("mcts:memory=8, NODES=4", ["random", "mcts:memory=8,nodes=1", "mcts:memory=8,nodes=4"]),
        ("ugi:cmd=a b,c", ["ugi:nodes=5,cmd=a b,c", "ugi:nodes=20,cmd=a b,c"]),
        ("auto", ["auto:nodes=5", "auto:nodes=20"]),
        ("greedy", ["random", "greedy"]),
    ],
)
def test_the_ladder_climbs_from_random_play_to_the_engine(engine, top):
    ladder = new_variant(solver.Game("catchup"), engine, 20).ladder
    assert (ladder[0], list(ladder[-len(top) :])) == ("random", top)
