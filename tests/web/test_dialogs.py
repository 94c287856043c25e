"""The dialogs do what they say, and teach the games."""

import json
import re

import pytest
from playwright.sync_api import expect

from solver import Position
from solver.web.views import view_json
from tests.web.driving import RECORDS, chooser_of, serving


def has_value(board, label, value):
    expect(board("dialog").get_by_label(label, exact=True)).to_have_value(value)


def test_a_set_up_of_catchup_is_kept_through_every_control(board):
    board.paste("size: 3\nc3").press("New")
    board("dialog").get_by_label("Rules", exact=True).select_option("lead")
    board.press("3", "[aria-label=Stones]")
    board("dialog [data-cell][tabindex='0']").focus()
    board.keys("Space ArrowRight ArrowRight Enter")
    position = ".../..../..W.W/..../... w 3"
    has_value(board, "Position", position)
    for name in ("Catchup", "Complexity", "Catchup"):
        board.press(name)
        board.shows("[aria-label=Game] [aria-pressed=true]", name)
    has_value(board, "Position", position)
    for size, resized in (
        ("2", "../.W./.. w 3"),
        ("4", "..../...../....../...W.W./....../...../.... w 3"),
    ):
        board("dialog").get_by_label("Size").select_option(size)
        has_value(board, "Position", resized)
    board.press("From the board")
    has_value(board, "Position", ".../..../..W../..../... b 2")
    board.press("Create")
    board.shows(".title", "size 3, lead rules")


def test_a_set_up_of_complexity_is_kept_through_every_control(board):
    board.paste("1U@1/1D@1").press("New")
    board("dialog").get_by_label("Walls").fill("b2, c3")
    board.keys("Tab")
    board.has("dialog .wall", 2)
    board("dialog [data-cell=a1]").click()
    board.shows(".problem", "White 1 starts on a1")
    board.press("From the board")
    has_value(board, "Position", "1U/1D")
    has_value(board, "Walls", "b2+c3")
    board.press("Clear")
    board.has("dialog .wall", 0)
    board("dialog [data-cell=b3]").focus()
    board.keys("ArrowDown Space")
    has_value(board, "Walls", "b2")


@pytest.mark.parametrize(("dialog", "button"), [("New", "Create"), ("Open", "Open the text")])
def test_a_double_click_places_no_stone(board, dialog, button):
    before = board.page.url
    board.press(dialog)
    if dialog == "Open":
        board("dialog textarea").fill("start")
    board.has("dialog [data-cell], dialog textarea", 61 if dialog == "New" else 1)
    box = board.button(button).bounding_box()
    board.page.mouse.click(box["x"] + 9, box["y"] + 9)
    board.opened_since(before)
    board(".stage [data-cell=e5]").hover()  # Wherever the second click lands.
    board.page.mouse.down(click_count=2)
    board.page.mouse.up(click_count=2)
    board.place("a1")
    board.lists("a1")


def test_the_chooser_searches_as_you_type_never_stacks_and_can_be_returned_to(visit):
    with serving(chooser=chooser_of((RECORDS / "bulk.json").read_text())) as server:
        board = visit(server.url)
        board("dialog input").press_sequentially("player 1")
        board.has("dialog .choices li", 2)
        board("dialog .choices button").first.click()
        board.is_at(19)
        board.press("Games")
        expect(board("dialog input")).to_have_value("player 1")
        board("dialog .choices button").last.click()
        board.is_at(4)
        board.press("Games")
        board.has("dialog", 1)
        for step, turn in (
            (board.page.go_back, 19),
            (board.page.go_back, 0),
            (board.page.go_forward, 19),
        ):
            step()
            board.is_at(turn)
            board.has("dialog", 0)
        board.page.reload()
        board.press("Games")
        board.has("dialog .choices li", 3)
        board.page.close()


def test_an_uploaded_file_is_picked_only_once(board):
    board.press("Open")
    board("input[type=file]").set_input_files(RECORDS / "two-games.txt")
    board.press(re.compile("^1. .Anna"))
    board.press("Games")
    board.press(re.compile("^2. .Cy"))
    board.shows("h1", "Cy")


def test_a_newcomer_is_told_how_to_win_catchup(board):
    board.shows(".goal", "largest group")
    board.paste("rules: classic\nstart").press("How to play")
    board.shows("dialog", "it is then larger than your opponent's")
    cells = board("dialog [data-cell]").evaluate_all("all => all.map(cell => cell.ariaLabel)")
    letters = iter(label.split()[1][0] for label in cells)
    rows = "/".join("".join(next(letters) for _ in range(length)) for length in (3, 4, 5, 4, 3))
    position = Position(f"{rows} w 0")
    for side in ("white", "black"):
        for group in position.stone_groups(side):
            assert all(
                f"{cell}: {side.capitalize()}, group of {len(group)}" in cells for cell in group
            )
    board.shows("dialog figcaption", "White's group of 10 beats Black's largest, of 6")
    assert [position.counts()[f"{side}_largest"] for side in ("white", "black")] == [10, 6]


def test_a_newcomer_is_told_how_to_win_complexity_and_the_pictures_are_true(board):
    board.paste("-/-").shows(".goal", "Cannons fire by themselves")
    board.press("How to play")
    for words in ("replayed from the start", "delays all the later ones", "gives a mix"):
        board.shows("dialog", words)
    pictures = board("dialog .tanks").evaluate_all("all => all.map(board => board.ariaLabel)")
    board.press("Close")
    before = Position("1U,1R/2R,2D")
    for picture, position in zip(pictures, (before, before.play("1U@1/2R@1")), strict=True):
        assert json.dumps(view_json(position)["steps"][-1]["shots"]) != "[]"
        expect(board.paste(str(position))(".stage .tanks")).to_have_attribute("aria-label", picture)
    board.press("Open")
    expect(board("dialog textarea")).to_have_attribute("placeholder", re.compile("@"))
