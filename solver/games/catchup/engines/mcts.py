"""The `mcts` engine: the tree search in steps, spread over what was asked."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from solver.core.engine import PLAY, Analysis, Control, Engine, Focus, Limit
from solver.core.game import Position, Side
from solver.core.threads import run_workers

from ..native import native_module
from ..rules import Catchup
from .context import UNKNOWN, Finding, SearchContext
from .params import search_params

if TYPE_CHECKING:
    from ..native._native import Forest, Net, State, Tally

_SHORTEST_STEP = 32
_LONGEST_STEP = 16_000  # Simulations a thread. Trees pool their results after each step.
_WORTH_THREADS = 500
_THREADS_FROM = 256  # Simulations, after which a guided search takes steps that are worth them.
_GUESS_VISITS = 4
_SPARE_TURNS = 8  # Read beyond the top ones, in case some of those are proven lost.


class TreeEngine(Engine):
    """It evaluates by playouts, unless it is given a `net`."""

    def __init__(
        self,
        game: Catchup,
        threads: int,
        memory: int,
        informed: bool = True,
        params: dict[str, float] | None = None,
        net: Net | None = None,
    ) -> None:
        self._native = native_module(game.size)
        self._guided = net is not None
        self._params = params or search_params()
        self._forest: Forest = self._native.Forest(
            game.board, threads, memory, informed, net, self._params
        )

    def new_game(self, seed: int) -> None:
        self._forest.reset(seed % 2**64)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        context = SearchContext(position, side, limit, control, focus, self._read_out)
        self._forest.anchor(context.root, broad=focus.broad or bool(focus.turns))
        self._advance(context)
        while context.going and not context.proof:
            self._advance(context)
        if context.proof:
            context.report(milestone=True)
        self._follow_up(context)
        if context.lists_all:
            context.end_search()
        return self._read_out(context)

    def _read_out(self, context: SearchContext) -> Analysis:
        analysis = self._conclude(context)
        if analysis.score is None and context.nodes:  # Every turn that was tried is proven lost.
            chance = self._chance(self.mean(context.root), context.nodes)
            return replace(analysis, score=context.side.share(chance))
        return analysis

    def _advance(self, context: SearchContext) -> None:
        """One step: at the root, unless a turn that was asked about has fallen behind the best."""
        best = self._forest.likely_turn(context.root)
        step = min(max(context.nodes // 8, _SHORTEST_STEP), _LONGEST_STEP * self._forest.threads)
        if best and (turn := self._neglected_turn(context, best)):
            self._search_turn(context, turn, step)
        else:
            if self._guided and self._forest.threads > 1 and context.nodes >= _THREADS_FROM:
                step = max(step, _WORTH_THREADS)
            context.prove_root(self._simulate(context, context.root, step))
        context.report()

    def _neglected_turn(self, context: SearchContext, best: int) -> int:
        def visits(turn: int) -> float:
            return self._forest.tally(context.after(turn))[0]

        unproven = [turn for turn in context.asked if not context.proof_of(turn)]
        least = min(unproven, key=visits, default=0)
        return least if least and visits(least) < visits(best) else 0

    def _search_turn(self, context: SearchContext, turn: int, simulations: int) -> None:
        state = context.after(turn)
        proof = context.decided(state) or self._simulate(context, state, simulations)
        context.prove_turn(turn, -proof)

    def _simulate(self, context: SearchContext, state: State, simulations: int) -> int:
        threads = self._forest.threads if simulations >= _WORTH_THREADS else 1
        step, proofs = context.step(simulations), [UNKNOWN] * threads

        def work(thread: int) -> None:
            proofs[thread] = self._forest.search(thread, threads, state, step)

        run_workers(threads, work, context.stop)
        if threads > 1 and context.going:
            self._forest.pool()
        return max(proofs, key=abs)

    def _follow_up(self, context: SearchContext) -> None:
        """Once the position is proven, proves the other turns of interest."""
        simulations = _SHORTEST_STEP
        while turns := context.unproven_of_interest():
            for turn in turns:
                if context.going:
                    self._search_turn(context, turn, simulations)
                    context.report()
            simulations = min(2 * simulations, _LONGEST_STEP * self._forest.threads)

    def _conclude(self, context: SearchContext) -> Analysis:
        findings, heat = self._read(context)
        return context.conclude(findings, partial(self._likely_turn, context), heat)

    def _likely_turn(self, context: SearchContext, state: State) -> int:
        return self._forest.likely_turn(state)

    def _completed(self, context: SearchContext, tallies: dict[int, Tally]) -> dict[int, Tally]:
        """The root's tallies, with what other searches know."""
        for turn in context.asked:  # These were searched from their own position too.
            visits, losses, margins, proof = self._forest.tally(context.after(turn))
            known = tallies.get(turn, (0, 0, 0, UNKNOWN))
            if visits > known[0]:
                tallies[turn] = visits, visits - losses, -margins, known[3] or -proof
        return tallies

    def _read(self, context: SearchContext) -> tuple[dict[int, Finding], list[float]]:
        tallies, heat = self._forest.turns(context.root, context.breadth + _SPARE_TURNS)
        most_visits = max((tally[0] for tally in tallies.values()), default=0)
        tallies = self._completed(context, tallies)
        overall = self.mean(context.root)
        findings = {}
        for turn, tally in tallies.items():
            visits, wins, margins, proof = tally
            # A model's value needs no steadying, as a few playouts do.
            mean = wins / visits if visits and self._guided else _steadied(visits, wins, overall)
            findings[turn] = Finding(
                chance=self._chance(mean, context.nodes) if visits else None,
                visits=round(visits),
                proof=proof,
                merit=self._forest.merit(_capped(tally, most_visits), most_visits),
                margin=margins / visits if visits and self._guided else None,
            )
        return findings, heat

    def mean(self, state: State) -> float:
        """The mover's result over all simulations through `state`. Never quite 0 or 1."""
        visits, wins, _, _ = self._forest.tally(state)
        return (min(max(wins, 0), visits) + 0.5) / (visits + 1)

    def _chance(self, mean: float, simulations: int) -> float:
        return mean


def _capped(tally: Tally, most_visits: float) -> Tally:
    """Visits that a turn got only by being asked about must not lift it over better ones."""
    visits, wins, margins, proof = tally
    share = most_visits / visits if visits > most_visits > 0 else 1
    return share * visits, share * wins, share * margins, proof


def _steadied(visits: float, wins: float, overall: float) -> float:
    """A turn's mean, drawn towards the position's while it has few visits. Never quite 0 or 1."""
    return (min(max(wins, 0), visits) + _GUESS_VISITS * overall) / (visits + _GUESS_VISITS)
