"""The Train tab: which exercise comes next, and the history of tries in the studies file."""

from __future__ import annotations

import math
import secrets
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, timezone
from itertools import islice
from threading import Event, Lock

from fsrs import Card, Rating, Scheduler
from msgspec import json

from solver.core.errors import BadInput
from solver.core.game import Position
from solver.core.levels import LOWEST_LEVEL, TOP_LEVEL
from solver.games.registry import read_game
from solver.play.exercises import Exercise, Referee, Response
from solver.play.puzzles import PuzzleFinder
from solver.records.record import Record
from solver.records.studies import study_of

from .own_games import own_lessons, own_level
from .store import Store
from .views import Json

_SCHEDULER = Scheduler(learning_steps=[timedelta(minutes=10)], enable_fuzzing=False)
_LESSON_EVERY = 3
_EASIEST, _HARDEST = 3.5, 7.0  # There are few puzzles beyond these levels.
_NEAR_LEVELS = 0.75  # Levels.
_IN_STOCK, _MOST_TRIED = 3, 12
_FIRST_PUZZLE_SECONDS = 0.6
_LOGITS_A_LEVEL, _LEVEL_STEP = 1.2, 0.5
_UNSEEN = "FROM exercises WHERE kind = ? AND key NOT IN (SELECT key FROM attempts)"


class Trainer:
    """Serves exercises. A showing of one is named by its key and the showings before it."""

    def __init__(self, store: Store, now: Callable[[], float] = time.time) -> None:
        self._store, self._now = store, now
        self._referee, self._referee_lock = Referee(), Lock()
        self._stock_lock, self._stop = Lock(), Event()

    def stop_restocking(self) -> None:
        """From any thread. A search for puzzles could outlast the server's shutdown."""
        self._stop.set()

    def next(self) -> Json:
        """What is due, or else a new lesson now and then, or else a puzzle near the level. It is
        the same until it has been tried."""
        level = self.level()
        if not (key := self._next_key(level)):
            deadline = time.monotonic() + _FIRST_PUZZLE_SECONDS
            for puzzle in self._new_puzzles(level):
                if _suits_level(puzzle, level) or time.monotonic() > deadline:
                    break
            key = self._next_key(level)
        with self._store.reading() as db:
            (showing,) = db.execute(
                "SELECT count(*) FROM attempts WHERE key = ?", (key,)
            ).fetchone()
            due = db.execute("SELECT count(*) FROM exercises WHERE due <= ?", (self._now(),))
            counts = {"showing": showing, "due": due.fetchone()[0], "player_level": level}
        assert key is not None
        exercise = self._load(key).turned(showing)
        shown = {name: getattr(exercise, name) for name in ("kind", "side", "level", "played")}
        return {
            "key": key,
            "study": study_of(Record.leading_to(exercise.start())),
            **shown,
            **counts,
        }

    def respond(self, key: str, showing: int, moves: list[str], move: str | None) -> Json:
        """The answer to `move` after `moves`. Without a move, it reveals the solution."""
        exercise = self._load(key).turned(showing)
        position = exercise.start().play(" ".join(moves))
        side = position.mover(exercise.side)
        with self._referee_lock:
            response = self._response(exercise, position, move and position.read_move(side, move))
        if response.outcome != "going on":
            self._store_try(key, showing, exercise, bool(move) and response.outcome == "solved")
        return response._asdict()

    def restock(self) -> None:
        """Gets the next exercises ready, while the player is busy with this one."""
        if not self._stock_lock.acquire(blocking=False):
            return
        try:
            for lesson in own_lessons(self._store):
                self._store_if_new(lesson)
            level = self.level()
            with self._store.reading() as db:
                rows = db.execute(f"SELECT exercise {_UNSEEN}", ("puzzle",)).fetchall()
            near = sum(_suits_level(json.decode(row[0], type=Exercise), level) for row in rows)
            new = islice(self._new_puzzles(level, self._stop), _MOST_TRIED)
            while near < _IN_STOCK and (puzzle := next(new, None)):
                near += _suits_level(puzzle, level)
        finally:
            self._stock_lock.release()

    def level(self) -> float:
        """The player's level in puzzles. It starts at that of the reviewed games."""
        with self._store.reading() as db:
            last = db.execute("SELECT level FROM attempts ORDER BY rowid DESC").fetchone()
        return float(last[0]) if last else own_level(self._store)

    def _response(self, exercise: Exercise, position: Position, move: str | None) -> Response:
        referee = self._referee
        return (
            referee.respond(exercise, position, move)
            if move
            else referee.reveal(exercise, position)
        )

    def _next_key(self, level: float) -> str | None:
        with self._store.reading() as db:
            (tries,) = db.execute("SELECT count(*) FROM attempts").fetchone()
            queries: list[tuple[str, tuple[object, ...]]] = [
                ("FROM exercises WHERE due <= ? ORDER BY due", (self._now(),)),
                (f"{_UNSEEN} AND ? ORDER BY rowid", ("lesson", tries % _LESSON_EVERY == 1)),
                (f"{_UNSEEN} ORDER BY abs(level - ?), rowid", ("puzzle", _target_level(level))),
            ]
            rows = (
                db.execute(f"SELECT key {query}", values).fetchone() for query, values in queries
            )
            return next((row[0] for row in rows if row), None)

    def _new_puzzles(self, level: float, stop: Event | None = None) -> Iterator[Exercise]:
        """Finds, stores and yields new puzzles. A higher level gets more empty cells."""
        fewest = round(2 * _target_level(level))
        finder = PuzzleFinder(read_game("catchup"))
        for puzzle in finder.in_new_games(range(fewest, fewest + 5), secrets.randbits(48), stop):
            if self._store_if_new(exercise := Exercise.of(puzzle)):
                yield exercise

    def _store_if_new(self, exercise: Exercise) -> bool:
        """Stores the exercise unless it is there already, and returns whether it was new."""
        row = exercise.key(), exercise.kind, exercise.level, json.encode(exercise)
        with self._store.writing() as db:
            query = "INSERT OR IGNORE INTO exercises VALUES (?, ?, ?, ?, NULL, NULL)"
            return db.execute(query, row).rowcount > 0

    def _load(self, key: str) -> Exercise:
        with self._store.reading() as db:
            row = db.execute("SELECT exercise FROM exercises WHERE key = ?", (key,)).fetchone()
        if row is None:
            raise BadInput("that exercise is no longer stored")
        return json.decode(row[0], type=Exercise)

    def _store_try(self, key: str, showing: int, exercise: Exercise, is_solved: bool) -> None:
        """Stores a showing's first result, and updates the level. A miss starts the repetitions."""
        now, level = self._now(), self.level()
        if exercise.kind == "puzzle" and not showing:
            expected = 1 / (1 + math.exp(_LOGITS_A_LEVEL * (exercise.level - level)))
            level = min(max(level + _LEVEL_STEP * (is_solved - expected), LOWEST_LEVEL), TOP_LEVEL)
        with self._store.writing() as db:
            row = key, showing, now, is_solved, level
            if not db.execute(
                "INSERT OR IGNORE INTO attempts VALUES (?, ?, ?, ?, ?)", row
            ).rowcount:
                return
            (stored,) = db.execute("SELECT card FROM exercises WHERE key = ?", (key,)).fetchone()
            if stored or not is_solved:
                card, _ = _SCHEDULER.review_card(
                    Card.from_json(stored) if stored else Card(card_id=0),
                    Rating.Good if is_solved else Rating.Again,
                    datetime.fromtimestamp(now, timezone.utc),
                )
                values = card.to_json(), card.due.timestamp(), key
                db.execute("UPDATE exercises SET card = ?, due = ? WHERE key = ?", values)


def _target_level(level: float) -> float:
    return min(max(level, _EASIEST), _HARDEST)


def _suits_level(puzzle: Exercise, level: float) -> bool:
    return abs(puzzle.level - _target_level(level)) <= _NEAR_LEVELS
