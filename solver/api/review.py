"""The review of a game in the public API."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

from solver.analysis.review.data import review_as_json, review_as_rows
from solver.analysis.review.reviewer import DEFAULT_SECONDS, Reviewer
from solver.analysis.review.skill import levels_by_game
from solver.analysis.review.summary import PERIODS, performance, summary_as_json
from solver.analysis.review.text import review_as_text
from solver.analysis.review.verdicts import GameReview
from solver.core.arguments import checked
from solver.core.errors import BadInput
from solver.core.game import Game, Position, Side
from solver.core.levels import LEVEL
from solver.core.options import Choice
from solver.games.registry import DEFAULT_ENGINE, read_engine

from .analysis import open_engine
from .games import game_spec
from .records import Record, one_record

__all__ = ["Review", "review", "summarize"]


class Review:
    """The review of one game. `str` gives the text that the command prints."""

    def __init__(self, review: GameReview, again: Callable[..., Review] | None = None) -> None:
        """`again` repeats it at another `level`, unless the user chose this one."""
        self._review, self._again = review, again

    def _at_level(self, level: float) -> GameReview:
        is_kept = level == self._review.level
        return self._review if is_kept or not self._again else self._again(level=level)._review

    def as_json(self) -> dict[str, Any]:
        """One game of the list that the command prints as JSON."""
        return review_as_json(self._review)

    def table(self) -> list[dict[str, Any]]:
        """The rows that the command prints as CSV, one for each move."""
        return review_as_rows(self._review)

    def __str__(self) -> str:
        return review_as_text(self._review)


def review(
    record: str | os.PathLike[str] | Position | Record,
    engine: str = DEFAULT_ENGINE,
    *,
    game: Game | str | None = None,
    select: int | Literal["last"] | None = None,
    level: float | Literal["auto"] = "auto",
    time: float | None = None,
    nodes: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
) -> Review:
    """Judge every turn of one game, as `solver analyze game` does.

    `record` is a `Record`, its text, its file as a `Path`, or a position with its history.
    """
    chosen_level = None if level == "auto" else checked("level", level, LEVEL)
    read = one_record(record, game_spec(game), select)
    rules = read.positions[0].game
    again = partial(
        review, Record(read), engine, time=time, nodes=nodes, threads=threads, seed=seed
    )
    with open_engine(rules, engine, time, nodes, threads, seed, DEFAULT_SECONDS) as running:
        method = read_engine(engine, rules).name
        found = Reviewer(running).review(read, method, chosen_level)
    return Review(found, None if chosen_level else again)


def summarize(
    reviews: Iterable[Review], by: Literal["month", "game"] | None = None
) -> list[dict[str, Any]]:
    """A row for each player, or each player and period, as the summary of `analyze game` has them.

    Losses compare only at one level, so a review that chose its own is repeated at that of all.
    """
    period, listed = checked("by", by, Choice(PERIODS)), list(reviews)
    if not all(isinstance(each, Review) for each in listed):
        raise BadInput("reviews must be what `review` returns")
    first = [each._review for each in listed]
    levels = levels_by_game((each.record, each.skills) for each in first)
    found = [each._at_level(levels[each._review.record.positions[0].game.name]) for each in listed]
    sides = (performance(each, side) for each in found for side in Side)
    return summary_as_json(sides, period)
