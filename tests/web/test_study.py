"""Variations, opening and saving, and that no work is lost."""

import json
import re

import pytest
from playwright.sync_api import expect

from solver import Position
from solver.games.registry import GameSpec
from solver.records.reading import read_games
from tests.web.driving import (
    AWKWARD_NAME,
    PHONE,
    RECORDS,
    chooser_of,
    eventually,
    is_searching,
    serving,
)

GAMES = pytest.mark.parametrize(
    "turns",
    [("e5", "a1,a2", "b1,b2", "c1"), ("1L@1/2U@1", "1R@1/1L@1", "2U@1/2D@1", "1U@3/1U@1")],
    ids=["catchup", "complexity"],
)


@GAMES
def test_variations_are_walked_promoted_deleted_and_saved(visit, server, turns):
    first, main, side, deeper = turns
    board = visit(server.url, permissions=["clipboard-read", "clipboard-write"])
    board.paste(f"{first} {main}").keys("ArrowLeft")
    board.type(f"{side} {deeper}")
    board.has(".variation .move", 2)
    board.keys("Shift+ArrowUp")
    board.shows(".moves [aria-current=true]", main)
    board.keys("Shift+ArrowDown End")
    board.is_at(3)
    board.saved()
    board.page.reload()
    board.shows(".variation [aria-current=true]", deeper)
    board.keys("p")
    board.lists(f"{first} {side} {main} {deeper}")
    board.shows(".variation", main)
    board.press("Save")
    with board.page.expect_download() as download:
        board.press("Download PGN")
    (entry,) = read_games(download.value.path().read_text(), GameSpec()).games
    record = entry.replay(GameSpec())
    assert record.turns == (first, side, deeper)
    assert [node.turn for node in record.root.children[0].children] == [side, main]
    moves = f"{first} {side} {deeper}"
    for name, text in (("moves", moves), ("position", str(Position(moves)))):
        board.press(f"Copy the {name}")
        board.shows("dialog [role=status]", f"Copied the {name}")
        assert board.page.evaluate("navigator.clipboard.readText()") == text
    board.press("Close")
    board.keys("ArrowLeft Delete")
    board.lists(f"{first} {main}")
    board.press("Undo")
    board.lists(f"{first} {side} {main} {deeper}")


def test_a_file_offers_its_games_and_back_returns_to_the_last_one(board):
    board.paste("e5 a1 b1").keys("ArrowLeft")
    board.is_at(2)
    games = [
        {"header": {"players": [{"name": name}, {"name": "B"}]}, "moves": moves}
        for name, moves in ((AWKWARD_NAME, ["1U@1/1D@1"]), ("Broken", ["e5", "e5"]), ("C", ["a1"]))
    ]
    file = {"name": "games.json", "mimeType": "", "buffer": json.dumps(games).encode("utf-16")}
    board.press("Open")
    board("input[type=file]").set_input_files(file)
    expect(board.button(re.compile("Broken.*occupied"))).to_be_disabled()
    board("input[type=search]").fill("script")
    board.keys("Enter")
    board.has("dialog .choices li", 1)
    board("dialog .choices button").click()
    board.shows("h1", AWKWARD_NAME)
    board.has(".tanks", 1)
    board.page.go_back()
    board.is_at(2, of=3)
    board.has(".hexes", 1)
    board.page.go_forward()
    board.shows("h1", AWKWARD_NAME)
    board.page.goto("data:text/html,elsewhere")
    board.page.go_back()
    board.shows("h1", AWKWARD_NAME)
    board.has("img", 0)


def test_bad_text_is_explained_and_a_paste_on_the_page_opens(board):
    board.press("Open")
    board("dialog textarea").fill("e5 e5")
    board.press("Open the text")
    board.shows(".problem", "e5 is occupied")
    board.press("Close")
    board.page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            document.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
        }""",
        (RECORDS / "table.txt").read_text(),
    )
    board.is_at(r"[1-9]\d")


def test_a_command_given_many_games_offers_them(visit):
    with serving(chooser=chooser_of((RECORDS / "bulk.json").read_text())) as server:
        board = visit(server.url, **PHONE)
        board.hit(board("dialog .choices button").last)
        board.shows("h1", "Player")
        board.page.close()


def test_work_outlasts_the_server_and_the_page_says_that_it_has_gone(visit, tmp_path):
    with serving(path=tmp_path / "studies") as server:
        board = visit(server.url)
        board.place("e5 a1,a2")
        board.is_at(2)
        board.saved()
    board.shows(".gone", "The server has gone")
    assert all("net::ERR_" in fault for fault in board.faults)
    board.page.close()
    board.faults.clear()
    with serving(path=tmp_path / "studies") as server:
        board = visit(server.url)
        board.press("Continue")
        board.is_at(2, of=2)
        board.press("Open")
        board.shows(".recent li", "e5 a1,a2")
        board.page.once("dialog", lambda dialog: dialog.accept())
        board.press("Delete e5 a1,a2")
        board.has(".recent li", 0)
        board.page.close()


def test_two_tabs_on_one_study_both_keep_their_work(board, visit):
    board.paste("e5 a1").analysed()
    other = visit(board.page.url)
    board.type("b1")
    board.is_at(3)
    board.saved()
    other.is_at(2, of=2)
    other.type("c1")
    other.shows(".notices", "a copy")
    other.is_at(3)
    other.saved()
    assert other.page.evaluate("location.hash") != board.page.evaluate("location.hash")
    for each, moves in ((board, "e5 a1 b1"), (other, "e5 a1 c1")):
        each.page.reload()
        each.lists(moves)


def test_the_engine_rests_while_the_page_is_hidden_or_closed(visit):
    def set_hidden(hidden):
        board.page.evaluate(f"""
            Object.defineProperty(document, "hidden", {{value: {hidden}, configurable: true}});
            document.dispatchEvent(new Event("visibilitychange"));""")

    with serving(engine="auto:memory=32") as server:
        board = visit(server.url)
        board.shows(".work", "a second")
        eventually(is_searching)
        set_hidden("true")
        eventually(lambda: not is_searching())
        set_hidden("false")
        board.shows(".work", "a second")
        board.page.close()
        eventually(lambda: not is_searching())


@GAMES
def test_every_control_has_a_name_and_the_page_follows_the_dark_setting(board, turns):
    def lightness(scheme):
        board.page.emulate_media(color_scheme=scheme)
        colour = board.page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    board.paste(" ".join(turns[:2])).analysed()
    for name in (None, "New", "Open", "Save", "Rules, marks and keys"):
        if name:
            board.press(name)
            board.has("dialog", 1)
        tree = board("body").aria_snapshot()
        assert len(re.findall(r"button \"", tree)) > 10
        assert not re.findall(r"- (?:button|textbox|combobox|link|img)(?::|$| \[).*", tree, re.M)
        board.keys("Escape")
        board.has("dialog", 0)
    assert lightness("dark") < 50 < 200 < lightness("light")
