"""The `mcts` and `net` engines: the tree search in steps, spread over what was asked."""

from __future__ import annotations

from dataclasses import replace
from math import sqrt
from typing import TYPE_CHECKING

from ..engine import PLAY, Analysis, Control, Engine, Focus, Limit
from ..game import Position, Side
from ..workers import run_workers
from .inquiry import UNKNOWN, Finding, Inquiry
from .model import Model
from .native import native_module
from .rules import Catchup

if TYPE_CHECKING:
    from ._native import Forest, State

_SHORTEST_STEP = 32
_LONGEST_STEP = 16_000  # Simulations a thread. Trees pool their results after each step.
_WORTH_THREADS = 500
_GUESS_VISITS = 4
_LEAST_CHANCE = 0.001  # An estimate must not look like a proof.
_SPARE_TURNS = 8  # Read beyond the top ones, in case some of those are proven lost.


class TreeEngine(Engine):
    """Guided by `model` if there is one, and otherwise by playouts."""

    def __init__(
        self,
        game: Catchup,
        threads: int,
        memory: int,
        informed: bool = True,
        model: Model | None = None,
    ) -> None:
        self._native = native_module(game.size)
        self._learned = model is not None
        net = model and model.net(game)
        self._forest: Forest = self._native.Forest(game.board, threads, memory, informed, net)

    def new_game(self, seed: int) -> None:
        self._forest.reset(seed % 2**64)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        inquiry = Inquiry(position, side, limit, control, focus)
        self._forest.anchor(inquiry.root, broad=focus.broad or bool(focus.turns))
        self._advance(inquiry)
        while inquiry.going and not inquiry.proof:
            self._advance(inquiry)
        self._follow_up(inquiry)
        if inquiry.lists_all:
            inquiry.end_search()
        analysis = self._conclude(inquiry)
        if analysis.score is None and inquiry.nodes:  # Every turn that was tried is proven lost.
            return replace(analysis, score=side.share(self._chance(self._overall_mean(inquiry))))
        return analysis

    def _advance(self, inquiry: Inquiry) -> None:
        """One step: at the root, unless a turn that was asked about has fallen behind the best."""
        best = self._forest.likely_turn(inquiry.root)
        step = min(max(inquiry.nodes // 8, _SHORTEST_STEP), _LONGEST_STEP * self._forest.threads)
        if best and (turn := self._neglected_turn(inquiry, best)):
            self._search_turn(inquiry, turn, step)
        else:
            inquiry.prove_root(self._simulate(inquiry, inquiry.root, step))
        self._show(inquiry, best)

    def _show(self, inquiry: Inquiry, best: int, activity: str = "") -> None:
        visits, wins, _ = self._forest.tally(inquiry.root)
        inquiry.show(best, self._chance(wins / visits) if visits else None, None, activity)

    def _neglected_turn(self, inquiry: Inquiry, best: int) -> int:
        def visits(turn: int) -> float:
            return self._forest.tally(inquiry.after(turn))[0]

        unproven = [turn for turn in inquiry.asked if not inquiry.proof_of(turn)]
        least = min(unproven, key=visits, default=0)
        return least if least and visits(least) < visits(best) else 0

    def _search_turn(self, inquiry: Inquiry, turn: int, simulations: int) -> None:
        state = inquiry.after(turn)
        proof = inquiry.decided(state) or self._simulate(inquiry, state, simulations)
        inquiry.prove_turn(turn, -proof)

    def _simulate(self, inquiry: Inquiry, state: State, simulations: int) -> int:
        threads = self._forest.threads if simulations >= _WORTH_THREADS else 1
        step, proofs = inquiry.step(simulations), [UNKNOWN] * threads

        def work(thread: int) -> None:
            proofs[thread] = self._forest.search(thread, threads, state, step)

        run_workers(threads, work)
        if threads > 1 and inquiry.going:
            self._forest.pool()
        return max(proofs, key=abs)

    def _follow_up(self, inquiry: Inquiry) -> None:
        """Once the position is proven, proves the other turns of interest."""
        simulations = _SHORTEST_STEP
        while turns := inquiry.unproven_of_interest():
            for turn in turns:
                if inquiry.going:
                    self._search_turn(inquiry, turn, simulations)
            simulations = min(2 * simulations, _LONGEST_STEP * self._forest.threads)

    def _conclude(self, inquiry: Inquiry) -> Analysis:
        findings, heat = self._read(inquiry)
        return inquiry.conclude(findings, self._forest.likely_turn, heat)

    def _read(self, inquiry: Inquiry) -> tuple[dict[int, Finding], list[float]]:
        tallies, heat = self._forest.turns(inquiry.root, inquiry.top + _SPARE_TURNS)
        for turn in inquiry.asked:  # These were searched from their own position too.
            visits, losses, proof = self._forest.tally(inquiry.after(turn))
            if visits > tallies.get(turn, (0,))[0]:
                tallies[turn] = visits, visits - losses, tallies.get(turn, (0, 0, 0))[2] or -proof
        most_visits = max((visits for visits, _, _ in tallies.values()), default=0)
        overall = self._overall_mean(inquiry)
        findings = {
            turn: Finding(
                chance=self._chance(_steadied(visits, wins, overall)) if visits else None,
                visits=round(visits),
                proof=proof,
                merit=self._native.merit(visits, wins, most_visits),
            )
            for turn, (visits, wins, proof) in tallies.items()
        }
        return findings, heat

    def _overall_mean(self, inquiry: Inquiry) -> float:
        visits, wins, _ = self._forest.tally(inquiry.root)
        return (min(max(wins, 0), visits) + 0.5) / (visits + 1)

    def _chance(self, mean: float) -> float:
        """The model learns from games with noise, and a mean includes moves that were only tried,
        so it is too near even. Its odds to the power of 2¼ fit the results of self-play."""
        if not self._learned:
            return mean
        # Square roots round alike on every machine, which powers need not.
        won, lost = (part * part * sqrt(sqrt(max(part, 0))) for part in (mean, 1 - mean))
        return _LEAST_CHANCE + (1 - 2 * _LEAST_CHANCE) * won / (won + lost)


def _steadied(visits: float, wins: float, overall: float) -> float:
    """A turn's mean, drawn towards the position's while it has few visits. Never quite 0 or 1."""
    return (min(max(wins, 0), visits) + _GUESS_VISITS * overall) / (visits + _GUESS_VISITS)
