"""`regret`: the equilibrium to a horizon, with its certificate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from solver.core.engine import PLAY, Analysis, Certificate, Control, Focus, Limit
from solver.core.game import Position, Side, Winner
from solver.core.kinds import EngineKind
from solver.core.options import Integer, Option

from ..notation import Slot, distinct_slots, write_slot
from ..rules import Complexity, ComplexityPosition, complexity_game, complexity_position
from .horizon import Equilibrium, Horizons, Task, horizons_up_to
from .payoffs import NOT_LOSING, PLAIN
from .strategies import SIDES, SamplingEngine, SearchContext, listed_slots, named, ranked

HORIZON: Option[int | None] = Option(
    "horizon", Integer(1, 100), None, "Turns to look ahead (default: deepen while time lasts)"
)
_EVERY_MOVE = 1000


class RegretEngine(SamplingEngine):
    def __init__(self, game: Complexity, memory: int, threads: int, horizon: int | None) -> None:
        super().__init__()
        self._horizons = Horizons(game, memory, threads)
        self._horizon = horizon

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        context = SearchContext.of(position, side, limit, control)
        position = complexity_position(position)
        asked = min(filter(None, (self._horizon, limit.depth)), default=None)
        task = Task(
            position.lists,
            first=self._first_moves(position, side, focus),
            explained=True,
            top=_EVERY_MOVE if focus.top is None else min(focus.top, _EVERY_MOVE),
            listed=[listed_slots(position, each, focus) for each in Side],
        )
        for horizon in horizons_up_to(asked, position.turns_left):
            task = replace(task, horizon=horizon, payoffs=PLAIN.table(position, horizon))
            if (deeper := self._horizons.solve(task, context)) is None:
                break
            solved = deeper
            task = replace(task, first=solved.likeliest_moves)
            winner = solved.forced_win or self._forced_draw(position, solved, context)
            so_far = partial(_analysis, position, side, solved, winner, context, focus)
            control.report(so_far, milestone=True)
            if winner and not asked:
                break
        notes = []
        if asked and solved.horizon < min(asked, position.turns_left):
            notes.append(
                f"{context.cause_of_end} before horizon {asked} was solved; "
                f"this is horizon {solved.horizon}."
            )
        elif asked and solved.horizon < asked and focus != PLAY:
            notes.append(f"The turn limit cuts horizon {asked} to {solved.horizon}.")
        move = self._sample(solved.strategies[SIDES.index(side)], side)
        return replace(so_far(), best=move, notes=tuple(notes))

    def _first_moves(
        self, position: ComplexityPosition, side: Side, focus: Focus
    ) -> Sequence[Slot]:
        """In play, chance decides between equal moves, so that games differ."""
        if focus != PLAY:
            return (0, 0)
        return [self._random[side].choice(list(distinct_slots(each))) for each in position.lists]

    def _forced_draw(
        self, position: ComplexityPosition, solved: Equilibrium, context: SearchContext
    ) -> Winner | None:
        """A score of a half may be a gamble, or an open game. A draw needs a proof by each side."""
        may_stay_open = solved.open_at_horizon and solved.horizon < position.turns_left
        if may_stay_open or not solved.lower <= 0.5 <= solved.upper:
            return None
        for side in Side:
            payoffs = NOT_LOSING.table(position, solved.horizon, side)
            safe = self._horizons.solve(Task(position.lists, solved.horizon, payoffs), context)
            if not safe or safe.forced_win is not Winner.of(side):
                return None
        return Winner.DRAW


def _analysis(
    position: ComplexityPosition,
    side: Side,
    solved: Equilibrium,
    winner: Winner | None,
    context: SearchContext,
    focus: Focus,
) -> Analysis:
    """Its move is the likeliest one, since drawing one would change the later draws."""
    still_open = solved.open_at_horizon if solved.horizon < position.turns_left else 0.0
    return Analysis(
        position,
        write_slot(solved.likeliest_moves[SIDES.index(side)]),
        solved.score,
        winner,
        context.nodes_used,
        context.elapsed,
        {
            each: ranked(position, each, _move_scores(position, solved, each), odds, focus)
            for each, odds in zip(Side, solved.strategies, strict=True)
        },
        strategies=named(solved.strategies),
        certificate=Certificate(solved.horizon, solved.upper - solved.lower, still_open),
        depth=solved.horizon,
    )


def _move_scores(
    position: ComplexityPosition, solved: Equilibrium, side: Side
) -> dict[Slot, float]:
    """Moves that cannot be told from the value get the value, so that rounding ranks none."""
    intervals = solved.move_intervals[SIDES.index(side)]
    scores = {}
    for slot in distinct_slots(position.orders(side)):
        if slot in intervals:
            lower, upper = intervals[slot]
            as_good = lower <= solved.upper and upper >= solved.lower
            scores[slot] = solved.score if as_good else (lower + upper) / 2
    return scores


REGRET = EngineKind(
    "regret",
    "The equilibrium of the next turns, an unfinished game scoring a half, with a certificate",
    lambda game, spec, threads: RegretEngine(
        complexity_game(game), spec.memory_bytes, threads, HORIZON.of(spec.values)
    ),
    options=(HORIZON,),
    node="matrix game",
)
