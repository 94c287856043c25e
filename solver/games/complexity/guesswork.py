"""Splits the result of a turn into what each move was worth, and the luck of their meeting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from solver.core.game import Game, Position, Side
from solver.core.traits import Guesswork

from .engines.strategies import SearchContext
from .engines.value_search import ValueSearch, ValueTask
from .model import chosen_model, shipped_model
from .rules import ComplexityPosition, complexity_game, complexity_position

_GOOD_MOVE_LOSS = 0.02
_TURNS_PER_COUNT = 4  # Counting the good moves means evaluating them all, so it is sampled.
_MEMORY = 8 << 20


class SecretMoveJudge:
    """Measures a game's luck and good moves, by the engine's model or else the shipped one."""

    def __init__(self, game: Game, engine_keys: Mapping[str, Any]) -> None:
        game = complexity_game(game)
        model = chosen_model(game, engine_keys) or shipped_model(game)
        self._search = ValueSearch(game, model, _MEMORY, 1)

    def __call__(self, positions: Sequence[Position], seed: int) -> Guesswork:
        luck, counts = 0.0, []
        for turn, (before, after) in enumerate(pairwise(map(complexity_position, positions))):
            luck += self._luck_of_turn(before, after)
            if (turn + seed) % _TURNS_PER_COUNT == 0:
                counts += self._count_good_moves()
        return Guesswork(luck, fmean(counts) if counts else None)

    def _luck_of_turn(self, before: ComplexityPosition, after: ComplexityPosition) -> float:
        """The entry that was played, less its row's and its column's worth against the mixes."""
        search, moves = self._search, before.read_turn(after.history[-1])
        white, black = (before.slot(side, moves[side]) for side in Side)
        search.start(ValueTask(before.lists, listed=([white], [black])), SearchContext.unlimited())
        entry = after.winner.score if after.winner else search.network.value(after.lists)
        worths = search.move_estimates(0)[white] + search.move_estimates(1)[black]
        return entry - worths + search.estimate

    def _count_good_moves(self) -> list[int]:
        """Each side's number of nearly best moves, in the position that was searched last."""
        self._search.widen(SearchContext.unlimited())
        counts = []
        for index, side in enumerate(Side):
            scores = list(map(side.share, self._search.move_estimates(index).values()))
            least = max(scores) - _GOOD_MOVE_LOSS
            counts.append(sum(score >= least for score in scores))
        return counts
