import doctest
import pickle
import runpy
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import solver

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python")

from solver.openspiel import Bot  # noqa: E402

ROOT = Path(__file__).parents[2]
GAMES = (
    "python_catchup",
    "python_catchup(size=2,rules=lead)",
    "python_catchup(size=6,rules=classic)",
    "python_complexity",
    "python_complexity(turns=4,walls=b2+c3,position=1U 2U/1D 2L)",
)
# Only one turn is left, and its value is 0.4 by an exact solver of linear programs.
LAST_TURN = {"position": "1R,1L,2R,2U,1L,2L/2D,2R,2R,2D,1D,2L", "turns": 7}


@pytest.mark.parametrize("name", GAMES)
def test_openspiel_s_own_random_simulation_passes(name):
    game = pyspiel.load_game(name)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    for copy in (pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game))):
        assert str(copy.new_initial_state()) == str(game.new_initial_state())
    if "complexity" in name:
        turns = pyspiel.convert_to_turn_based(game)
        pyspiel.random_sim_test(turns, num_sims=2, serialize=True, verbose=False)


def test_single_stones_reach_exactly_the_legal_turns():
    position = solver.Position("c3 b2,b3", "catchup:size=3")
    game = pyspiel.load_game("python_catchup", {"size": 3, "position": "c3 b2,b3"})

    def ends(state):
        if state.current_player() != 0:
            return {str(state)}
        return set().union(*(ends(state.child(action)) for action in state.legal_actions()))

    expected = {str(position.play(move)) for move in position.legal_moves()}
    assert ends(game.new_initial_state()) == expected


@pytest.mark.parametrize("name", ["catchup", "complexity"])
def test_a_game_played_by_name_ends_as_ours_does(name):
    random, position = Random(4), solver.Game(name).start()
    state = pyspiel.load_game(f"python_{name}").new_initial_state()
    while position.movers:
        moves = {side: position.random_move(side, random) for side in position.movers}
        position = position.play(moves)
        if name == "complexity":
            named = {state.action_to_string(0, action): action for action in range(400)}
            state.apply_actions([named[move] for move in moves.values()])
        else:
            player = state.current_player()
            for word in [*position.history[-1].split(","), "end"]:
                if state.current_player() == player:
                    state.apply_action(state.string_to_action(word))
        assert str(state) == str(position)
    assert state.returns()[0] == {"white": 1, "draw": 0, "black": -1}[position.winner]


def test_the_observation_is_laid_out_as_documented():
    game = pyspiel.load_game("python_catchup", {"size": 2, "position": "W./.../.B b 2"})
    state = game.new_initial_state()
    state.apply_action(state.string_to_action("b1"))
    cells = "".join(str(int(value)) for value in state.observation_tensor(0))
    board, nothing = "011111110", "000000000"
    assert [cells[start : start + 9] for start in range(0, 72, 9)] == [
        *("010000000", "000000010", "001011100", "000100000"),
        *(board, board, nothing, nothing),
    ]
    state = pyspiel.load_game("python_complexity(turns=2,position=1D/2R)").new_initial_state()
    assert [index for index, one in enumerate(state.observation_tensor(0)) if one] == [1, 16 + 7]


@pytest.mark.parametrize(
    ("name", "action"), [("catchup", 61), ("catchup", 62), ("catchup", -2), ("complexity", 8)]
)
def test_an_illegal_action_is_refused(name, action):
    state = pyspiel.load_game(f"python_{name}").new_initial_state()
    with pytest.raises(solver.BadInput):
        state.apply_action(action) if name == "catchup" else state.apply_actions([0, action])


def test_each_player_of_complexity_knows_which_side_it_is():
    from open_spiel.python import policy

    game = pyspiel.load_game("python_complexity", LAST_TURN)
    table, state = policy.TabularPolicy(game), game.new_initial_state()
    assert state.legal_actions(0) != state.legal_actions(1)
    for player in (0, 1):
        assert len(table.states_per_player[player]) == 1
        odds = table.action_probabilities(state, player)
        assert [action for action in odds if odds[action]] == state.legal_actions(player)
    start = pyspiel.load_game("python_complexity").new_initial_state()
    assert start.observation_tensor(0) != start.observation_tensor(1)
    assert start.information_state_string(0) != start.information_state_string(1)


@pytest.mark.parametrize("name", ["goofspiel(points_order=descending)", GAMES[-1]])
def test_joint_actions_work_as_in_openspiel_s_own_games(name):
    game = pyspiel.load_game(name)
    state = game.new_initial_state()
    pairs = [[white, black] for black in state.legal_actions(1) for white in state.legal_actions(0)]
    assert state.legal_actions() == list(range(len(pairs)))
    for joint in (0, 1, 30, len(pairs) - 1):
        child, twin, from_cpp = state.child(joint), state.clone(), state.clone()
        twin.apply_actions(pairs[joint])
        pyspiel.State.apply_action(from_cpp, joint)
        assert (child.history(), child.move_number()) == (pairs[joint], 1)
        assert state.string_to_action(state.action_to_string(joint)) == joint
        for each in (child, from_cpp, game.deserialize_state(child.serialize())):
            assert each.information_state_string(1) == twin.information_state_string(1)
            assert str(each) == str(twin)


def test_the_bot_follows_a_joint_action_and_an_illegal_one_is_refused():
    game = pyspiel.load_game("python_complexity")
    state = game.new_initial_state()
    with pytest.raises(solver.BadInput, match="joint action 64"):
        state.apply_action(64)
    assert state.legal_actions_mask() == [1] * 64
    assert state.legal_actions_mask(1) == [1] * 8 + [0] * 392
    pyspiel.State.apply_action(state, 5)
    bot = Bot(game, 1, "random", seed=1)
    steps = set()
    for _ in range(30):
        bot.restart()
        steps.add(bot.step(state))
    assert max(steps) >= 8
    assert steps <= set(state.legal_actions(1))


def test_bad_parameters_are_named():
    with pytest.raises(solver.BadInput, match="size: 9 is out of range"):
        pyspiel.load_game("python_catchup(size=9)")
    with pytest.raises(solver.BadInput, match="tic_tac_toe is not python_catchup or"):
        Bot(pyspiel.load_game("tic_tac_toe"), 0)


def test_the_bot_finishes_a_turn_that_another_began_with_a_win_if_there_is_one():
    text = "B.W/..BB/WWBB./BWWB/B.W w 3"
    candidates = solver.analyze(text, top="all").candidates["white"]
    wins = [set(each.move.split(",")) for each in candidates if each.winner == "white"]
    assert 0 < len(wins) < len(candidates)
    game = pyspiel.load_game("python_catchup", {"size": 3, "position": text})
    for first in set().union(*wins):
        state, bot = game.new_initial_state(), Bot(game, 0, time=30)
        state.apply_action(state.string_to_action(first))
        while state.current_player() == 0:
            state.apply_action(bot.step(state))
        assert {state.action_to_string(0, action) for action in state.history()} - {"end"} in wins


def test_black_s_bot_does_not_see_white_s_secret_move():
    game = pyspiel.convert_to_turn_based(pyspiel.load_game("python_complexity", LAST_TURN))
    root = game.new_initial_state()
    replies = {
        Bot(game, 1, "regret", nodes=5, seed=1).step(root.child(action))
        for action in root.legal_actions()[::6]
    }
    assert len(replies) == 1


def test_cfr_plus_brackets_our_value():
    example = runpy.run_path(str(ROOT / "examples" / "openspiel_cfr.py"))
    low, high = example["cfr_bounds"](LAST_TURN, iterations=60)
    assert high - 0.05 < low <= 0.4 <= high
    assert example["our_analysis"](LAST_TURN).score == pytest.approx(0.4, abs=0.001)


def test_the_match_script_and_the_manual_s_example_run():
    script = ROOT / "examples" / "openspiel_match.py"
    command = [sys.executable, script, "complexity", "--games", "2", "--time", "0.005"]
    assert "against MCTSBot" in subprocess.check_output(command, text=True, timeout=120)
    page = str(ROOT / "docs" / "openspiel.md")
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert (failed, attempted > 5) == (0, True)
