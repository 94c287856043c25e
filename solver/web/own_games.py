"""What the reviews in the studies file say of the player: lessons, level and progress."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import DecodeError, Struct, json

from solver.analysis.review.summary import Performance, summary_as_json
from solver.core.errors import BadInput
from solver.core.game import Move, Side
from solver.core.levels import DEFAULT_LEVEL
from solver.games.registry import read_game
from solver.io.studies_file import Study, decode_study
from solver.play.exercises import Exercise
from solver.records.selection import name_key

from .progress import progress_pictures
from .store import Store


class _Move(Struct):
    side: Side
    move: Move
    advice: Move
    mark: str


class _Lesson(Struct):
    number: int
    side: Side


class _Review(Struct):
    """The parts of a stored `review_json` that are read here."""

    moves: list[str]
    level: float
    lessons: list[_Lesson]
    turns: list[list[_Move]]
    performances: dict[Side, Performance] = {}


class _OwnGame(NamedTuple):
    study: Study
    review: _Review
    sides: list[Side]


def _own_games(store: Store) -> list[_OwnGame]:
    """The reviewed games, newest first, with the player's sides. The player is whoever played
    the engine, or else is named most often. In a game without names, both sides count."""
    games = []
    with store.reading() as db:
        for study, review in db.execute("SELECT study, review FROM studies ORDER BY saved DESC"):
            with suppress(BadInput, DecodeError):  # It has no review, or is damaged.
                games.append((decode_study(study), json.decode(review or b"null", type=_Review)))
    named = (study.players.items() for study, _ in games if not study.play)
    names = Counter(name_key(name) for each in named for side, name in each if name != side.label)
    most = max(names.values(), default=0)

    def is_own(study: Study, side: Side) -> bool:
        if study.play:
            return side is study.play.side
        name = study.players.get(side, side.label)
        return names[name_key(name)] == most or set(study.players.values()) <= {"White", "Black"}

    return [_OwnGame(*game, [side for side in Side if is_own(game[0], side)]) for game in games]


def own_lessons(store: Store) -> Iterator[Exercise]:
    for study, review, sides in _own_games(store):
        game = read_game(study.game)
        start = game.read_position(study.origin) if study.origin else game.start()
        for lesson in (each for each in review.lessons if each.side in sides):
            position = str(start.play(" ".join(review.moves[: lesson.number - 1])))
            for move in review.turns[lesson.number - 1]:
                if move.side is lesson.side and move.mark:
                    yield Exercise(
                        "lesson",
                        game.spec,
                        position,
                        move.side,
                        review.level,
                        [move.advice],
                        move.move,
                    )


def _own_performances(store: Store) -> list[Performance]:
    games = reversed(_own_games(store))
    own = (review.performances.get(side) for _, review, sides in games for side in sides)
    return list(filter(None, own))


def own_level(store: Store) -> float:
    """The Catchup level that the reviews suggest for the player with the most games."""
    rows = summary_as_json(_own_performances(store))
    return next((r["level"] for r in rows if r["game"] == "catchup" and r["level"]), DEFAULT_LEVEL)


def own_progress(store: Store, by: str) -> list[str]:
    """An SVG picture for each of the player's names and games."""
    games = _own_performances(store)
    for number, game in enumerate(games, start=1):
        game.number = number
    return progress_pictures(summary_as_json(games, by))
