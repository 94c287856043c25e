"""A late answer from the server does not undo what a person has done meanwhile."""

import re

import pytest

from tests.web.driving import RECORDS, chooser_of, serving

TWO_GAMES = (RECORDS / "two-games.txt").read_text()


@pytest.fixture
def second_game(board):
    """A board on a game from a file, from which Back leads to a game of three turns."""
    board.paste("e5 a1 b1").press("Open")
    board("dialog textarea").fill(TWO_GAMES)
    board.press("Open the text")
    board.press(re.compile("^2. .Cy"))
    board.shows("h1", "Cy")
    return board


@pytest.mark.parametrize(("button", "call"), [("Games", "choose"), ("Save", "pgn")])
def test_no_dialog_opens_after_back(second_game, button, call):
    board = second_game
    with board.holding(call):
        board.press(button)
        board.page.go_back()
    board.lists("e5 a1 b1")
    board.has("dialog", 0)


def test_a_dialog_that_waits_for_a_move_does_not_open_after_back(second_game):
    board = second_game
    with board.holding("view"):
        board.keys("Home")
        board.press("New")
        board.page.go_back()
    board.lists("e5 a1 b1")
    board.has("dialog", 0)


def test_a_late_dialog_does_not_replace_a_newer_one(second_game):
    board = second_game
    with board.holding("choose"):
        board.press("Games")
        board.press("Open")
        board("dialog textarea").fill("d4")
    board.press("Open the text")
    board.lists("d4")


@pytest.mark.parametrize("text", ["d4", TWO_GAMES], ids=["one game", "two games"])
def test_closing_the_dialog_cancels_opening_a_text(board, text):
    board.press("Open")
    board("dialog textarea").fill(text)
    with board.holding("read"):
        board.press("Open the text")
        board.keys("Escape")
    board.has("dialog", 0)
    board.place("e5")
    board.lists("e5")


def test_a_chosen_game_does_not_open_after_back(second_game):
    board = second_game
    board.press("Games")
    board.has("dialog", 1)
    with board.holding("choose"):
        board.press(re.compile("^1. .Anna"))
        board.page.go_back()
        board.lists("e5 a1 b1")
    board.page.go_forward()
    board.shows("h1", "Cy")


def test_the_games_of_the_command_wait_if_another_dialog_was_asked_for(visit):
    with serving(chooser=chooser_of(TWO_GAMES)) as server:
        board = visit(server.url)
        board.page.goto("data:text/html,elsewhere")
        with board.holding("choose"):
            board.page.goto(server.url)
            board.press("New")
        board.shows("dialog h2", "New board")
        board.press("Close")
        board.press("Games")
        board.has("dialog .choices li", 2)
        board.page.close()


def test_the_progress_does_not_open_over_another_tab(visit):
    with serving() as server:
        board = visit(server.url)
        board.press("Train")
        with board.holding("progress"):
            board.press("Progress")
            board.press("Analyse")
            board.shows(".tabs [aria-pressed=true]", "Analyse")
        board.has("dialog", 0)
        board.page.close()


def test_a_late_step_does_not_overwrite_the_address_that_back_has_reached(second_game):
    board = second_game
    with board.holding("load"):
        with board.holding("view"):
            with board.page.expect_request(re.compile("/api/view")):
                board.keys("Home")
            board.page.go_back()
            reached = board.page.evaluate("location.hash")
        board.is_at(0)
        assert board.page.evaluate("location.hash") == reached
    board.lists("e5 a1 b1")


def test_taking_back_follows_stones_that_are_still_on_their_way(board):
    board.paste("e5")
    with board.holding("view"):
        board.place("a1,a2")
        board.keys("Backspace Backspace")  # The turn, and then the stone that is left of it.
        board.place("b1")
    board.has(".fresh[data-at=b1]", 1)
    assert board.cells(".fresh") == ["b1"]
    board.is_at(1, of=2)


def test_taking_back_follows_an_order_that_is_still_on_its_way(board):
    board.paste("1U@1/1D@1")
    with board.holding("view"):
        board(".palette .order.white[title='2L']").click()
        board.keys("Backspace")
        board.type("2L@1/2R@1")
    board.is_at(2, of=2)


def test_enter_on_a_cell_keeps_its_place_among_the_keys(board):
    board.paste("e5")
    with board.holding("view"):
        board(".stage [data-cell=a1]").focus()
        board.keys("Space Enter ArrowRight Space")
    board.lists("e5 a1")
    board.has(".fresh[data-at=a2]", 1)


def test_a_dialog_s_buttons_stay_put_when_its_list_arrives(board):
    board.place("e5")
    board.saved()
    with board.holding("studies"):
        board.press("Open")
        before = board.button("Open the text").bounding_box()
    board(".recent li").first.wait_for()
    assert board.button("Open the text").bounding_box() == before
