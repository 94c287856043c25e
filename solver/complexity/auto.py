"""`auto`: the horizon search, tuned to win games in play and certified in analysis."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..engine import PLAY, Analysis, Control, Focus, Limit
from ..game import Position, Side, Winner
from ..kinds import EngineKind
from ..options import Integer, Option
from .greedy import against_chance
from .horizon import Equilibrium, Task
from .notation import Slot
from .payoffs import MATERIAL
from .regret import RegretEngine
from .rules import Complexity, ComplexityPosition, complexity_game, complexity_position
from .strategies import SIDES, Allowance, likeliest

CONTEMPT = Option(
    "contempt", Integer(0, 25), 3, "In play, how far below 50 percent it values a draw"
)
_PUNISHING = 0.03  # The weight of a move's score against a random opponent.
_VARIETY = 0.0005  # The most that chance adds to a move, so that games differ.
_LEAST_GROWTH = 10  # The next horizon hardly ever takes less than this many times as long.


class AutoEngine(RegretEngine):
    def __init__(self, game: Complexity, memory: int, threads: int, contempt: int) -> None:
        super().__init__(game, memory, threads, horizon=None)
        self._payoffs = replace(MATERIAL, draw=0.5 - contempt / 100)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        if focus != PLAY:
            return super().search(position, side, limit, control, focus)
        allowance = Allowance.of(position, side, limit, control)
        return self._play(complexity_position(position), side, allowance, limit.depth)

    def _first_moves(
        self, position: ComplexityPosition, side: Side, focus: Focus
    ) -> Sequence[Slot]:
        return [likeliest(scores) for scores in against_chance(position, MATERIAL)]

    def _play(
        self, position: ComplexityPosition, side: Side, allowance: Allowance, deepest: int | None
    ) -> Analysis:
        task = self._tilted_task(position, side)
        chosen = None
        for solved in self._horizons.deepen(
            position, task, allowance, deepest, self._payoffs, side
        ):
            if 1 - _PUNISHING - _VARIETY <= _guaranteed(solved, side) < 1:
                # The bonus must not cost a forced win.
                payoffs = self._payoffs.table(position, solved.horizon, side)
                plain = self._horizons.solve(
                    Task(position.lists, solved.horizon, payoffs), allowance
                )
                solved = plain if plain and plain.forced_win else solved
            # Once every move loses, the last horizon's choice is the one that holds out longest.
            if chosen is None or solved.forced_win is not Winner.of(side.other):
                chosen = solved
            too_slow = allowance.elapsed * _LEAST_GROWTH > allowance.seconds
            if solved.forced_win or (too_slow and not (allowance.nodes or deepest)):
                break
        assert chosen
        return Analysis(
            position,
            self._sample(chosen.strategies[SIDES.index(side)], side),
            side.share(_guaranteed(solved, side)),
            solved.forced_win,
            allowance.control.nodes,
            allowance.elapsed,
        )

    def _tilted_task(self, position: ComplexityPosition, side: Side) -> Task:
        """A search in which `side` leans towards the moves that punish a careless opponent."""
        scores = against_chance(position, self._payoffs, side)
        bonus = {
            slot: _PUNISHING * score + _VARIETY * self._random[side].random()
            for slot, score in scores[SIDES.index(side)].items()
        }
        return Task(
            position.lists,
            first=[likeliest(each) for each in scores],
            bonus=[bonus if each is side else {} for each in Side],
        )


def _guaranteed(solved: Equilibrium, side: Side) -> float:
    """The opponent's strategy answers the bonus, so only the bound of `side` is a fair score."""
    return solved.lower if side is Side.WHITE else 1 - solved.upper


AUTO = EngineKind(
    "auto",
    "The strongest player: regret, with an evaluation in play and a certificate in analysis",
    lambda game, spec, threads: AutoEngine(
        complexity_game(game), spec.memory_bytes, threads, CONTEMPT.of(spec.values)
    ),
    options=(CONTEMPT,),
    node="matrix game",
)
