from dataclasses import replace
from random import Random

import pytest

from solver.core.game import Side
from solver.core.isa import available_isas
from solver.core.movelist import play_moves
from tests.games.catchup import reference
from tests.games.catchup.searching import RULES, candidates, engine_for, position_of, search

SEARCHERS = ["auto", "mcts", "mcts:playouts=uniform", "net", "alphabeta"]
MIDDLE_GAME = "e5 d6,f5 e6,f4 d4,e3,e7 c4,d5 f7,g3,g4"


def timeless(analysis):
    return replace(analysis, seconds=0)


@pytest.mark.parametrize("size", [4, 5, 7])
@pytest.mark.parametrize("engine", SEARCHERS)
def test_a_seed_and_a_node_limit_give_one_answer_on_every_build(engine, size, monkeypatch):
    answers = []
    for isa in (*available_isas(), "portable"):
        monkeypatch.setenv("SOLVER_ISA", isa)
        position = position_of("d4 c2,e3 b2,d5 d2,c4", f"catchup:size={size}")
        answers.append(timeless(search(position, engine, 5000, top=5, asked=["a1"])))
    assert all(answer == answers[0] for answer in answers)
    assert answers[0].nodes == 5000


@pytest.mark.parametrize("engine", SEARCHERS)
def test_a_new_game_forgets_earlier_searches(engine):
    position = position_of("d4 c2,e3 b2,d5 d2,c4 e4,e5 b3,f2 c5,d3", "catchup:size=4")
    used = engine_for(position, engine)
    first = timeless(search(position, used, 20_000, top=3))
    used.new_game(1)
    assert timeless(search(position, used, 20_000, top=3)) == first


@pytest.mark.parametrize("engine", [*SEARCHERS, "auto:threads=3", "alphabeta:threads=3"])
@pytest.mark.parametrize("nodes", [1, 7, 20_000])
def test_candidates_are_distinct_legal_turns_with_legal_lines(engine, nodes):
    position = position_of(MIDDLE_GAME)
    analysis = search(position, engine, nodes, top=5)
    assert len({candidate.move for candidate in candidates(analysis)}) == 5
    assert analysis.best == candidates(analysis)[0].move
    for candidate in candidates(analysis):
        assert candidate.line[0] == candidate.move
        assert play_moves(position, " ".join(candidate.line)).history[6:] == candidate.line
        assert candidate.score is None or 0 < candidate.score < 1


@pytest.mark.parametrize("engine", ["mcts", "net", "net:threads=2"])
def test_visits_and_heat_account_for_every_simulation(engine):
    position = position_of("e5 c4,g4")
    analysis = search(position, engine, 3000, top=None)
    assert {c.move for c in candidates(analysis)} == set(position.legal_moves(Side.WHITE))
    assert sum(c.visits for c in candidates(analysis)) == 3000
    searched = {move for c in candidates(analysis) if c.visits for move in (c.move, *c.same_as)}
    assert {c.move for c in candidates(analysis) if c.score is not None} == searched
    for cell, heat in analysis.heat.items():
        visits = sum(c.visits for c in candidates(analysis) if cell in c.move.split(","))
        assert heat == pytest.approx(visits / 3000)


@pytest.mark.parametrize("engine", ["mcts", "auto"])
def test_a_turn_that_is_asked_about_is_searched_like_the_best(engine):
    still_open = position_of("d4 c5,f4 e7,g3 c3,f6")
    analysis = search(still_open, engine, 30_000, top=1, asked=["A1"])
    best, asked = candidates(analysis)
    assert asked.move == "a1"
    assert asked.visits > best.visits / 2
    assert asked.score < 0.8 * best.score  # A lone stone in the corner wastes White's turn.


def test_comparing_turns_tries_stones_that_the_model_thinks_little_of():
    position = position_of("d4 c5,f4 e7,g3 c3,f6")

    def cells_tried(**focus):
        return sum(heat > 0 for heat in search(position, "net", 4000, **focus).heat.values())

    assert cells_tried(top=1) < cells_tried(top=1, asked=["c6,e3"]) == 61 - 7


@pytest.mark.parametrize("engine", ["mcts", "net"])
def test_a_turn_that_is_asked_about_does_not_wait_behind_all_the_others(engine):
    position = position_of(".WB/BB../..B../WWW./W.B b 3", "catchup:rules=classic")
    player = engine_for(position, engine)
    assert search(position, player).winner  # So the next search starts from a proof.
    analysis = search(position, player, 200, top=None, asked=["c2"])
    (asked,) = (candidate for candidate in candidates(analysis) if candidate.move == "c2")
    assert asked.score is not None


def test_the_tree_is_reused_on_the_next_turn():
    position = position_of(MIDDLE_GAME)
    engine = engine_for(position, "mcts")
    line = candidates(search(position, engine, 50_000))[0].line
    later = search(play_moves(position, line[0]), engine, 10, top=None)
    assert sum(candidate.visits for candidate in candidates(later)) > 1000


@pytest.mark.parametrize("engine", ["mcts:memory=1", "net:memory=1,threads=2"])
def test_a_full_tree_keeps_searching(engine):
    # An open position, since in a lost one the visits scatter over turns that are all alike.
    analysis = search(position_of("e5 c4,g4 d6,f3"), engine, 60_000)
    assert analysis.nodes == 60_000
    assert candidates(analysis)[0].visits > 3000
    assert len(candidates(analysis)[0].line) > 1


def test_a_depth_limit_finds_the_same_values_as_valuing_every_turn():
    position = position_of("c3 b2,d3 a1,d2", "catchup:size=3")
    every = candidates(search(position, "alphabeta:depth=2", top=None))
    pruned = candidates(search(position, "alphabeta:depth=2,threads=2", top=4))
    assert [candidate.score for candidate in pruned] == [c.score for c in every[:4]]
    reply = search(play_moves(position, every[0].move), "alphabeta:depth=1")
    assert reply.score == pytest.approx(every[0].score)


def reference_playout(state, random):
    while state.stones:
        state = state.after(random.sample(state.empty, state.stones))
    return reference.winner(state)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("size", "turns"), [(3, ["c3", "a1,a2"]), (6, ["f6", "a1,a2"])])
def test_uniform_playouts_win_as_often_as_the_reference(size, turns, rules, isa):
    state, random, games = reference.State(size, rules), Random(5), 3000 // size**2 * 4
    for turn in turns:
        state = state.after(turn.split(","))
    expected = sum(reference_playout(state, random) == "white" for _ in range(games)) / games
    position = position_of(state, state.spec)
    measured = position.game.board.playouts_won(position.state, False, 20_000, 1) / 20_000
    assert measured == pytest.approx(expected, abs=3.5 * (0.25 / games) ** 0.5)


def test_greedy_joins_its_groups():
    position = position_of("WW./W.../...WW/..../BBB w 1")
    assert search(position, "greedy").best == "d3"


@pytest.mark.parametrize(("stronger", "weaker"), [("mcts", "greedy"), ("alphabeta", "random")])
def test_search_beats_the_baselines(stronger, weaker):
    for seed, side in enumerate([*Side, *Side]):
        position = position_of("start", "catchup:size=4")
        engines = {side: stronger, side.other: weaker}
        while position.movers:
            (mover,) = position.movers
            move = search(position, engines[mover], 2000, top=0, seed=seed).best
            position = position.after({mover: move})
        assert position.winner == side.value


def test_a_position_has_a_score_even_if_every_turn_that_was_tried_is_lost():
    random, unscored_turns = Random(1), 0
    for _ in range(30):
        state = reference.close_endgame(random, 3, "standard", 6)
        analysis = search(position_of(state, state.spec), "auto:memory=1", 3, top=1)
        unscored_turns += candidates(analysis)[0].score is None
        assert analysis.score is not None
    assert unscored_turns
