"""`regret`: the equilibrium to a horizon, with its certificate."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from solver.core.engine import PLAY, Analysis, Certificate, Control, Focus, Limit
from solver.core.game import Position, Side, Winner
from solver.core.kinds import EngineKind
from solver.core.options import Integer, Option

from ..notation import write_slot
from ..rules import Complexity, ComplexityPosition, complexity_game, complexity_position
from .horizon import Equilibrium, Horizons, Task, horizons_up_to
from .payoffs import NOT_LOSING, PLAIN
from .strategies import SIDES, SamplingEngine, SearchContext, listed_slots, with_moves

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
        task = explained_task(position, focus)
        if focus == PLAY:  # The first moves win ties, so random ones make games differ.
            first = [self._random[side].choice(position.slots(each)) for each in Side]
            task = replace(task, first=first)
        for horizon in horizons_up_to(asked, position.turns_left):
            deeper, proven = solve_to(self._horizons, position, task, horizon, context)
            if deeper is None:
                break
            solved, task = deeper, replace(task, first=deeper.likeliest_moves)
            so_far = partial(_analysis, position, side, solved, proven, context, focus)
            control.report(so_far, milestone=True)
            if proven and not asked:
                break
        notes = horizon_notes(position, solved.horizon, asked, context, focus)
        move = self._sample(solved.strategies[SIDES.index(side)], side)
        return replace(so_far(), best=move, notes=notes)


def explained_task(position: ComplexityPosition, focus: Focus) -> Task:
    return Task(
        position.lists,
        explained=True,
        top=_EVERY_MOVE if focus.top is None else min(focus.top, _EVERY_MOVE),
        listed=[listed_slots(position, each, focus) for each in Side],
    )


def solve_to(
    horizons: Horizons,
    position: ComplexityPosition,
    task: Task,
    horizon: int,
    context: SearchContext,
) -> tuple[Equilibrium | None, Winner | None]:
    """The solution, unless a limit was reached first, and the result if it is forced."""
    solved = horizons.solve(
        replace(task, horizon=horizon, payoffs=PLAIN.table(position, horizon)), context
    )
    if solved is None:
        return None, None
    return solved, solved.forced_win or _forced_draw(horizons, position, solved, context)


def _forced_draw(
    horizons: Horizons, position: ComplexityPosition, solved: Equilibrium, context: SearchContext
) -> Winner | None:
    """A score of a half may be a gamble, or an open game. A draw needs a proof by each side."""
    may_stay_open = solved.open_at_horizon and solved.horizon < position.turns_left
    if may_stay_open or not solved.lower <= 0.5 <= solved.upper:
        return None
    for side in Side:
        payoffs = NOT_LOSING.table(position, solved.horizon, side)
        safe = horizons.solve(Task(position.lists, solved.horizon, payoffs), context)
        if not safe or safe.forced_win is not Winner.of(side):
            return None
    return Winner.DRAW


def horizon_notes(
    position: ComplexityPosition,
    reached: int,
    asked: int | None,
    context: SearchContext,
    focus: Focus,
) -> tuple[str, ...]:
    if asked and reached < min(asked, position.turns_left):
        cause = context.cause_of_end
        return (f"{cause} before horizon {asked} was solved; this is horizon {reached}.",)
    if asked and reached < asked and focus != PLAY:
        return (f"The turn limit cuts horizon {asked} to {reached}.",)
    return ()


def certified(
    position: ComplexityPosition,
    side: Side,
    solved: Equilibrium,
    winner: Winner | None,
    context: SearchContext,
    exact: Equilibrium | None = None,
) -> Analysis:
    """The analysis of a solution. It names the likeliest move, and draws no random number.

    If the strategies of `solved` are not the best ones, `exact` bounds the value more closely.
    """
    exact = exact or solved
    lower, upper = max(solved.lower, exact.lower), min(solved.upper, exact.upper)
    losses = (upper - solved.lower, solved.upper - lower)
    gap, error = solved.upper - solved.lower, (upper - lower) / 2
    still_open = solved.open_at_horizon if solved.horizon < position.turns_left else 0.0
    return Analysis(
        position,
        write_slot(solved.likeliest_moves[SIDES.index(side)]),
        (lower + upper) / 2,
        winner,
        context.nodes_used,
        context.elapsed,
        certificate=Certificate(solved.horizon, gap, still_open, error, losses),
        depth=solved.horizon,
    )


def _analysis(
    position: ComplexityPosition,
    side: Side,
    solved: Equilibrium,
    winner: Winner | None,
    context: SearchContext,
    focus: Focus,
) -> Analysis:
    scores = [solved.move_scores(position, each) for each in Side]
    return with_moves(
        certified(position, side, solved, winner, context), focus, solved.strategies, scores
    )


REGRET = EngineKind(
    "regret",
    "Solves the next turns exactly, and counts a game that is still open after them as a draw",
    lambda game, spec, threads: RegretEngine(
        complexity_game(game), spec.memory_bytes, threads, HORIZON.of(spec.values)
    ),
    options=(HORIZON,),
    node="matrix game",
)
