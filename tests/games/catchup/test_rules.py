import pickle
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.core.game import Side
from solver.core.movelist import play_turn
from solver.games.registry import read_game
from tests.games.catchup import reference
from tests.games.catchup.searching import RULES, known_lines, position_of


def test_known_games_are_reproduced(isa):
    for known in known_lines("catchup-games.jsonl"):
        position, stones = read_game(known["game"]).start(), []
        for turn in known["moves"].split():
            stones.append(position.layout.stones)
            position = play_turn(position, turn)
        assert stones == known["stones"]
        assert str(position) == known["position"]
        assert {side.value: position.groups(side) for side in Side} == known["groups"]
        assert position.winner == known["winner"]
        assert position.movers == ()


def perft(position, depth):
    if not position.movers:
        return 0
    (side,) = position.movers
    moves = position.legal_moves(side)
    if depth == 1:
        return sum(1 for _ in moves)
    return sum(perft(position.after({side: move}), depth - 1) for move in moves)


@pytest.mark.parametrize("known", known_lines("catchup-perft.jsonl"), ids=lambda row: row["game"])
def test_turn_sequences_are_counted(known):
    start = read_game(known["game"]).start()
    quick = [count for count in known["counts"] if count < 1_000_000]
    assert [perft(start, depth + 1) for depth in range(len(quick))] == quick


@given(st.integers(2, 7), st.sampled_from(RULES), st.integers(0, 2**32))
def test_random_games_follow_the_reference(size, rules, seed):
    random, state = Random(seed), reference.State(size, rules)
    position = read_game(state.spec).start()
    while state.stones:
        turn = random.sample(state.empty, random.randint(1, state.stones))
        move = position.read_move(Side(state.mover), ",".join(turn))
        state = state.after(turn)
        assert move == reference.write_turn(turn)
        assert position.gives_three(move) == (state.stones == 3)
        position = play_turn(position, move)
        assert str(position) == str(state) == str(position_of(state, state.spec))
        assert all(position.groups(side) == state.groups(side.value) for side in Side)
    assert position.winner == reference.winner(state)


@pytest.mark.parametrize(
    ("moves", "stones"),
    [
        ("e5", [2, 2, 2]),  # Scores start at 1.
        ("e5 a1,a2", [3, 3, 3]),  # Grows past.
        ("e5 a1,a2 e6", [3, 2, 3]),  # Grows level.
        ("e5 a1,a2 i1 i5", [2, 2, 3]),  # Stays ahead without growing.
        ("e5 a1,a2 i1 a3 e6", [2, 2, 2]),  # Grows, but stays behind.
    ],
)
def test_the_bonus_under_each_rule(moves, stones):
    assert [position_of(moves, f"catchup:rules={rules}").layout.stones for rules in RULES] == stones


def test_random_moves_are_uniform_over_the_legal_ones():
    position, random = position_of("W./.../.B w 3"), Random(1)
    drawn = Counter(position.random_move(Side.WHITE, random) for _ in range(25 * 400))
    assert drawn.keys() == set(position.legal_moves(Side.WHITE))
    assert len(drawn) == 25
    assert all(320 < count < 480 for count in drawn.values())


def test_a_position_can_be_sent_to_another_process():
    position = position_of("e5 c4,g4")
    assert pickle.loads(pickle.dumps(position)) == position
