"""The one-file report, against the same reviews as JSON."""

import json
import re
from functools import partial

import pytest
from playwright.sync_api import expect

from solver.analysis.review.data import review_as_json
from solver.analysis.review.reviewer import Reviewer
from solver.analysis.running import RunningAnalysis
from solver.cli.review_commands import lesson_commands
from solver.core.renderer import percent
from solver.games.registry import GameSpec, read_engine
from solver.records.reading import read_games
from solver.web.report import write_page
from tests.web.driving import AWKWARD_NAME, PHONE, RECORDS, SIDEWAYS, TANKS

MARKS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The address of a page with one game of each kind, and their reviews."""
    players = [{"name": AWKWARD_NAME}, {"name": "W" * 300}]
    catchup = json.loads((RECORDS / "record.json").read_text())["moves"]
    tanks = [*TANKS.split(), "2L@1/2D@4"]
    games = [{"header": {"players": players}, "moves": each} for each in (catchup, tanks)]
    reviews = []
    for entry in read_games(json.dumps(games), GameSpec()).games:
        record = entry.replay(GameSpec())
        game = record.root.position.game
        spec = read_engine("auto:nodes=100,memory=16", game)
        with RunningAnalysis.open(spec, game, seed=1) as running:
            reviews.append(Reviewer(running).review(record, level=6))
    path = tmp_path_factory.mktemp("report") / "review.html"
    with path.open("w", encoding="utf-8") as stream:
        write_page(reviews, stream, partial(lesson_commands, ()))
    return path.as_uri(), json.loads(json.dumps(list(map(review_as_json, reviews))))


@pytest.fixture
def page(visit, report):
    return visit(report[0])


def first_lesson(review):
    turns = [each for each in review["turns"] if each["number"] == review["lessons"][0]]
    return max(turns, key=lambda each: each["practical"]["loss"])


def test_it_opens_with_the_deciding_turn_and_the_lessons(page, report):
    review = report[1][0]
    page.shows(".summary", review["headline"])
    page.is_at(review["decided_at"] or r"[1-9]\d*")
    expect(page(".lessons li")).to_contain_text([f"Turn {turn}," for turn in review["lessons"]])
    page.shows(".panel", "not rated people")
    marks = [MARKS.get(each["practical"]["verdict"]) for each in review["turns"]]
    expect(page(".moves .mark")).to_have_text(list(filter(None, marks)))
    page.shows("h1", AWKWARD_NAME)
    assert AWKWARD_NAME not in page.page.content()


def test_a_turn_leads_with_practical_chances_and_a_line_has_its_own(page, report):
    lesson = first_lesson(report[1][0])
    practical = lesson["practical"]
    page(".lessons button").first.click()
    page.shows(".chance", f"White {percent(practical['score'])}")
    page.shows(".chance", re.compile(rf"by {abs(lesson['margin']):.1f}"))
    better = practical.get("best") or lesson["best"]
    assert page.cells(".best") == sorted(better.split(","))
    page.press("Better line")
    page.shows(".chance", f"White {percent(practical['best_score'])}")
    assert page.cells(".numbered") == sorted(better.split(","))  # It opens on its first step.
    page.keys("ArrowRight")
    page.shows(".line-steps [aria-current=true]", "2")
    page.press("Previous turn")
    page.shows(".line-steps [aria-current=true]", "1")
    page.press("Next turn")
    page.shows(".counter", "Line: 2")
    page.keys("Escape")
    page.press("Heat")
    assert page.cells(".heat")
    assert "%" not in page(".board").text_content()
    page(
        "summary",
    ).filter(has_text="Explore").click()
    page.shows(".tools", "--coach")


def test_keys_and_the_graph_choose_turns(page, report):
    page.shows(".summary", "turn")
    page.keys("Home ArrowLeft ArrowRight ArrowRight ArrowRight ArrowLeft")
    page.is_at(2)
    page.shows(".judgement", "Black played d6,f5")
    plot = page(".plot")
    plot.click(position={"x": plot.bounding_box()["width"] * 29 / 31, "y": 2})
    page.is_at(29)
    page.keys("m")
    grave = ("mistake", "blunder")
    page.is_at(
        next(t["number"] for t in report[1][0]["turns"] if t["practical"]["verdict"] in grave)
    )


def test_back_and_reload_keep_the_game_the_turn_and_the_menu_together(page):
    page.keys("Home ArrowRight ArrowRight")
    page.is_at(2)
    page("select").select_option("2")
    page.is_at(6, of=6)
    page.keys("ArrowLeft")
    page.is_at(5)
    page.page.goto("data:text/html,elsewhere")
    for game, turn in (("2", 5), ("1", 2)):
        for arrive in (page.page.go_back, page.page.reload):
            arrive()
            page.is_at(turn)
            expect(page("select")).to_have_value(game)


def test_an_arrow_changes_the_turn_after_a_game_was_chosen_or_a_reason_clicked(page, report):
    page.has(".summary", 1)
    page.keys("Home")
    page("select").focus()
    page.keys("ArrowRight")
    page.is_at(1, of=31)
    page("select").select_option("2")
    page.is_at(r"\d", of=6)
    page.has(".summary", 1)
    page.keys("Home ArrowRight")
    page.is_at(1, of=6)
    turns = [t for t in report[1][0]["turns"][:-1] if t["practical"]["verdict"] in MARKS]
    number = next(t["number"] for t in turns if any(reason["cells"] for reason in t["reasons"]))
    page.page.goto(f"{report[0]}#game=1&turn={number}")
    page.is_at(number)
    page("details").evaluate_all("all => all.forEach(each => each.open = true)")
    page(".points").first.click()
    page.keys("ArrowRight")
    page.is_at(number + 1)


def test_complexitys_lines_say_whose_they_are(visit, report):
    page = visit(f"{report[0]}#game=2&turn=6", **PHONE)
    page.shows(".judgement", "White played 2L@1")
    expect(page(".judgement").first.locator(".row button")).to_have_text(
        ["White's risk", "White's better move"]
    )
    page.press("White's risk")
    page.shows(".outcome", "Black wins")
    page.shows(".caption", "The start")
    expect(page(".board")).to_be_in_viewport()
    page.press("Back to the game")
    for summary in page(".judgement summary").all():
        page.hit(summary)
    expect(page(".mix thead th:first-child")).to_have_text(["White", "Black"])
    page.fits()


@pytest.mark.parametrize("device", [{}, PHONE, SIDEWAYS], ids=["desktop", "phone", "sideways"])
def test_a_chosen_turn_is_in_view_even_after_a_double_click(visit, report, device):
    page, number = visit(report[0], **device), first_lesson(report[1][0])["number"]
    page(".moves .move").nth(number - 1).dblclick(delay=60)
    page.is_at(number)
    for part in (".judgement h2", ".board", "[aria-label='Next turn']"):
        expect(page(part).first).to_be_in_viewport(ratio=0.8)
    expect(page(".why").first).to_be_in_viewport()
    page.fits()


def test_the_move_list_stays_where_it_is(page):
    move = page(".moves .move").nth(20)
    move.scroll_into_view_if_needed()
    before = move.bounding_box()
    move.click()
    page.is_at(21)
    assert move.bounding_box() == before


def test_a_finger_that_scrolls_from_the_graph_leaves_the_turn(visit, report):
    page = visit(f"{report[0]}#turn=3", **PHONE)
    page(".plot").scroll_into_view_if_needed()
    box, top = page(".plot").bounding_box(), page(".side").evaluate("side => side.scrollTop")
    touch = page.context.new_cdp_session(page.page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
        point = {"x": box["x"] + 200, "y": box["y"] + 10 + 20 * step}
        points = [] if kind == "touchEnd" else [point]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.page.wait_for_function("top => document.querySelector('.side').scrollTop < top", arg=top)
    page.is_at(3)
