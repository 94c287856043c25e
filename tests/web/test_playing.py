"""A game against the engine stays the game that was played."""

import re

from playwright.sync_api import expect

from tests.records.reading import clean, names
from tests.web.driving import serving


def start(board, side, level, label="Start the game"):
    board("[aria-label='Your side']").select_option(side)
    board("[aria-label=Level]").select_option(level)
    board.press(label)
    board.shows(".panel", f"You play {side.capitalize()} against level {level}")


def move(board, cell=0):
    """Places one stone, waits for the engine's answer, and returns the stone's cell."""
    board.shows(".panel [role=status]", "Your move")
    turn = int(board(".counter").inner_text().split()[1])
    name = board(".stage .free").nth(cell).get_attribute("data-cell")
    board.type(name)
    board.is_at(turn + 2)
    return name


def test_a_rematch_is_a_new_game(board):
    board.paste("size: 3\nstart").press("Play")
    start(board, "white", "1")
    move(board)
    board.press("Resign")
    board.shows(".panel [role=status]", "You resigned")
    first = clean(board.pgn())
    board.keys("Home")
    start(board, "black", "2", "Play again")
    board.is_at(1, of=1)
    second = clean(board.pgn())
    assert (names(first), first.result) == (("You", "Level 1"), "Black won by resignation")
    assert (names(second), second.winner, len(second.root.children)) == (
        ("Level 2", "You"),
        None,
        1,
    )
    board.page.go_back()
    board.shows(".title", "Black won by resignation")
    assert clean(board.pgn()) == first


def test_a_game_in_play_keeps_its_moves_side_and_level(visit, tmp_path):
    with serving(path=tmp_path / "studies") as server:
        board = visit(server.url)
        board.press("Play")
        start(board, "black", "2")
        dropped = move(board)
        board.saved()
        board.page.reload()
        board.press("Take back")
        board.is_at(1)
        played = move(board, 1)
        board.press("Analyse")
        board.type(board(".stage .free").last.get_attribute("data-cell"))
        board.is_at(4)
        board.saved()
        record = clean(board.pgn())
        assert [node.turn for node in record.root.children[0].children] == [played, dropped]
        assert len(record.turns) == 3
        board.page.close()
    with serving(path=tmp_path / "studies") as server:
        board = visit(server.url)
        board.press("Continue")
        board.shows(".panel", "You play Black against level 2")
        board.is_at(3, of=3)
        board.press("Undo")  # The move that was tried in the analysis.
        board.press("Undo")  # A move, with the engine's answer.
        board.is_at(1, of=3)
        assert clean(board.pgn()).turns[1] == dropped
        board.page.close()


def test_a_game_goes_on_after_a_review_and_the_review_goes(board):
    board.paste("size: 4\nstart").press("Play")
    start(board, "white", "1")
    move(board)
    board.press("Review this game")
    board.has(".summary", 1)
    board.press("Play")
    board.is_at(2, of=2)
    move(board)
    board.press("Review")
    expect(board.button(re.compile("Review 4 turns"))).to_be_visible()
