"""Complexity on the live board."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.driving import PHONE, TANKS


def orders(board, side):
    labels = board(f".columns .order.{side}").evaluate_all("all => all.map(e => e.ariaLabel)")
    return ",".join(re.search(r": (\w\w)", label)[1] for label in labels)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "touch"])
def test_an_insertion_is_seen_before_it_is_played(visit, server, device):
    board = visit(server.url, **device).paste(TANKS)
    assert (orders(board, "white"), orders(board, "black")) == ("1U,2U,1L,1R,1U", "1L,1D,2R,1L,2U")
    board.order("white", "2L@1")
    assert (orders(board, "white"), orders(board, "black")) == (
        "2L,1U,2U,1L,1R,1U",
        "1L,1D,2R,1L,2U",
    )
    board.shows(".outcome", "White 1, Black 0")
    board.shows(".caption", "White 1 destroys Black 2")
    expect(board.button("Play the turn")).to_be_disabled()
    board.order("black", "2D@4")
    board.shows(".outcome", "Black wins")
    board.page.reload()
    board.shows(".outcome", "Black wins")
    board.is_at(5, of=5)
    board.fits()
    board.press("Play 2L@1/2D@4")
    board.shows(".chance", "Black has won")
    board.press("Take back")
    board.is_at(5, of=6)
    if device:
        board.hit(board(".columns .target.white").nth(1))
    else:
        board.press("Later place", '[aria-label="White\'s order"]')
    expect(board.button("Play 2L@2/2D@4")).to_be_enabled()


def test_the_replay_runs_and_steps(visit, server):
    board = visit(server.url, reduced_motion="no-preference").paste("1L@1/1D@1 2U@2/2R@2")
    board.page.clock.install(time=0)
    board.page.clock.pause_at(3600)  # The replay would be over in less than a second.
    board.keys("r")
    expect(board.button("Pause the replay")).to_be_visible()
    board.page.clock.resume()
    board.shows(".caption", "Step 2 of 2")
    board.has(".shot", 2)
    board.keys("ArrowUp")
    board.shows(".caption", "Step 1 of 2. White 1 is blocked. Black 1 to d3.")
    board.has(".barrier", 1)
    board.shows(".column[aria-current=true] small", "1")
    expect(board(".board")).to_have_attribute("aria-label", re.compile("Black 1 on d3 facing down"))
    assert len(board(".path.black polyline").first.get_attribute("points").split()) == 2
    board.press("Next step")
    board.has(".tank.hit", 2)
    board.has(".column[aria-current=true] .order.new", 2)


def test_both_mixes_and_every_moves_score_are_shown(board):
    board.paste(TANKS).analysed()
    board.shows(".certificate", re.compile(r"Certified over \d turns?.*: White scores \d+\.\d%"))
    board.shows(".chance", "Estimate for the whole game")
    board.press("Show every move")
    for side in ("White", "Black"):
        rows = board.page.get_by_role("table", name=f"{side}'s mix").locator("tbody tr")
        expect(rows).to_have_count(7 * 5 + 8)
        assert all("%" in text for text in rows.locator(".strong").all_inner_texts())
        odds = re.findall(r"\d+", " ".join(rows.locator(".odds").all_inner_texts()))
        assert sum(map(int, odds)) == pytest.approx(100, abs=len(odds))
    score = (
        board(
            ".mix tr",
        )
        .filter(has_text="2L@3")
        .first.locator("td")
        .last.inner_text()
    )
    board.press("2L@3", ".mix >> nth=0")
    expect(board(".columns .new.white small")).to_have_text(score)


def test_a_variant_is_set_up(board):
    board.press("New")
    board.press("Complexity")
    board("dialog .tanks [data-cell=a1]").click()
    board.shows(".problem", "White 1 starts on a1, which is a wall")
    board("dialog").get_by_label("Walls").fill("c3")
    board.keys("Tab")
    board("dialog [data-cell=b2]").click()
    board("dialog").get_by_label("Pivot").select_option("yes")
    board("dialog").get_by_label("Position").fill("1U,1R/1D,1L")
    board.press("Create")
    board.shows(".title", "walls=b2+c3, pivot=yes")
    board.has(".stage .wall", 2)
    board.has(".barrier", 2)


def test_the_engine_commits_first_and_keeps_its_move_to_itself(board):
    board.paste("1L@1/2U@1")
    board.press("Play")
    calls = []
    board.page.on("request", lambda request: calls.append(request.url.rpartition("/")[2]))
    sealed = []

    def relay(route):  # The browser may drop an answer's body once the page has read it.
        sealed.append((answer := route.fetch()).text())
        route.fulfill(response=answer)

    board.page.route(re.compile("/api/commit"), relay, times=1)
    board.press("Play from here")
    board.shows(".panel", "The engine has sealed its move")
    assert re.fullmatch(r'{"ticket":"\w+"}\n', sealed[0])
    board.has(".chance, .mix, .order small", 0)
    board.order("white", "2U@1")
    assert not {"reveal", "watch"} & set(calls)
    board.keys("Enter")
    board.lists(r"1L@1/2U@1 2U@1/\d\w@\d")
    assert calls.count("reveal") == 1


def test_a_window_closes_the_early_places_and_a_named_variant_resets_the_options(board):
    board.paste("window: 2\nposition: 1U,1L,1L/1U,1R,1R").press("1L, tank 1 left")
    board.has(".column.closed", 2)
    board.has(".columns .target.white", 2)
    board.hit(board(".columns .target.white").first)
    expect(board(".columns .new.white")).to_have_attribute("title", re.compile("1L@3$"))
    board.shows(".columns .new.white small", "%")
    expect(board.button("Earlier place").first).to_be_disabled()
    board.press("New")
    board.press("Original")
    expect(board("dialog").get_by_label("Window")).to_have_value("all")
