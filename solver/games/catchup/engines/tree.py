"""The tree search of csrc/catchup/mcts, run in steps on Python's threads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from solver.core.engine import Analysis
from solver.core.threads import run_workers

from ..model import Model
from ..native import native_module
from ..rules import Catchup, CatchupPosition
from ..states import UNKNOWN, State, after
from .budget import Budget

if TYPE_CHECKING:
    from ..native._native import Forest, Net

STEP_PER_THREAD = 250  # Fewer simulations are not worth starting a thread for.
_GUESS_VISITS = 4


class TreeSearch:
    """It evaluates by playouts, unless it is given a model and that model's `net`."""

    def __init__(
        self,
        game: Catchup,
        threads: int,
        memory: int,
        params: Mapping[str, float],
        model: Model | None = None,
        net: Net | None = None,
        informed: bool = True,
    ) -> None:
        self.game, self.model, self.net, self.ignores_proofs = game, model, net, False
        self.forest: Forest = native_module(game.size).Forest(
            game.board, threads, memory, informed, net, dict(params)
        )

    def ignore_proofs(self) -> TreeSearch:
        """Proofs make all wins alike, and all losses. Without them, margins tell turns apart."""
        self.ignores_proofs = True
        self.forest.ignore_proofs()
        return self

    @property
    def knows_margins(self) -> bool:
        return bool(self.model and self.model.knows_margins)

    def simulate(self, budget: Budget, state: State, nodes: int, share: float = 1) -> int:
        """Gives what is then proven of the state."""
        threads = min(max(nodes // STEP_PER_THREAD, 1), self.forest.threads)
        step, proofs = budget.step(nodes, share), [UNKNOWN] * threads

        def work(thread: int) -> None:
            proofs[thread] = self.forest.search(thread, state, step)

        run_workers(threads, work, budget.control.stop)
        if threads > 1 and budget.going:
            self.forest.pool()
        return max(proofs, key=abs)

    def prove(self, budget: Budget, state: State, nodes: int) -> int:
        return self.game.board.decided(state) or self.simulate(budget, state, nodes)

    def mean(self, state: State) -> float:
        """The mover's result over all simulations through `state`. Never quite 0 or 1."""
        visits, wins, _, _ = self.forest.tally(state)
        return (min(max(wins, 0), visits) + 0.5) / (visits + 1)

    def ownership(self, analysis: Analysis) -> dict[str, float]:
        """White's, after the best turn. Empty if the model does not know of it."""
        if not self.knows_margins:
            return {}
        position, cells = analysis.position, self.game.cells
        assert isinstance(position, CatchupPosition)
        turn = cells.of_move(analysis.best or "")
        theirs = self.forest.ownership(after(self.game, position.state, turn))
        sign = position.layout.side.other.sign
        return {
            name: round(sign * theirs[bit.bit_length() - 1], 4) + 0.0
            for name, bit in cells.bit.items()
        }

    def chance(self, visits: float, wins: float, overall: float, nodes: int) -> float:
        """A turn's win chance, in a search of so many `nodes` whose mean is `overall`."""
        if self.model:
            return self.model.chance(wins / visits, nodes)
        # A few playouts say little, so they are drawn towards the position's mean.
        return (min(max(wins, 0), visits) + _GUESS_VISITS * overall) / (visits + _GUESS_VISITS)
