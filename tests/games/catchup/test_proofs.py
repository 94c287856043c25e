"""Every engine that claims proofs is held to brute force and to known answers."""

import json
from fractions import Fraction
from random import Random

import pytest

from solver.core.engine import Control
from tests.games.catchup import reference
from tests.games.catchup.searching import (
    KNOWN,
    RULES,
    candidates,
    engine_for,
    known_endgames,
    position_of,
    search,
    winning_turns,
)

SMALL_BOARDS = json.loads((KNOWN / "catchup-small.json").read_text())
HARD = "BBW../BWBW../BBWBW../BWWBWWWB/..WBWWBB./.W.BBWB./.W.BW../.W.BW./..BW. w 2"


@pytest.mark.parametrize("engine", ["alphabeta", "auto", "alphabeta:threads=3,memory=1"])
def test_known_endgames_have_the_known_winning_turns(engine, isa):
    for known in known_endgames():
        analysis = search(position_of(known["position"], known["game"]), engine, top=None)
        assert analysis.winner == known["winner"]
        assert winning_turns(analysis) == set(known["winning_turns"].split())


@pytest.mark.parametrize("known", SMALL_BOARDS, ids=lambda row: row["game"])
def test_small_boards_have_the_known_winning_openings(known):
    analysis = search(position_of("start", known["game"]), "alphabeta:threads=2", top=None)
    assert analysis.winner == known["winner"]
    assert winning_turns(analysis) == set(known["winning_openings"])


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("size", range(2, 8))
def test_random_endgames_agree_with_brute_force(size, rules):
    random = Random(f"{size} {rules}")
    for empties in (1, 3, 4, 5, 6, 7):
        state = reference.close_endgame(random, size, rules, empties)
        position = position_of(state, state.spec)
        for engine in ("alphabeta", "alphabeta:depth=9", "mcts", "mcts:memory=1", "auto"):
            analysis = search(position, engine, top=None)
            assert analysis.winner == reference.winner(state), (state, engine)
            assert winning_turns(analysis) == reference.winning_turns(state), (state, engine)


@pytest.mark.parametrize("engine", ["alphabeta", "alphabeta:depth=2", "mcts", "auto"])
def test_a_search_that_is_cut_short_claims_nothing_false(engine):
    for known in known_endgames()[::4]:
        position = position_of(known["position"], known["game"])
        mover, player = position.movers[0], engine_for(position, engine)
        for nodes in (1, 3, 10, 40, 200, 1000):  # Later searches build on the interrupted ones.
            analysis = search(position, player, nodes, top=8)
            assert analysis.winner in (None, known["winner"])
            for candidate in candidates(analysis):
                wins = candidate.move in known["winning_turns"].split()
                assert candidate.winner in (None, mover.value if wins else mover.other.value)
            if analysis.winner == mover.value:
                assert analysis.best in known["winning_turns"].split()


@pytest.mark.parametrize("engine", ["alphabeta", "auto"])
@pytest.mark.parametrize(
    "texts",
    [
        (".B./W.WB/W..BW/B.WB/W.. b 1", "WB./W.WB/W..BW/B.WB/W.. b 1"),
        (
            "BW.W/BWWWB/WB..WW/WBBB.../WWWBBW/.BWWB/BBBW b 1",
            "BW.W/BWWWB/WB..WW/WBBB.../WWWBBW/WBWWB/BBBW b 1",
        ),
    ],
)
def test_a_proof_by_the_bonus_is_not_reused_where_a_second_group_withholds_it(engine, texts):
    first, second = map(position_of, texts)
    player = engine_for(first, engine)
    search(first, player)
    assert search(second, player).winner == search(second, "alphabeta:depth=9").winner


def test_a_lopsided_game_is_proven_with_many_cells_left():
    rows = ["W" * length for length in range(7, 13)] + ["WWW" + "." * 10]
    rows += ["." * length for length in (12, 11, 10, 9)] + [".....BBB", "B" * 7]
    assert search(position_of("/".join(rows) + " b 2"), "auto", 100_000).winner == "white"


@pytest.mark.parametrize("engine", ["alphabeta", "alphabeta:memory=1", "auto:threads=2"])
def test_a_hard_endgame_is_proven(engine):
    analysis = search(position_of(HARD), engine)
    assert (analysis.winner, analysis.score) == ("white", 1)


@pytest.mark.parametrize("engine", ["alphabeta", "mcts", "auto"])
def test_a_stopped_search_gives_a_legal_move_and_no_proof(engine):
    position, control = position_of(HARD), Control()
    control.stop()
    analysis = search(position, engine, control=control)
    assert analysis.best in position.legal_moves(position.movers[0])
    assert analysis.winner is None


@pytest.mark.parametrize("engine", ["alphabeta", "mcts", "auto"])
def test_a_proven_win_is_played_to_the_end(engine):
    for known in known_endgames()[::5]:
        position = position_of(known["position"], known["game"])
        players = {side: engine_for(position, "greedy") for side in ("white", "black")}
        players[known["winner"]] = engine_for(position, engine)
        while position.movers:
            (side,) = position.movers
            position = position.after({side: search(position, players[side.value], top=0).best})
        assert position.winner == known["winner"]


def share_of_winning_replies(state, turn):
    after = state.after(turn)
    return Fraction(len(reference.winning_turns(after)), len(after.turns()))


def test_auto_answers_a_lost_position_with_the_fewest_ways_to_win():
    random, lost = Random(3), 0
    while lost < 8:
        state = reference.close_endgame(random, 4, "standard", 7)
        if reference.winner(state) == state.other:
            lost += 1
            best = search(position_of(state, state.spec), "auto").best.split(",")
            least = min(share_of_winning_replies(state, turn) for turn in state.turns())
            assert share_of_winning_replies(state, best) == least
