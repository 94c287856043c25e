"""Openings that keep games between the same players apart: random, balanced or plausible."""

from __future__ import annotations

import math
from functools import lru_cache
from random import Random

from solver.core.engine import Analysis, Candidate, Control, Engine, Focus, Limit
from solver.core.errors import BadInput
from solver.core.game import Game, Position
from solver.core.seeds import derive_seed

from .registry import DEFAULT_ENGINE, create_engine, read_engine, without_book

_ATTEMPTS, _ATTEMPTS_PER_TURN = 200, 10
_ENGINE = f"{DEFAULT_ENGINE}:memory=64"

_BALANCED_TURNS = 3
_BALANCE_ATTEMPTS = 40
_DECIDED = 0.2  # This far from 50%, one opening is as lopsided as another.
_BALANCE_TESTS = ((40, _DECIDED), (400, 0.12), (3000, 0.08))
"""Nodes, and how far from 50% their result may be. The quick searches spare most of the slow."""

_PLAUSIBLE_NODES = (40_000, 10_000, 2000, 1000)
"""The nodes for each turn. The first positions come up again and again, so they can have more."""
_PLAUSIBLE_TURNS = 8
_TEMPERATURE = 0.08  # A turn that gives up this much of the result is e times less likely.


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
    for attempt in range(_BALANCE_ATTEMPTS):
        position = random_opening(game, turns, derive_seed(seed, attempt))
        for passed, (nodes, tolerance) in enumerate(_BALANCE_TESTS):
            lean = abs(expected_result(_cached_search(position, nodes, 0)) - 0.5)
            if lean > tolerance:
                tried.append((-passed, min(lean, _DECIDED), attempt, position))
                break
        else:
            return position
    return min(tried)[-1]


def plausible_opening(game: Game, seed: int) -> Position:
    """Turns that a good player might choose: the less one seems to give up, the likelier it is.

    The searches do not depend on who goes on to play, so no player's favourite line prevails.
    """
    random, position = Random(seed), game.start()
    for nodes in _PLAUSIBLE_NODES[: _max_opening_turns(game)]:
        (side,) = position.movers
        listed = _cached_search(position, nodes, _PLAUSIBLE_TURNS).candidates[side]
        chances = {each.move: side.share(each.score) for each in listed if each.score is not None}
        weights = [math.exp(chance / _TEMPERATURE) for chance in chances.values()]
        following = position.after({side: random.choices(list(chances), weights)[0]})
        if not following.movers:
            break
        position = following
    return position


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
