import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.core.errors import BadInput
from tests.games.catchup.searching import position_of

EXAMPLE = "...../....../...B.../......../....W..../......../...B.../....../..... w 2"


@pytest.mark.parametrize(
    "text",
    [
        "e5 c4,g4",
        "E5\r\nG4, C4\n",
        "1. e5 2. c4,g4",
        "1.e5 c4 , g4",
        "1) e5; 2) c4,g4",
        "1. e5 1... c4,g4",
        EXAMPLE,
        EXAMPLE.lower().replace("/", " / ").replace("w 2", "White  2"),
    ],
)
def test_a_position_is_read_however_it_is_typed(text):
    assert str(position_of(text)) == EXAMPLE


@pytest.mark.parametrize(
    "text", ["1. e5 2. c4,g4 3. d6 4. a1", "1. e5 c4,g4 2. d6 a1", "1. e5 c4,g4 3. d6 a1"]
)
def test_move_numbers_may_count_turns_or_rounds(text):
    assert position_of(text).history == ("e5", "c4,g4", "d6", "a1")


def test_cells_are_written_by_letter_and_then_by_number():
    assert position_of("a1 F10,f2", "catchup:size=6").history[-1] == "f2,f10"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("e5 c4,e5", "turn 2: e5 is occupied"),
        ("e5 c4,c4", "turn 2: c4 is named twice"),
        ("e5,e6", "turn 1: e5,e6 is too many stones; White may place only 1"),
        ("e5 a1,a3,a5", "turn 2: a1,a3,a5 is too many stones; Black may place at most 2"),
        ("e5 a6", "turn 2: a6 is not a cell of the size 5 board; the nearest is a5"),
        ("f10", "catchup:size=6"),
        ("5e", "the nearest is e5"),
        ("e5 c4g4", "did you mean c4,g4?"),
        ("e5 c4,,g4", "turn 2: a comma has no cell beside it"),
        ("1. e5 2. c4 g4 3. d6", "the move numbers count neither turns nor rounds"),
        ("1. e5 2. c4 g4", "the move numbers count neither turns nor rounds"),
        ("1. e5 3. c4,g4 4. d6", "the move numbers count neither turns nor rounds"),
        ("W./..../.. b 2", "row b ('....') has 4 cells, but needs 3"),
        ("W./.X./.. b 2", "b2 holds 'X'"),
        ("W./.../../.. b 2", "the position has 4 rows"),
        ("W./.../.. b", "the side to move and its stones"),
        ("W./.../.. x 2", "the side to move is w or b"),
        ("W./.../.. b 4", "the stones to place are 1 to 3"),
        ("W./.../.. b 0", "the stone count is 0, but the board has 6 empty cells"),
        ("WB/WBW/B. b 2", "the stone count is 2, but the board has 1 empty cell"),
        ("WB/WBW/BW b 1", "the stone count is 1, but the board is full"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(text, message):
    with pytest.raises(BadInput) as error:
        position_of(text)
    assert message in str(error.value)


def test_a_turn_after_the_end_is_refused():
    with pytest.raises(BadInput, match="turn 5: the game is over"):
        position_of("a1 b1,b3 b2,c1 a2,c2 a1", "catchup:size=2")


@given(st.text("WBwb./ ,0123abe5\n", max_size=24))
def test_any_text_is_a_position_or_bad_input(text):
    with contextlib.suppress(BadInput):
        position = position_of(text)
        assert position_of(position).layout == position.layout
