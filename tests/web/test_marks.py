"""What a review draws on the live board can be seen, and clicked."""

import re

from solver.records.record import GLYPHS
from tests.records.reading import record_of

GAME = "size: 4\nd3 a1 c3,e3 a4 d4 g1 b2 g4"


def reviewed(board):
    board.paste(GAME).press("Review")
    board.press(re.compile(r"Review \d+ turns"))
    board.has(".summary", 1)


def test_a_click_on_a_ring_tries_the_better_turn(board):
    reviewed(board)
    board.hit(board(".lessons button").first)
    board.has(".judgement", 1)  # The summary has rings too, perhaps for another turn.
    better, turn = board.cells(".best"), board(".counter").inner_text().split()[1]
    board.place(better[0])
    board.shows(".variation [aria-current=true]", f"{turn} {','.join(better)}")
    board.shows(".tabs [aria-pressed=true]", "Analyse")


def test_the_answer_is_marked_whichever_overlay_was_chosen(board):
    board.press("Ownership")
    reviewed(board)
    board.press("Practise the lessons")
    board.press("Show the answer")
    answer = re.search(r"(?:[a-g]\d,?)+", board(".answer h2").inner_text())[0]
    assert board.cells(".best") == sorted(answer.split(","))


def test_a_reviewed_game_is_saved_with_its_marks_and_comments(board):
    reviewed(board)
    headline, marks = board(".summary").inner_text(), board(".moves .mark").all_inner_texts()
    record = record_of(board.pgn())
    assert headline[:40] in record.root.comment
    marked = [node for node in record.root.main_line() if node.glyphs]
    assert [node.glyphs for node in marked] == [(GLYPHS[mark],) for mark in marks] != []
    assert all(node.comment for node in marked)
