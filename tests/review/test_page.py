"""The HTML report, in a real browser. Skipped without one, unless SOLVER_REQUIRE_BROWSER is set."""

import json
import os
import shutil

import pytest

from tests.commands import output
from tests.review.games import AWKWARD_NAME, record_of, sample

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
CATCHUP = record_of(sample("typed.txt")).turns
COMPLEXITY = ["1L@1/2U@1", "2U@1/1D@1", "1U@3/2R@2", "1U@1/1L@1", "1R@4/1L@4", "2L@1/2D@4"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("SOLVER_REQUIRE_BROWSER") else pytest.skip
        stop("the review page was not tested in a browser: Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A page with one game of each kind, and the same reviews as JSON."""
    players = [{"name": AWKWARD_NAME}, {"name": "W" * 300}]
    games = [{"header": {"players": players}, "moves": moves} for moves in (CATCHUP, COMPLEXITY)]
    path = tmp_path_factory.mktemp("page") / "review.html"
    command = ("analyze", "game", "-", "--nodes", 100, "--seed", 1)
    output(*command, "-o", path, input=json.dumps(games))
    return path, json.loads(output(*command, "--format", "json", input=json.dumps(games)))


@pytest.fixture
def page(browser, report):
    """The open page, which must make no request and log nothing."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: events.append(what))
    page.on("request", lambda request: events.append(request.url))
    page.goto(report[0].as_uri())
    yield page
    page.close()
    assert events == [report[0].as_uri()]


def shown(page, selector):
    return page.locator(f"article:not([hidden]) {selector}")


def turn(page):
    return int(shown(page, ".counter").inner_text().split("/")[0])


def stones(page):
    return shown(page, ".scene :is(.white, .black) circle").count()


def test_stepping_by_keys_and_clicks(page):
    assert (turn(page), stones(page)) == (0, 0)
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert (turn(page), stones(page)) == (2, 3)
    assert "Black played e5,g2" in shown(page, ".panel").inner_text()
    shown(page, "[data-go=next]").click()
    assert (turn(page), stones(page)) == (3, 5)
    facts = shown(page, ".panel dd").all_inner_texts()
    assert facts[1:] == ["2, 1", "1, 1", "Black, up to 3 stones"]
    shown(page, ".moves [data-turn='22']").click()
    assert turn(page) == 22
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    assert (turn(page), stones(page)) == (27, 61)


def test_the_graph_jumps_to_a_turn_and_marks_the_faults(page, report):
    plot = shown(page, ".plot")
    plot.click(position={"x": plot.bounding_box()["width"] * 19 / 27, "y": 3})
    assert turn(page) == 19
    faults = [each for each in report[1][0]["turns"] if each["why"]]
    marks = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}
    assert shown(page, ".mark").all_inner_texts() == [marks[each["verdict"]] for each in faults]
    shown(page, ".mark").last.click()
    assert turn(page) == faults[-1]["number"]


def test_a_mistake_shows_the_better_move_its_line_and_the_heat(page, report):
    first = next(
        each for each in report[1][0]["turns"] if each["verdict"] in ("mistake", "blunder")
    )
    page.keyboard.press("m")
    assert (turn(page), shown(page, ".why").inner_text()) == (first["number"], first["why"])
    assert shown(page, ".scene .better circle").count() == len(first["best"].split(","))
    assert shown(page, ".scene .heat").is_visible()
    shown(page, ".heat-switch input").uncheck()
    assert not shown(page, ".scene .heat").is_visible()
    shown(page, ".views").get_by_text("Better line").click()
    line = ",".join(first["best_line"][:4])
    assert shown(page, ".scene .line circle").count() == len(line.split(","))


def test_complexity_steps_through_the_replay_and_shows_both_strategies(page):
    page.select_option("select", index=1)
    page.keyboard.press("End")
    assert "Step 5 of 5" in shown(page, ".caption").inner_text()
    assert shown(page, ".scene .wreck").count() == 1
    page.keyboard.press("ArrowUp")
    assert "Step 4 of 5" in shown(page, ".caption").inner_text()
    shown(page, "[data-step='1']").click(click_count=2)
    assert shown(page, ".scene text").all_text_contents() == ["W1", "W2", "B1", "B2"]
    headings = shown(page, ".panel .considered th:first-child").all_inner_texts()
    assert headings == ["White's mix", "Black's mix"]


def test_names_stay_text(page):
    assert shown(page, "h1 bdi").first.inner_text().startswith(AWKWARD_NAME[:48])
    assert page.locator("img").count() == 0


def test_every_turn_fits_a_small_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    for game, turns in enumerate((CATCHUP, COMPLEXITY)):
        page.select_option("select", index=game)
        for _ in range(len(turns) + 1):
            assert page.evaluate("document.documentElement.scrollWidth") <= 320
            page.keyboard.press("ArrowRight")


def test_the_page_follows_the_dark_setting(page):
    def lightness(scheme):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    assert lightness("dark") < 50 < 200 < lightness("light")
