"""The self-play games that Complexity's studies share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TypeVar

import solver

from ..lab import Lab

T = TypeVar("T")

GAME = "complexity"


def strong_engine(lab: Lab) -> str:
    return f"auto:nodes={lab.size(1500, 20)}"


@cache
def self_play(lab: Lab, engine: str) -> solver.Tournament:
    games = {"random": lab.size(10_000, 40), "greedy": lab.size(2000, 10)}
    return lab.tournament([engine], GAME, games.get(engine, lab.size(400, 6)))


def move_lists(lab: Lab, engine: str) -> list[str]:
    return [row["moves"] for row in self_play(lab, engine).table("games")]


def turns_of(moves: str) -> Iterator[tuple[int, solver.Position, solver.Position]]:
    """Each turn's number, from 1, with the positions before and after it."""
    position = solver.Game(GAME).start()
    for number, turn in enumerate(moves.split(), start=1):
        before, position = position, position.play(turn)
        yield number, before, position


def by_turn(games: Iterable[Mapping[int, T]]) -> dict[int, list[T]]:
    """A game adds at most one value to a turn, so each turn's values are independent."""
    turns = defaultdict(list)
    for game in games:
        for number, value in game.items():
            turns[number].append(value)
    return dict(sorted(turns.items()))
