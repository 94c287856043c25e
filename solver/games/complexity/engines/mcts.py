"""`mcts`: simultaneous-move tree search. Each thread grows its own tree, and they are averaged."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, Any

from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.errors import Failure
from solver.core.game import Position, Side
from solver.core.kinds import EngineKind
from solver.core.threads import run_workers
from solver.core.tuning import parameter, tuned

from ..model import MODEL, Model, chosen_model
from ..native import native_module
from ..notation import Slot, write_slot
from ..rules import Complexity, ComplexityPosition, complexity_game, complexity_position
from .payoffs import MATERIAL, ROUGH
from .strategies import SIDES, SamplingEngine, SearchContext, Strategy, likeliest, named, with_moves

if TYPE_CHECKING:
    from ..native._native import Tree

TUNING = (
    parameter("exploration", 0.15, 0.001, 1, "The chance that a side tries a random move"),
    parameter("visits_to_expand", 6, 1, 1e6, "Visits before a joint move gets a node"),
    parameter("prior_weight", 200, 1, 1e9, "The weight of a new node's first value"),
)
_MIN_STEP, _MAX_STEP = 0.02, 0.25  # Seconds. Progress is reported between steps.
_SMALLEST_TREE = 1 << 20
_NOISE = 0.01  # A move this much rarer than the likeliest is left over from early visits.
_SIMULATIONS_PER_DEPTH = 10_000  # The search has no depth, so a limit on it buys simulations.


class MctsEngine(SamplingEngine):
    def __init__(
        self,
        game: Complexity,
        model: Model | None,
        memory: int,
        threads: int,
        values: Mapping[str, Any],
    ) -> None:
        super().__init__()
        params = tuned(TUNING, values)
        network = model and model.network(game)
        self._payoffs = ROUGH if model else MATERIAL
        self._notes = model.notes(game) if model else ()
        self._estimates = bool(model)
        count = min(threads, memory // _SMALLEST_TREE)
        try:
            self._trees: list[Tree] = [
                native_module().Tree(game.native, params, network, memory // count)
                for _ in range(count)
            ]
        except MemoryError:
            raise Failure(f"cannot reserve {memory >> 20:,} MiB; lower memory=") from None

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        nodes = limit.nodes or (limit.depth and limit.depth * _SIMULATIONS_PER_DEPTH)
        context = SearchContext(control, limit.seconds(position, side), nodes)
        position = complexity_position(position)
        for tree in self._trees:
            seed = self._random[side].getrandbits(64)
            tree.reset(position.lists, self._payoffs.table(position, horizon=0), seed)
        while True:
            self._grow(context)
            if context.spent:
                break
            control.report(lambda: self._analysis(position, side, context, focus, likeliest))
        return self._analysis(
            position, side, context, focus, lambda strategy: self._draw(strategy, side)
        )

    def _analysis(
        self,
        position: ComplexityPosition,
        side: Side,
        context: SearchContext,
        focus: Focus,
        choose: Callable[[Strategy], Slot],
    ) -> Analysis:
        strategies = [self._strategy(each) for each in Side]
        score = min(max(fmean(tree.value() for tree in self._trees), 0.0), 1.0)
        analysis = Analysis(
            position,
            write_slot(choose(strategies[SIDES.index(side)])),
            score,
            nodes=context.nodes_used,
            seconds=context.elapsed,
            strategies=named(strategies),
            estimate=score if self._estimates else None,
        )
        if focus == PLAY:
            return analysis
        scores = [
            self._scores(each, other)
            for each, other in zip(Side, reversed(strategies), strict=True)
        ]
        estimates = scores if self._estimates else [{}, {}]
        return with_moves(
            replace(analysis, notes=self._notes), focus, strategies, scores, estimates
        )

    def _grow(self, context: SearchContext) -> None:
        step = min(max(context.elapsed, _MIN_STEP), _MAX_STEP)
        until = min(context.seconds, context.elapsed + step)

        def grow(index: int) -> None:
            seconds = until - context.elapsed
            self._trees[index].search(context.control, seconds, context.nodes_left)

        run_workers(len(self._trees), grow, context.control.stop)

    def _strategy(self, side: Side) -> dict[Slot, float]:
        of_trees = [tree.strategy(SIDES.index(side)) for tree in self._trees]
        totals = {slot: sum(each[slot] for each in of_trees) for slot in of_trees[0]}
        floor = _NOISE * max(totals.values())
        kept = {slot: total for slot, total in totals.items() if total >= floor}
        scale = sum(kept.values())
        return {slot: total / scale for slot, total in kept.items()}

    def _scores(self, side: Side, replies: Strategy) -> dict[Slot, float]:
        # One tree's estimates do: scoring in them all would overrun the time on many threads.
        scores = self._trees[0].scores(SIDES.index(side), dict(replies))
        return {slot: min(max(score, 0.0), 1.0) for slot, score in scores.items()}


MCTS = EngineKind(
    "mcts",
    "Monte Carlo tree search for simultaneous moves, by regret matching",
    lambda game, spec, threads: MctsEngine(
        complexity_game(game),
        chosen_model(complexity_game(game), spec.values),
        spec.memory_bytes,
        threads,
        spec.values,
    ),
    options=(MODEL,),
    node="simulation",
    tuning=TUNING,
)
