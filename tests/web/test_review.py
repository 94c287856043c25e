"""Reviewing a game on the live board, and practising its lessons."""

import re

import pytest
from playwright.sync_api import expect

from solver.web.jobs import Job
from tests.web.driving import PHONE, eventually, is_searching, serving

SMALL = "game: catchup:size=3\nc3 a1 b2,c2 e3 d2 a3 c4,d3 e1 b3,d4 c1"
LOST_AT_ONCE = (
    "1R@1/2U@1 1L@1/1R@1 2D@2/2D@2 1U@3/1U@4 1D@3/1L@3 1U@4/2D@5 1U@4/2R@2 2L@7/2D@3 2U@4/2R@5"
)


def try_move(board, side, move):
    if "@" in move:
        board.order(side, move)
    else:
        board.place(move)
    board.keys("Enter")


@pytest.mark.parametrize(
    ("record", "device"),
    [(SMALL, PHONE), (LOST_AT_ONCE, {})],
    ids=["catchup", "complexity"],
)
def test_a_review_and_its_lessons(visit, server, record, device):
    board = visit(server.url, **device).paste(record)
    board.press("Review")
    board.press(re.compile(r"Review \d+ turns"))
    lesson = board(".lessons li").first.inner_text()
    number, side, move = re.match(r"Turn (\d+), (\w+): (\S+)", lesson).groups()
    board.saved()
    board.page.reload()
    board.shows(".summary", "The game")
    assert not board(".counter").inner_text().startswith("Turn 0")
    board.press("Practise the lessons")
    board.is_at(int(number) - 1)
    board.has(".graph *, .chance, .pieces .best, .answer", 0)
    try_move(board, side.lower(), move)
    board.shows(".feedback", "That is the move from the game")
    board.press("Try again")
    board.has(".feedback *", 0)
    other = "1D@1" if "@" in move else board(".stage .free").last.get_attribute("data-cell")
    board.type(other)
    board.shows(".feedback", re.compile(rf"{other} is.*chance"))
    board.press("Show the answer")
    answer = board(".answer h2").inner_text().split()[-1]
    assert answer != move
    try_move(board, side.lower(), answer)
    board.shows(".feedback", "Well found")
    board.press(re.compile("Better line|better move"))
    board.shows(".panel h2", answer)
    board.press("Back to the game")
    board.page.reload()
    board.shows(".panel h2", f"turn {number}")
    board.has(".variation", 0)
    board.fits()


def test_a_review_shows_its_progress_and_can_be_cancelled(visit, monkeypatch):
    def job_that_waits_for_cancel(tell):
        def tell_and_wait(message):
            tell(message)
            if message.get("progress", 0) >= 0.01:
                job.cancelled.wait()

        job = Job(tell_and_wait)
        return job

    monkeypatch.setattr("solver.web.jobs.Job", job_that_waits_for_cancel)
    with serving("e5 a1 b1 c1 d1 e1 f1", engine="auto:memory=32") as server:
        board = visit(server.url)
        board.press("Review")
        board.press("Review 7 turns")
        board.shows(".panel h2", re.compile(r"Reviewing… [1-9]"))
        board.press("Cancel")
        expect(board.button("Review 7 turns")).to_be_visible()
        eventually(lambda: not is_searching())
        board.place("a2")
        board.shows(".turns", "Best finishes")
        board.page.close()
