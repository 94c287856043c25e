"""Openings that keep games between the same players apart: random, balanced or plausible."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random

from solver.core.engine import Analysis, Candidate, Control, Engine, Focus, Limit
from solver.core.errors import BadInput
from solver.core.game import Game, Position
from solver.core.seeds import derive_seed

from .registry import DEFAULT_ENGINE, create_engine, read_engine, without_book

_ATTEMPTS, _ATTEMPTS_PER_TURN = 200, 10
_ENGINE = f"{DEFAULT_ENGINE}:memory=64"

_BALANCED_TURNS = 3
_BALANCE_ATTEMPTS = 400
_SHORT_GAME_ATTEMPTS = 40  # A search solves such a game, so no opening is level.
_DECIDED = 0.2  # This far from 50%, one opening is as lopsided as another.
_BALANCE_TESTS = ((40, _DECIDED), (400, 0.12), (3000, 0.08))
"""Nodes, and how far from 50% their result may be. The quick searches spare most of the slow."""

_PLAUSIBLE_NODES = (40_000, 10_000, 2000, 1000)
"""The nodes for each turn. The first positions come up again and again, so they can have more."""
_PLAUSIBLE_TURNS = 8
_TEMPERATURE = 0.08  # A turn that gives up this much of the result is e times less likely.
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def random_opening(game: Game, turns: int, seed: int) -> Position:
    """A position after `turns` random turns in which the game goes on."""
    if not turns:
        return game.start()
    random = Random(seed)
    for _ in range(_ATTEMPTS):
        position = game.start()
        while following := _random_unfinished_successor(position, random):
            position = following
            if len(position.history) == turns:
                return position
    raise BadInput(f"{turns} random turns end a game of {game.spec}; ask for fewer")


def _random_unfinished_successor(position: Position, random: Random) -> Position | None:
    for _ in range(_ATTEMPTS_PER_TURN):
        moves = {side: position.random_move(side, random) for side in position.movers}
        if (following := position.after(moves)).movers:
            return following
    return None


def balanced_opening(game: Game, seed: int) -> Position:
    """Random turns after which a search finds the game about level.

    A small board may have few such turns. It gets the most level of those that were tried, or any
    of them if all are decided.
    """
    turns, tried = min(_BALANCED_TURNS, _max_opening_turns(game)), []
    for attempt in range(_BALANCE_ATTEMPTS if turns == _BALANCED_TURNS else _SHORT_GAME_ATTEMPTS):
        position = random_opening(game, turns, derive_seed(seed, attempt))
        for passed, (nodes, tolerance) in enumerate(_BALANCE_TESTS):
            lean = abs(expected_result(_cached_search(position, nodes, 0)) - 0.5)
            if lean > tolerance:
                tried.append((min(lean, _DECIDED), -passed, attempt, position))
                break
        else:
            return position
    return min(tried)[-1]


def plausible_opening(game: Game, seed: int, number: int) -> Position:
    """Turns that a good player might choose: the less one seems to give up, the likelier it is.

    The searches do not depend on who goes on to play, so no player's favourite line prevails. The
    lines share out the interval from 0 to 1, and a seed's numbers fall evenly on it. So each line
    comes up about as often as it should, where independent draws would repeat some and miss others.
    """
    point, position = (Random(seed).random() + number * _GOLDEN_RATIO) % 1, game.start()
    for nodes in _PLAUSIBLE_NODES[: _max_opening_turns(game)]:
        (side,) = position.movers
        listed = _cached_search(position, nodes, _PLAUSIBLE_TURNS).candidates[side]
        chances = {each.move: side.share(each.score) for each in listed if each.score is not None}
        weights = [math.exp(chance / _TEMPERATURE) for chance in chances.values()]
        index, point = _locate(point, weights)
        following = position.after({side: list(chances)[index]})
        if not following.movers:
            break
        position = following
    return position


def _locate(point: float, weights: Sequence[float]) -> tuple[int, float]:
    """The weight in whose share of the interval the point lies, and where it lies in that share."""
    starts, scaled = [0, *accumulate(weights[:-1])], point * sum(weights)
    index = bisect(starts, scaled) - 1
    return index, (scaled - starts[index]) / weights[index]


def search_opening(position: Position, nodes: int, top: int | None = 0) -> Analysis:
    """A search without a book, whose result depends on nothing but its arguments."""
    engine = _engine_for(position.game)
    engine.new_game(0)
    return engine.search(position, position.movers[0], Limit(nodes=nodes), Control(), Focus(top))


def expected_result(found: Analysis | Candidate) -> float:
    """White's expected result in the whole game."""
    if found.winner:
        return found.winner.score
    return next(each for each in (found.estimate, found.score, 0.5) if each is not None)


_cached_search = lru_cache(maxsize=512)(search_opening)


@lru_cache(maxsize=1)
def _engine_for(game: Game) -> Engine:
    return create_engine(without_book(read_engine(_ENGINE, game), game), game)


def _max_opening_turns(game: Game) -> int:
    """The most turns that still leave the players nearly all of a game."""
    return max(round(game.start().expected_moves / 2), 2)
