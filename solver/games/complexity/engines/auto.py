"""`auto`: it plays and recommends by the learned value, and certifies the next turns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from solver.core.engine import PLAY, Analysis, Control, Engine, Focus, Limit
from solver.core.game import Position, Side, Winner
from solver.core.kinds import EngineKind
from solver.core.options import Integer, Option
from solver.core.tuning import parameter

from ..model import MODEL, Model, chosen_model, tank_counting_model
from ..notation import Slot, write_slot
from ..rules import Complexity, ComplexityPosition, complexity_game, complexity_position
from .advice import Adviser
from .horizon import Equilibrium, Horizons, Task, horizons_up_to
from .opponent import Opponent
from .payoffs import MATERIAL, PLAIN
from .regret import RegretEngine
from .strategies import SIDES, SamplingEngine, SearchContext, Strategy, likeliest, named, only_for
from .value_search import OPTIMISM, SPREAD, ValueSearch, ValueTask, depth_for

PUNISH = Option(
    "punish",
    Integer(0, 50),
    45,
    "How hard it exploits an opponent who seems to look only one turn ahead: "
    "0 is not at all, and 50 the most. Not used in analysis",
)
CONTEMPT = Option(
    "contempt",
    Integer(0, 25),
    2,
    "How much it avoids draws: with 2, it values one at about 48%. Not used in analysis",
)
LEAN = parameter("lean", 1, 0, 1, "In play, how far it acts on the chance of a random player")
DOUBT = parameter("doubt", 0.3, 0, 0.99, "It punishes once a weak opponent is this likely")
_PUNISHED_MOVES, _MIN_PUNISHED = 16, 0.04
_MIN_DRAW = 0.2
_NEARLY_DECIDED = 0.9


class AutoEngine(SamplingEngine):
    def __init__(
        self, game: Complexity, model: Model, memory: int, threads: int, values: Mapping[str, Any]
    ) -> None:
        super().__init__()
        self._horizons = Horizons(game, memory, threads)
        self._search = ValueSearch(game, model, memory // 8, threads)
        self._notes = model.notes(game)
        self._values = values

    def new_game(self, seed: int) -> None:
        super().new_game(seed)
        self._opponents = {side: Opponent(side.other) for side in Side}

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        context = SearchContext.of(position, side, limit, control)
        position = complexity_position(position)
        task = ValueTask(position.lists, SPREAD.of(self._values), OPTIMISM.of(self._values))
        if focus == PLAY:
            return self._play(position, side, task, context, limit.depth)
        adviser = Adviser(self._horizons, self._search, position, side, focus, context)
        analysis, strategy = adviser.analyse(task, limit.depth, self._notes)
        return replace(analysis, best=self._sample(strategy, side))

    def _play(
        self,
        position: ComplexityPosition,
        side: Side,
        task: ValueTask,
        context: SearchContext,
        depth: int | None,
    ) -> Analysis:
        search, opponent = self._search, self._opponents[side]
        kinds = opponent.observe(position)
        one_turn = position.game.native.one_turn_strategy(
            position.lists, MATERIAL.table(position, 1), SIDES.index(side.other)
        )
        punish = min(kinds.one_turn, PUNISH.of(self._values) / 100)
        punish *= kinds.weakness(DOUBT.of(self._values))
        contempt = CONTEMPT.of(self._values) / 100 * kinds.contempt_factor
        task = replace(
            task,
            draw=side.share(max(0.5 - contempt, _MIN_DRAW)),
            lean=only_for(side, LEAN.of(self._values) * min(2 * kinds.random, 1), 0.0),
            forced=only_for(side.other, self._assumed_replies(one_turn, punish, side), {}),
        )
        search.start(task, context)
        proof = None
        if max(search.estimate, 1 - search.estimate) >= _NEARLY_DECIDED:
            proof = next(self._proofs(position, context.part(0.5), depth), None)
        so_far = partial(self._analysis, position, side, proof, context)
        context.control.report(so_far, milestone=True)
        if proof and proof.forced_win is Winner.of(side):
            analysis = replace(so_far(), strategies=named(proof.strategies))
            return replace(analysis, best=self._sample(proof.strategies[SIDES.index(side)], side))
        for _ in () if proof else search.steps(context, depth_for(context, depth)):
            context.control.report(so_far)
        opponent.expect(position, search.move_estimates(SIDES.index(side.other)), one_turn)
        return replace(so_far(), best=self._sample(search.strategy(SIDES.index(side)), side))

    def _assumed_replies(self, odds: Strategy, total: float, side: Side) -> dict[Slot, float]:
        """The likeliest moves, with odds that add up to `total`."""
        if total < _MIN_PUNISHED:
            return {}
        slots = list(odds)
        self._random[side].shuffle(slots)  # So that no place in the list wins the ties.
        slots = sorted(slots, key=odds.__getitem__, reverse=True)[:_PUNISHED_MOVES]
        scale = total / sum(odds[slot] for slot in slots)
        return {slot: scale * odds[slot] for slot in slots}

    def _proofs(
        self, position: ComplexityPosition, context: SearchContext, depth: int | None
    ) -> Iterator[Equilibrium]:
        """A forced win must not be mixed with moves that only look as good."""
        deepest = depth or (None if context.is_limited else 3)
        for horizon in horizons_up_to(deepest, position.turns_left):
            task = Task(position.lists, horizon, PLAIN.table(position, horizon))
            if (solved := self._horizons.solve(task, context)) is None:
                return
            if solved.forced_win:
                yield solved

    def _analysis(
        self,
        position: ComplexityPosition,
        side: Side,
        proof: Equilibrium | None,
        context: SearchContext,
    ) -> Analysis:
        strategies = [self._search.strategy(index) for index in (0, 1)]
        score = proof.score if proof else self._search.estimate
        return Analysis(
            position,
            write_slot(likeliest((proof.strategies if proof else strategies)[SIDES.index(side)])),
            score,
            proof.forced_win if proof else None,
            context.nodes_used,
            context.elapsed,
            strategies=named(strategies),
            estimate=score,
            depth=proof.horizon if proof else self._search.depth,
        )


class TankCountEngine(AutoEngine):
    """`model=none`. Its value only counts tanks, so it analyses as `regret`, with no estimate."""

    def __init__(
        self, game: Complexity, memory: int, threads: int, values: Mapping[str, Any]
    ) -> None:
        self._analyst = RegretEngine(game, memory, threads, horizon=None)
        super().__init__(game, tank_counting_model(game), memory, threads, values)

    def new_game(self, seed: int) -> None:
        super().new_game(seed)
        self._analyst.new_game(seed)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        search = super().search if focus == PLAY else self._analyst.search
        return replace(search(position, side, limit, control, focus), estimate=None)


def _create(game: Complexity, memory: int, threads: int, values: Mapping[str, Any]) -> Engine:
    if model := chosen_model(game, values):
        return AutoEngine(game, model, memory, threads, values)
    return TankCountEngine(game, memory, threads, values)


AUTO = EngineKind(
    "auto",
    "Searches with a learned model of who wins. In analysis it also solves the next turns exactly",
    lambda game, spec, threads: _create(
        complexity_game(game), spec.memory_bytes, threads, spec.values
    ),
    options=(PUNISH, CONTEMPT, MODEL),
    node="matrix game",
    tuning=(SPREAD, OPTIMISM, LEAN, DOUBT),
)
