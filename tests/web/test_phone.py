"""On a phone, whatever answers a tap is in view."""

import re

import pytest

from tests.web.driving import TANKS

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
GAME = (
    "Anna vs Ben\nsize: 4\nrules: classic\nd3 e5,f3 b2,c4 d2,f2 c2,c5,e2 b3,c3 a1 a2\nWhite resigns"
)
NEXT = "[aria-label='Next turn']"
_SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("main *, .top *")]
    .filter(e => [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
    .filter(e => e.checkVisibility({visibilityProperty: true}))
    .map(e => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""


@pytest.fixture
def phone(visit, server):
    return visit(server.url, **PHONE)


def test_the_best_finishes_and_the_rules_are_in_view(phone):
    phone.paste(GAME).place("g1")
    phone.shows(".turns thead", "Best finishes")
    phone.sees(".hexes", ".gives", ".chance", ".turns tbody tr", ".title p")
    phone.analysed()
    is_whole = (
        "all => all.every(e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight)"
    )
    assert phone(".title p, .panel, .line div").evaluate_all(is_whole)
    assert phone.page.evaluate(_SMALLEST_TEXT) >= 11


def test_a_review_s_verdicts_and_practice_are_in_view_and_next_stays_put(phone):
    phone.paste(GAME).press("Review")
    phone.press(re.compile(r"Review \d+ turns"))
    phone.has(".summary", 1)
    place = phone(NEXT).bounding_box()
    phone.keys("Home")
    phone.is_at(0)
    for turn in (1, 2, 3):
        phone.press("Next turn")
        phone.is_at(turn)
        phone.sees(".hexes", ".judgement h2", NEXT)
        assert phone(NEXT).bounding_box() == place
    phone.keys("Home")
    phone.press("Practise the lessons")
    phone.hit(phone(".stage .free").first)
    phone.press("End turn")
    phone.has(".feedback h2", 1)
    phone.sees(".hexes", ".feedback h2", ".foot button")
    phone.press("Show the answer")
    phone.sees(".hexes", ".answer h2", ".foot button")


def test_the_result_of_a_game_is_in_view(phone):
    phone.paste("WW/W.B/BB w 1").press("Play")
    phone.press("Start the game")
    phone.shows(".panel", "Your move")
    phone.place("b2")
    phone.shows(".panel [role=status]", "You won")
    phone.sees(".hexes", ".panel [role=status]", "button:text('Play again')")


def test_the_new_cards_of_long_lists_are_in_view(phone):
    phone.paste(f"{TANKS} {'1D@1/1U@1 ' * 9}2R@2/2L@9").analysed()
    phone.sees(".tanks", ".columns .new.white", ".columns .new.black", ".column[aria-current=true]")
    phone.order("white", "2L@1")
    phone.sees(".tanks", ".outcome", ".columns .new.white", ".palette .order", ".chance", NEXT)
    assert phone.page.evaluate(_SMALLEST_TEXT) >= 11
