from random import Random

import pytest

from solver.core.errors import BadInput
from solver.core.game import Side
from solver.games.positions import read_position
from solver.games.registry import GameSpec, read_game
from tests.games.complexity import reference
from tests.games.complexity.positions import VARIANTS, open_position, random_turn

BOTH_OUT = "2R@1/2D@1 2L@2/1R@1 1U@2/1D@1 1D@1/1D@1"


def read(text, spec=None):
    return read_position(text, GameSpec.read(spec))


def replay_of(position):
    return [[tank and str(tank) for tank in step] for step in position.replay()]


def test_known_replays(isa):
    for game in reference.known("complexity-replays.jsonl"):
        for text in (game["moves"], game["position"]):
            position = read(text, game["game"])
            assert str(position) == game["position"]
            assert replay_of(position) == game["replay"]
            assert position.winner == game["winner"]


def test_the_reference_gives_the_known_replays():
    for game in reference.known("complexity-replays.jsonl"):
        rules, lists = reference.Rules.of(game["game"]), reference.lists_of(game["position"])
        assert list(map(list, reference.replay(rules, lists)[1:])) == game["replay"]
        assert reference.winner(rules, lists) == game["winner"]


@pytest.mark.parametrize("spec", VARIANTS)
def test_random_games_follow_the_reference(spec):
    random, rules = Random(spec), reference.Rules.of(spec)
    for _ in range(25):
        position = read_game(spec).start()
        while position.movers:
            position = position.after(random_turn(position, random))
            lists = reference.lists_of(position)
            assert replay_of(position) == list(map(list, reference.replay(rules, lists)[1:]))
            assert position.winner == reference.winner(rules, lists)
        assert read(" ".join(position.history), spec) == position


@pytest.mark.parametrize("turns", [0, 1, 2, 9])
def test_each_distinct_move_is_listed_by_its_lowest_place(turns):
    position = open_position("complexity", turns, seed=turns)
    for side, orders in zip(Side, reference.lists_of(position), strict=True):
        assert list(position.legal_moves(side)) == reference.moves(orders)
        assert len(reference.moves(orders)) == 7 * turns + 8


def test_any_place_is_read_and_the_lowest_is_written():
    assert read("1L@1/1D@1 1L@2/1D@2 1L@3/2D@3").history == ("1L@1/1D@1",) * 2 + ("1L@1/2D@3",)


@pytest.mark.parametrize(
    "text",
    [
        "1u,2r/1d,1l",
        " 1U , 2R / 1D , 1L ",
        "1U 2R / 1D 1L",
        "1 U, 2 R/1 D, 1 L",
        "1u@1/1d@1  2r @ 2 / 1l @ 2",
        "1. 1U@1/1D@1\n2. 2R@2/1L@2",
    ],
)
def test_lower_case_and_stray_spaces_are_read(text):
    assert str(read(text)) == "1U,2R/1D,1L"


@pytest.mark.parametrize(
    ("text", "spec", "winner", "ending", "tanks"),
    [
        ("-/-", None, None, None, (2, 2)),
        (BOTH_OUT, None, "draw", "both sides out", (0, 0)),
        (BOTH_OUT, "complexity:mutual=continue", None, None, (0, 0)),
        (BOTH_OUT, "complexity:mutual=continue,turns=4", "draw", "turn limit", (0, 0)),
        ("1U/1D", "complexity:turns=1", "draw", "turn limit", (2, 2)),
        (
            "1U,2U/1R,1R",
            "complexity:start=a2U+d2U+d4R+a4L,turns=2",
            "white",
            "one side out",
            (2, 0),
        ),
    ],
)
def test_endings_name_their_cause(text, spec, winner, ending, tanks):
    position = read(text, spec)
    assert (position.winner, position.ending) == (winner, ending)
    assert position.counts() == {"white_tanks": tanks[0], "black_tanks": tanks[1]}


@pytest.mark.parametrize("spec", [*VARIANTS, "complexity:WALLS= C3 + b2,start=A1u+d1u+D4D+b4d"])
def test_a_spec_reads_back_to_the_same_rules(spec):
    game = read_game(spec)
    assert read_game(game.spec) == game
    assert (game == read_game("complexity")) == (spec == "complexity")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1U,2R/1D", "", "White's has 2 and Black's 1"),
        ("1U/-", "", "equal length"),
        ("1U,2R/1D,1L", "turns=1", "past the turn limit of 1"),
        ("1U/3D", "", "Black's list: unknown order '3D'"),
        ("1X/1D", "", "White's list: unknown order '1X'"),
        ("1U,2R", "", "not a position"),
        ("1U/1D/2D", "", "not a position"),
        ("1U@1/1Q@1", "", "turn 1: Black's move: unknown order '1Q'"),
        ("1U@1/1D@1 1U@3/1D@1", "", "turn 2: White's move: .*out of range; it must be from 1 to 2"),
        ("1U@0/1D@1", "", "out of range"),
        ("1U@1", "", "not a joint move"),
        ("1U@1/1D", "", "not a move"),
        (BOTH_OUT + " 1U@1/1U@1", "", "turn 5: .* after the end of the game"),
        ("start", "start=a1U+d1U+d4D", "not four tanks"),
        ("start", "start=a1U+d1U+d4D+e4D", "'e4d' is not a cell"),
        ("start", "start=a1U+d1U+d4D+a4", "'a4' is not a cell .* followed by"),
        ("start", "start=a1U+a1D+d4D+a4D", "White 1 and White 2 both stand on a1"),
        ("start", "start=a1U+d1U+a2U+a4D", "Black 1 on a2 stands in front of White 1"),
        ("start", "walls=a1", "White 1 starts on a1, which is a wall"),
        ("start", "walls=b2+b5", "'b5' is not a cell"),
        ("start", "walls=b2+b2", "b2 is given twice"),
        ("start", "turns=101", "out of range"),
    ],
)
def test_bad_input_names_its_cause(text, options, cause):
    with pytest.raises(BadInput, match=cause):
        read(text, f"complexity:{options}")
