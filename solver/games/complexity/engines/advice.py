"""`auto`'s analysis. The learned value chooses the strategies and ranks the moves. The horizon
search then gives the exact scores, and measures the gap of those very strategies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from solver.core.engine import Analysis, Focus
from solver.core.game import Side, Winner

from ..notation import Slot
from ..rules import ComplexityPosition
from .horizon import Equilibrium, Horizons, Task, horizons_up_to
from .payoffs import PLAIN
from .regret import certified, explained_task, horizon_notes, solve_to
from .strategies import (
    SIDES,
    SearchContext,
    Strategy,
    best_first,
    likeliest,
    listed_slots,
    with_moves,
)
from .value_search import ValueSearch, ValueTask

# A long analysis goes in rounds, so that its strategies and its horizon both keep improving.
_FIRST_ROUND_SECONDS, _GROWTH = 2.5, 4
_VALUE_SHARE = 0.4  # Of a round. The horizons have the rest.


@dataclass(frozen=True)
class _Advice:
    """What the value search had found at one moment."""

    estimate: float
    strategies: Sequence[Strategy]
    estimates: Sequence[Mapping[Slot, float]]


@dataclass(frozen=True)
class _Result:
    advice: _Advice
    exact: Equilibrium
    measured: Equilibrium
    """The advice's strategies, in the game cut at the same horizon."""
    winner: Winner | None = None


class Adviser:
    """One analysis."""

    def __init__(
        self,
        horizons: Horizons,
        search: ValueSearch,
        position: ComplexityPosition,
        side: Side,
        focus: Focus,
        context: SearchContext,
    ) -> None:
        self._horizons, self._search, self._position = horizons, search, position
        self._side, self._focus, self._context = side, focus, context
        self._listed = [listed_slots(position, each, focus) for each in Side]

    def analyse(
        self, task: ValueTask, depth: int | None, notes: tuple[str, ...]
    ) -> tuple[Analysis, Strategy]:
        """Gives the analysis, and the strategy of the side that was asked.

        A `depth` asks for the game cut there, so then the strategies and the ranking are its own.
        """
        context, self._notes, self._cut = self._context, notes, depth is not None
        self._task = replace(task, listed=self._listed)
        self._search.start(self._task, context)
        result = self._certify(1, context, None)
        assert result
        last = horizons_up_to(depth, self._position.turns_left)[-1]
        if self._cut:
            result = self._deepen(result, context, last)
        seconds = _FIRST_ROUND_SECONDS
        while not (context.spent or self._is_exact(result.exact, result.winner)):
            # Under a node limit there is one round, so that the clock decides nothing.
            is_whole = context.nodes is not None or context.seconds_left < 2 * seconds
            part = context.part(1, None if is_whole else seconds)
            result = self._deepen(self._refine(result, part.part(_VALUE_SHARE)), part, last)
            seconds *= _GROWTH
        analysis = self._analysis(result)
        said = horizon_notes(self._position, result.exact.horizon, depth, context, self._focus)
        strategy = result.measured.strategies[SIDES.index(self._side)]
        return replace(analysis, notes=(*analysis.notes, *said)), strategy

    def _is_exact(self, exact: Equilibrium, winner: Winner | None) -> bool:
        """Whether the horizon search's own strategies are the ones to show."""
        return self._cut or bool(winner) or exact.horizon == self._position.turns_left

    def _refine(self, result: _Result, part: SearchContext) -> _Result:
        """Improves the advice, and certifies it as deeply as the last was, if there is time."""
        horizon = result.exact.horizon
        self._search.widen(part)
        for _ in self._search.steps(part):
            if horizon == 1:
                self._context.control.report(partial(self._glance, result))
        return self._certify(horizon, self._context, result) or result

    def _glance(self, earlier: _Result) -> Analysis:
        """The present advice at horizon 1, on no budget, so that looking changes nothing."""
        advice = self._advice()
        measured = self._measure(advice, 1, SearchContext.unlimited())
        assert measured
        return self._analysis(replace(earlier, advice=advice, measured=measured))

    def _deepen(self, result: _Result, part: SearchContext, last: int) -> _Result:
        while result.exact.horizon < last and (self._cut or not result.winner):
            if not (deeper := self._certify(result.exact.horizon + 1, part, result)):
                break
            result = deeper
        return result

    def _certify(self, horizon: int, part: SearchContext, last: _Result | None) -> _Result | None:
        """Solves to `horizon` and measures the advice there. None if a limit came first."""
        position, exact, winner = self._position, None, None
        if last and last.exact.horizon == horizon:
            exact = last.exact
        else:
            first = last.exact.likeliest_moves if last else self._likeliest_moves()
            task = replace(explained_task(position, self._focus), first=first)
            exact, winner = solve_to(self._horizons, position, task, horizon, part)
        if exact is None:
            return None
        if self._is_exact(exact, winner):
            result = _Result(self._exact_advice(exact, winner), exact, exact, winner)
        elif measured := self._measure(advice := self._advice(), horizon, part):
            result = _Result(advice, exact, measured)
        else:
            return None
        self._context.control.report(partial(self._analysis, result), milestone=True)
        return result

    def _likeliest_moves(self) -> list[Slot]:
        return [likeliest(self._search.strategy(index)) for index in (0, 1)]

    def _advice(self) -> _Advice:
        search = self._search
        strategies = [search.strategy(index) for index in (0, 1)]
        return _Advice(
            search.estimate, strategies, [search.move_estimates(index) for index in (0, 1)]
        )

    def _exact_advice(self, exact: Equilibrium, winner: Winner | None) -> _Advice:
        """The horizon's strategies. The learned value fills in only what is not known."""
        position = self._position
        scores = [exact.move_scores(position, side) for side in Side]
        if exact.horizon == position.turns_left:
            return _Advice(exact.score, exact.strategies, scores)
        task = replace(self._task, forced=exact.strategies, listed=[list(each) for each in scores])
        self._search.start(task, self._context)
        estimates = []
        for index, side in enumerate(Side):
            guesses, own = self._search.move_estimates(index), {}
            for slot, score in scores[index].items():
                if score in (0, 1) or (winner and slot in exact.strategies[index]):
                    own[slot] = score
                else:
                    own[slot] = (
                        min(guesses[slot], exact.score, key=side.share) if winner else guesses[slot]
                    )
            estimates.append(own)
        return _Advice(
            exact.score if winner else self._search.estimate, exact.strategies, estimates
        )

    def _measure(self, advice: _Advice, horizon: int, part: SearchContext) -> Equilibrium | None:
        shown = [
            [*best_first(side, estimates, odds)[: self._focus.top], *listed]
            for side, estimates, odds, listed in zip(
                Side, advice.estimates, advice.strategies, self._listed, strict=True
            )
        ]
        payoffs = PLAIN.table(self._position, horizon)
        task = Task(self._position.lists, horizon, payoffs, given=advice.strategies)
        return self._horizons.solve(replace(task, explained=True, top=1, listed=shown), part)

    def _analysis(self, result: _Result) -> Analysis:
        position, measured, advice = self._position, result.measured, result.advice
        if measured is result.exact:
            scores = [measured.move_scores(position, side) for side in Side]
        else:
            scores = [
                {slot: sum(bounds) / 2 for slot, bounds in intervals.items()}
                for intervals in measured.move_intervals
            ]
        analysis = replace(
            certified(position, self._side, measured, result.winner, self._context, result.exact),
            estimate=advice.estimate,
            notes=self._notes,
        )
        return with_moves(
            analysis, self._focus, measured.strategies, scores, advice.estimates, not self._cut
        )
