"""Keeps the games of self-play apart without spoiling them, by choosing among good moves."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from solver.core.engine import PLAY, Analysis, Candidate, Control, Engine, Focus, Limit
from solver.core.game import Position, Side, Winner
from solver.core.seeds import derive_seed

_VARIED_MOVES = 4  # Of each side.
_CANDIDATES = 8
_TOLERANCE = 0.03  # The most of its expected result that a move may seem to give up.
_OPENING_TURNS = 6
_OPENING_LIMIT = Limit(nodes=400)


class VariedEngine(Engine):
    """Draws its first moves of a game from those that `engine` finds about as good as its best."""

    def __init__(self, engine: Engine, widely: bool = False) -> None:
        """`widely` is for a person's opponent: it looks at more moves, and plays their mirror
        images too, which in a match would pass one game off as several."""
        self._engine, self._widely = engine, widely
        self._random = Random(0)
        self._moves_made = 0

    def new_game(self, seed: int) -> None:
        self._engine.new_game(seed)
        self._random.seed(derive_seed(seed, "variety"))
        self._moves_made = 0

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        self._moves_made += 1
        # An analysis must name the best move, and a simultaneous turn is drawn from a mix anyway.
        if self._moves_made > _VARIED_MOVES or focus.top != 0 or len(position.movers) > 1:
            return self._engine.search(position, side, limit, control, focus)
        focus = replace(focus, top=_CANDIDATES, broad=focus.broad or self._widely)
        analysis = self._engine.search(position, side, limit, control, focus)
        if not (good := _good_moves(analysis, side)):
            return analysis
        (chosen,) = self._random.choices(good, [max(each.visits, 1) for each in good])
        move = self._random.choice((chosen.move, *chosen.same_as)) if self._widely else chosen.move
        return replace(analysis, best=move, score=chosen.score)

    def close(self) -> None:
        self._engine.close()


def _good_moves(analysis: Analysis, side: Side) -> list[Candidate]:
    """The moves about as good as the best. A lost position has none: its scores are all 0."""
    if analysis.score is None or analysis.winner is Winner.of(side.other):
        return []
    least = side.share(analysis.score) - _TOLERANCE
    return [
        each
        for each in analysis.candidates.get(side, ())
        if each.winner is analysis.winner
        and each.score is not None
        and side.share(each.score) >= least
    ]


def good_opening(start: Position, engine: Engine, seed: int) -> Position:
    """A few varied turns by `engine`, for players that name only their best move.

    They make up at most about a fifth of a game, and never end it.
    """
    varied, position = VariedEngine(engine), start
    turns_in_a_game = 2 * start.expected_moves / len(start.movers)
    for turn in range(min(_OPENING_TURNS, int(turns_in_a_game / 5))):
        moves = {}
        for side in position.movers:
            varied.new_game(derive_seed(seed, turn, side.value))
            move = varied.search(position, side, _OPENING_LIMIT, Control()).best
            assert move is not None
            moves[side] = move
        if not (following := position.after(moves)).movers:
            break
        position = following
    return position
