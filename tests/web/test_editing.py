"""Nothing that a person makes on the board is lost, and the page tells the truth about saving."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.records.reading import clean, names, records_in, tree
from tests.web.driving import answer, serving

FAULTS = Path(__file__).parents[1] / "records" / "faults"
RESIGNED = "white: Anna\nblack: Ben\ne5 c4,g4 d6,f3\nBen resigns"


@pytest.fixture
def fresh():
    """A server that has no studies yet."""
    with serving() as server:
        yield server


def stored(server):
    return answer(server.url, "studies", {})["value"]["studies"]


def leave(board):
    """Closes a page whose server has gone, which is all that it may have logged."""
    assert all("ERR_" in fault for fault in board.faults)
    board.page.close()
    board.faults.clear()


def test_a_pasted_game_is_the_whole_record(board):
    text = (FAULTS / "titled-one-liners.txt").read_text()
    board.press("Open")
    board("dialog textarea").fill(text)
    board.press("Open the text")
    board.press(re.compile("Anna"), "dialog[aria-label='Choose a game']")
    board.shows(".title", "White won")
    assert clean(board.pgn()) == records_in(text)[0]
    line = "1U@1/1D@1! {bold} (2U@1/2D@1) 2L@2/2R@1 0-1"
    assert clean(board.paste(line).pgn()) == clean(line)


def test_names_are_saved_unchanged(board):
    text = (FAULTS / "names.txt").read_text(encoding="utf-8").replace("Lee", "Lee" * 30)
    board.paste(text).type("a1")
    board.saved()
    board.page.reload()
    assert names(clean(board.pgn())) == (f"Anna\xa0{'Lee' * 30}", "山田\u3000太郎")


def test_taking_back_erases_nothing(board):
    board.paste("e5 c4").keys("ArrowLeft")
    board.place("a1,a2")
    board.press("Take back")
    board.keys("Backspace Backspace")
    board.is_at(0)
    board.lists("e5 c4 a1,a2")


def test_every_edit_is_undone_and_redone_also_after_a_reload(board):
    board.paste("e5 c4 (a1) d6 f3")
    board.button("Delete").dblclick()
    board.lists("e5 c4 a1")
    board.has(".notices button:text('Undo')", 1)
    board.type("b1 b2")
    board.lists("e5 c4 a1 b1 b2")
    board.has(".notices button", 0)  # Its Undo would now take back something else.
    board.hit(board(".variation .move"))
    board.keys("p")
    board.lists("e5 a1 c4 b1 b2")
    board.saved()
    board.page.reload()
    states = ["e5 a1 c4 b1 b2", "e5 c4 a1 b1 b2", "e5 c4 a1", "e5 c4 a1 d6", "e5 c4 a1 d6 f3"]
    for moves in states[1:]:
        board.press("Undo")
        board.lists(moves)
    expect(board.button("Undo")).to_be_disabled()
    for moves in states[-2::-1]:
        board.keys("Control+y")
        board.lists(moves)


def test_a_finished_game_keeps_its_end_whatever_is_tried(board):
    board.paste(RESIGNED).place("a1,a2")
    board.shows(".variation", "a1,a2")
    for keys in ("p", "Home End Delete"):
        board.keys(keys)
        board.shows(".notices", "A finished game keeps its moves")
        board.press("Dismiss")
    board.shows(".title", "White won by resignation")
    record = clean(board.pgn())
    assert (tree(record.root), record.result) == (
        "e5 c4,g4 d6,f3 (d6,f3 a1,a2)",
        "White won by resignation",
    )
    board.hit(board(".variation .move").last)
    board.keys("p")
    board.press("Edit a copy")
    board.shows("h1", "Analysis board")
    board.keys("p")
    board.lists("e5 c4,g4 d6,f3 a1,a2")
    board.page.go_back()
    board.shows(".title", "White won by resignation")


def test_a_game_is_stored_only_once_it_is_changed_named_or_created(visit, fresh):
    board = visit(fresh.url)
    for _ in range(2):
        board.paste(RESIGNED).keys("Home ArrowRight")
        board.is_at(1)
    board.page.reload()
    board.is_at(1, of=3)
    assert (stored(fresh), board(".saved").inner_text()) == ([], "")
    board.press("Save")
    board("dialog input").fill("My best game")
    board.press("Keep")
    board.shows(".kept", "It is saved")
    board.press("Close")
    board.press("New")
    board("dialog").get_by_label("Size").select_option("6")
    board.press("Create")
    board.shows(".title", "size 6")
    board.saved()
    assert [row["title"] for row in stored(fresh)] == ["An empty board", "My best game"]
    board.press("Open")
    board.has(".recent li", 2)  # The field is hidden until then.
    board("dialog input[type=search]").press_sequentially("best")
    board.has(".recent li", 1)
    with board.page.expect_download() as download:
        board.press("Export these as PGN")
    assert clean(download.value.path().read_text()).headers == {"Title": "My best game"}
    board.press(re.compile("^My best game"))
    board.shows("h1", "My best game")
    board.page.close()


def test_old_studies_are_reached_by_showing_more(visit, fresh):
    study = answer(fresh.url, "read", b"e5")["value"]["study"]
    for number in range(101):
        revision = {"revision": {"writer": "a", "count": 1}, "base": None, "review": None}
        named = {"id": str(number), "study": study | {"headers": {"Title": f"No. {number}"}}}
        answer(fresh.url, "save", revision | named | {"summary": {"address": {}}})
    board = visit(fresh.url)
    board.press("Open")
    for count in (100, 101):
        board.press("Show more")
        board.has(".recent li", count)
    board.shows(".recent li:last-child", "No. 0")
    board.page.close()


def test_a_change_without_a_server_is_not_called_saved_and_can_be_rescued(visit):
    with serving() as server:
        board = visit(server.url).paste("e5 c4 (a1)")
        board.hit(board(".variation .move"))
        board.type("b1")
        board.is_at(3)
        board.saved()
    board.shows(".gone", "Your work is saved")
    board.keys("p")
    board.shows(".gone", "Your last changes are not saved")
    board.shows(".saved", "Not saved")
    with board.page.expect_download() as download:
        board.press("Download a copy to open later")
    assert tree(clean(download.value.path().read_text()).root) == "e5 a1 (c4) b1"
    leave(board)


def test_a_deleted_study_is_not_called_saved_in_any_tab(board, visit):
    board.paste("e5").type("i1")
    board.is_at(2)
    board.saved()
    other = visit(board.page.url)
    other.saved()
    board.press("Open")
    board.page.once("dialog", lambda dialog: dialog.accept())
    board.press("Delete e5 i1")
    for each in (board, other):
        each.shows(".saved", "Deleted")
    other.type("i2")
    other.saved()
    other.page.reload()
    other.lists("e5 i1 i2")


def test_a_save_that_another_program_blocks_is_tried_again(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("solver.web.store._LOCK_SECONDS", 0.01)
    with serving(path=tmp_path / "studies") as server:
        board = visit(server.url)
        with closing(sqlite3.connect(tmp_path / "studies")) as other:
            other.execute("BEGIN IMMEDIATE")
            board.place("e5")
            board.shows(".saved", "Not saved")
            board.paste("d4")
            board.shows(".gone", "Your last changes are not saved")
        expect(board(".gone")).to_be_empty()
        assert [row["title"] for row in stored(server)] == ["e5"]
        board.page.close()


@pytest.mark.parametrize(
    "text",
    [
        "size: 6\nrules: classic\ne5 c4,g4",
        "rules: lead\nposition: ../.W./.. b 2\na1",
        "walls: b2\npivot: yes\n1U@1/1D@1",
    ],
)
def test_copied_moves_and_positions_open_as_the_same_game(board, text):
    record = clean(text)
    board.paste(text).press("Save")
    position, moves, _ = (area.input_value() for area in board.dialog_areas())
    board.press("Close")
    assert clean(board.paste(moves).pgn()).positions == record.positions
    assert clean(board.paste(position).pgn()).positions == record.positions[-1:]
