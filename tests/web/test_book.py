"""The opening explorer on the board."""

import re

from playwright.sync_api import expect

from tests.book.test_show import GAMES
from tests.web.driving import serving


def test_the_book_stands_beside_a_file_s_games_or_the_studies(visit):
    with serving() as server:
        board = visit(server.url).paste("Eve vs Flo\ne6 a1 0-1")
        board.type("b1")  # Now it is a study.
        board.saved()
        board.press("Open")
        board("dialog textarea").fill(GAMES)
        board.press("Open the text")
        board.press(re.compile(r"^1\. "))
        board.shows("h1", "Anna")
        board.keys("Home")
        board.shows(".panel", "from the opening book")
        board.press("Book")
        row = board(".book tbody tr").filter(has=board.page.get_by_role("button", name="d4"))
        expect(row.locator("td")).to_have_text([re.compile("%"), re.compile(r"\d"), "3 (1–1)"])
        expect(row.locator("small")).to_have_text("played as d4 e6 f4")
        board(".panel input").press_sequentially("ben")
        board.shows(".panel", "Ben's wins–losses")
        expect(row.locator("td").nth(2)).to_have_text("1 (0–1)")  # Ben's own e6.
        expect(row.locator("td").nth(3)).to_have_text("1 (0–1)")  # Anna's d4, which beat him.
        board(".panel input").fill("")
        board.press("Your studies")
        expect(row.locator("td").last).to_have_text("1 (0–1)")
        board.press("d4", ".book")
        board.is_at(1)
        board.shows(".book thead", "Black's turns")
        board.keys("End")
        board.type("i1")
        board.shows(".panel", "not in the book")
        board.page.close()


def test_the_tab_shows_the_book_that_the_engine_names(visit, tmp_path):
    (file := tmp_path / "book.csv").write_text(
        "format,game,position,turn,searched_score,searched_margin,nodes\n"
        '1,"catchup:size=5,rules=standard",start,e5,0.77,2,1000\n'
    )
    with serving(engine=f'auto:nodes=200,memory=64,book="{file}"') as server:
        board = visit(server.url)
        board.press("Book")
        expect(board(".book tbody tr")).to_have_text([re.compile("e5.*77")])
        board.page.close()
