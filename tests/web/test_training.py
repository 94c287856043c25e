"""The Train tab: its schedule over many days, and its page."""

import re
import shutil
from collections import defaultdict
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path
from random import Random

import pytest
from fsrs import Card, Rating, Scheduler

from solver.games.registry import read_game
from solver.play.puzzles import PuzzleFinder
from solver.web.store import Store
from solver.web.training import Trainer
from tests.web.driving import serving

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
DAY = 86_400
FINDER = PuzzleFinder(read_game())


def winning_and_losing(position):
    wins = FINDER.winning_turns(position)
    return wins, [move for move in position.legal_moves() if move not in wins]


def solve(trainer, exercise, random):
    position = read_game().read_position(exercise["study"].origin)
    while True:
        move = random.choice(winning_and_losing(position)[0])
        response = trainer.respond(exercise["key"], exercise["showing"], position.history, move)
        if response["outcome"] != "going on":
            return response
        position = position.play(" ".join(response["turns"]))


def test_a_learner_meets_each_missed_puzzle_again_on_schedule(tmp_path):
    """Each day is a new run on a studies file of the last release. It ends when nothing is due."""
    path = shutil.copy(Path(__file__).with_name("data") / "studies-format-1.sqlite", tmp_path)
    scheduler = Scheduler(learning_steps=[timedelta(minutes=10)], enable_fuzzing=False)
    random, cards, boards, now = Random(1), {}, defaultdict(list), 0.0
    for day in range(60):
        now = 1.8e9 + day * DAY
        with closing(Store(Path(path))) as store:
            trainer, new = Trainer(store, lambda: now), 2 * (day in (0, 1, 20))  # noqa: B023
            while (due := {k for k, card in cards.items() if card.due.timestamp() <= now}) or new:
                exercise = trainer.next()
                key, start = exercise["key"], read_game().read_position(exercise["study"].origin)
                assert key in due if due else key not in boards
                assert exercise["due"] == len(due)
                assert start not in boards[key][-5:]
                boards[key].append(start)
                new -= not due
                is_solved = random.random() < (0.8 if due else 0.5) and len(boards) > 1
                if is_solved:
                    assert solve(trainer, exercise, random)["outcome"] == "solved"
                else:
                    wrong = random.choice(winning_and_losing(start)[1])
                    response = trainer.respond(key, exercise["showing"], [], wrong)
                    assert start.play(" ".join(response["turns"])).winner == exercise["side"].other
                    solve(trainer, exercise, random)  # A second try does not undo the miss.
                if key in cards or not is_solved:
                    rating = Rating.Good if is_solved else Rating.Again
                    at = datetime.fromtimestamp(now, timezone.utc)
                    cards[key], _ = scheduler.review_card(cards.get(key) or Card(0), rating, at)
                now += 120
            assert day not in (5, 59) or trainer.next()["showing"] == 0
            assert list(store.newest_first())
    assert min(len(boards[key]) for key in cards) >= 4
    assert all(len(boards[key]) == 1 for key in boards.keys() - cards.keys())


def test_a_stopped_trainer_looks_for_no_more_puzzles(tmp_path):
    with closing(Store(tmp_path / "studies.sqlite")) as store:
        trainer = Trainer(store)
        trainer.stop_restocking()
        trainer.restock()
        with store.reading() as db:
            assert db.execute("SELECT count(*) FROM exercises").fetchone() == (0,)


def served(board, press):
    with board.page.expect_response("**/train_next") as answer:
        board.press(press)
    exercise = answer.value.json()["value"]
    board.is_at(0, of="0")
    board.shows(".panel", "Your level in puzzles")
    return read_game(exercise["study"]["game"]).read_position(exercise["study"]["origin"]), exercise


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_puzzle_is_missed_and_then_solved(visit, device):
    with serving("e5 c4,g4") as server:
        board = visit(server.url, **device)
        position, _ = served(board, "Train")
        board.shows(".panel", "to play and win")
        wrong = winning_and_losing(position)[1][-1]
        board.place(wrong)
        board.shows(".feedback", f"{wrong} loses to")
        board.is_at(2)
        board.sees(".hexes", ".feedback h2", ".foot button")
        board.press("Try again")
        board.is_at(0)
        while True:
            with board.page.expect_response("**/train_try") as answer:
                board.type(winning_and_losing(position)[0][-1])
            response = answer.value.json()["value"]
            position = position.play(" ".join(response["turns"][:2]))
            board.is_at(str(len(position.history)))
            if response["outcome"] == "solved":
                break
        board.shows(".feedback", "Solved")
        board.fits()
        position, _ = served(board, "Next")
        board.press("Show the answer")
        board.shows(".feedback", re.compile("|".join(winning_and_losing(position)[0])))
        board.page.reload()
        board.shows(".panel", "to play and win")
        board.press("Analyse")
        board.lists("e5 c4,g4")
        board.page.close()


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_reviewed_game_gives_a_lesson_progress_and_a_level(visit, device):
    with serving() as server:
        board = visit(server.url, **device)
        board.press("Play")
        board.press("Start the game")
        for turn, cell in enumerate(["a1", "i1", "a5"]):
            board.is_at(str(2 * turn))
            board.shows(".panel", "Your move")
            board.type(board(".stage .free").first.get_attribute("data-cell") if turn else cell)
        board.is_at(6)
        board.press("Resign")
        board.shows(".panel", "For an even game, try level 3.75")
        assert board("select[aria-label=Level]").input_value() == "3.75"
        board.press("Review this game")
        board.has(".summary", 1)
        board.shows(".saved", re.compile("Saved|Not stored"))
        with board.page.expect_response("**/train_restock"):
            served(board, "Train")
        board.press("Show the answer")
        _, lesson = served(board, "Next")
        board.shows(".panel", f"Find a better move than White's {lesson['played']}")
        board.type(lesson["played"])
        board.shows(".feedback", "That is the move from the game. Black's best answer is")
        board.press("Progress")
        board.press("By game")
        picture = board("dialog img[alt$='by game']")
        assert picture.evaluate("image => image.decode().then(() => image.width)") > 250
        board.fits()
        board.page.close()
