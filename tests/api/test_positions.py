import json
import pickle
import signal
import subprocess
import sys
import threading
from random import Random

import pytest

import solver
from solver import BadInput, Game, Position
from tests.commands import analyze

GAMES = ("catchup:size=3", "catchup:size=6,rules=lead", "complexity:turns=6,walls=b2")


@pytest.mark.parametrize("spec", GAMES)
def test_a_random_game_reads_back_from_its_history_and_notation(spec):
    game, random = Game(spec), Random(1)
    position = game.start()
    while position.movers:
        assert position.winner is None
        moves = {side: position.random_move(side, random) for side in position.movers}
        position = position.play(moves)
        twins = [game.start().play(" ".join(position.history)), Position(str(position), game)]
        twins += [pickle.loads(pickle.dumps(position)), eval(repr(position))]
        assert {position, *twins} == {position}
    assert position.winner in ("white", "black", "draw")
    assert position.game == game == pickle.loads(pickle.dumps(game))
    assert position.legal_moves() == position.legal_moves("white") == []
    assert solver.analyze(position).winner == position.winner


@pytest.mark.parametrize(
    ("one", "other"), [("a1 c3 i5", "i5 c3 a1"), ("1U@1/1D@1 2U@2/2D@2", "2U@1/2D@1 1U@1/1D@1")]
)
def test_positions_are_equal_whatever_turns_led_to_them(one, other):
    first, second = Position(one), Position(other)
    assert first.history != second.history
    assert len({first, second, Position(str(first))}) == 1
    assert first != first.game.start()
    rules = {"catchup": "catchup:rules=classic", "complexity": "complexity:turns=9"}
    assert first != Position(str(first), rules[first.game.name])


def test_sides_and_winners_are_plain_words_to_a_caller():
    analysis = solver.analyze("B.W/..BB/WWBB./BWWB/B.W w 3", nodes=1000)
    (side,) = analysis.position.movers
    for word in (side, analysis.winner, *analysis.candidates):
        assert f"{word} {word!s} {word!r} {word:>6}" == "white white 'white'  white"
        assert json.dumps({word: word}) == '{"white": "white"}'
        assert {"white": 1}[word]


@pytest.mark.parametrize("text", ["e5", "1U/2D"])
@pytest.mark.parametrize("engine", ["random", "greedy", "auto"])
def test_every_engine_fills_an_analysis_in(text, engine):
    analysis = solver.analyze(text, engine, nodes=50)
    assert isinstance(analysis, solver.Analysis)
    assert isinstance(analysis.nodes, int)
    assert tuple(analysis.candidates) == analysis.position.movers
    assert all(each.line[0] == each.move for row in analysis.candidates.values() for each in row)
    assert pickle.loads(pickle.dumps(analysis)) == analysis


def test_a_running_analysis_that_is_dropped_stops():
    before = set(threading.enumerate())
    running = solver.start_analysis("e5", threads=1)
    (thread,) = set(threading.enumerate()) - before
    del running
    thread.join(60)
    assert not thread.is_alive()


def test_each_side_gets_its_own_moves():
    assert Position().legal_moves("black") == []
    assert len(Position().legal_moves("white")) == 61
    position = Position("1U/2D")
    for side, own, other in (("white", "1U", "2D"), ("black", "2D", "1U")):
        moves = position.legal_moves(side)
        assert len(moves) == 15  # An order before or after its own twin is one move.
        assert [sum(move[:2] == order for move in moves) for order in (own, other)] == [1, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Game("chess"), "unknown game"),
        (lambda: Game(5), "spec must be a str, not int"),
        (lambda: Position("1U/1D", "catchup"), "the input is complexity"),
        (lambda: Position().play("e5,e6"), "turn 1: .* too many stones"),
        (lambda: Position().play(["e5"]), "moves must be a str"),
        (lambda: Position().play({"black": "e5"}), "not Black's turn"),
        (lambda: Position().play({}), "a move for each side"),
        (lambda: Position("1U/1D").play({"white": "1U@1"}), "turn 1: give a move for each side"),
        (lambda: Position("1U/1D").legal_moves(), "name one"),
        (lambda: Position().random_move("red"), "side: unknown value 'red'"),
        (lambda: solver.analyze(time=0), "time: a time must be above 0"),
        (lambda: solver.analyze(time=float("nan")), "not a time"),
        (lambda: solver.analyze(nodes=2.5), "nodes: .* not a whole number"),
        (lambda: solver.analyze(top=0), "top: 0 is out of range"),
        (lambda: solver.analyze(side="black"), "not Black's turn"),
        (lambda: solver.analyze("e5", candidates=["e5"]), "candidates: e5 is occupied"),
        (lambda: solver.analyze("e5", candidates=["white=e4"]), "not White's turn"),
        (lambda: solver.analyze("1U/1D", candidates=["red=1U@1"]), "unknown value 'red'"),
        (lambda: solver.analyze(engine="regret"), "plays complexity"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(BadInput, match=message):
        call()


@pytest.mark.parametrize(("text", "candidate"), [("e5 c4,g4", "a1"), ("1U,2U/1D,2L", "1L@1/1L@1")])
def test_an_analysis_is_the_command_s(text, candidate):
    analysis = solver.analyze(text, nodes=2e3, seed=5, top=2, candidates=[candidate])
    printed = analyze(text, "--nodes", 2000, "--seed", 5, "--top", 2, "--candidate", candidate)
    assert analysis.as_json() | {"seconds": 0} == printed | {"seconds": 0}
    assert (analysis.score, analysis.nodes) == (printed["score"], printed["nodes"])
    first = analysis.candidates[analysis.position.movers[0]]
    assert candidate.split("/")[0] in [each.move for each in first]
    assert str(analysis.position) in str(analysis)


@pytest.mark.parametrize("engine", ["auto", "regret", "mcts", "greedy"])
def test_a_candidate_may_be_one_side_s_move(engine):
    def listed(*candidates):
        found = solver.analyze("1U/2D", engine, nodes=300, seed=1, top=1, candidates=candidates)
        return {side: {each.move for each in found.candidates[side]} for side in ("white", "black")}

    plain = listed()
    move = next(move for move in ("2L@1", "2R@1") if move not in plain["black"])
    assert listed(f"Black = {move.lower()}") == plain | {"black": plain["black"] | {move}}


def test_an_analysis_shows_margins_ownership_mirror_images_and_estimates():
    analysis = solver.analyze("e5", nodes=300, seed=1)
    printed, best = analysis.as_json(), analysis.candidates["black"][0]
    assert -61 < analysis.margin == printed["margin"] == best.margin < 61
    assert analysis.ownership == printed["ownership"]
    assert analysis.ownership["e5"] > 0  # White's stone cannot end in Black's group.
    assert list(best.same_as) == printed["candidates"][0]["same_as"] != []
    analysis = solver.analyze("1U/2D", nodes=300, seed=1)
    assert 0 < analysis.estimate == analysis.as_json()["estimate"] < 1
    assert all(0 <= each.estimate <= 1 for each in analysis.candidates["white"])


def test_best_is_the_move_of_the_side_that_was_asked():
    position = "1D,1R,2U,1U,1R/2R,2D,2R,1U,1D"
    for side in ("white", "black"):
        analysis = solver.analyze(position, "regret:horizon=1", side=side, seed=1, threads=1)
        assert analysis.best in analysis.strategies[side]


def test_ctrl_c_ends_an_endless_search():
    program = (
        "import solver, threading, time\n"
        "def announce():\n"
        "    while threading.active_count() < 3: time.sleep(0.01)\n"
        "    print(flush=True)\n"
        "threading.Thread(target=announce).start()\n"
        "try: solver.analyze(time=float('inf'), threads=1)\n"
        "except KeyboardInterrupt: print('stopped')\n"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == b"stopped\n"
        finally:
            process.kill()
