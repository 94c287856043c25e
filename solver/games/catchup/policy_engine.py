"""The `policy` engine: it draws each stone from the network's policy, and searches nothing."""

from __future__ import annotations

from random import Random

from solver.core.engine import PLAY, Analysis, Control, Engine, Focus, Limit
from solver.core.game import Game, Position, Side
from solver.core.kinds import EngineKind
from solver.core.options import Option
from solver.core.tuning import Real

from .model import shipped_model
from .rules import Catchup, CatchupPosition

TEMPERATURE = Option[float](
    "temperature", Real(0.05, 10), 1, "The lower it is, the more it keeps to the likeliest stones"
)
_END_OF_TURN = 0


class PolicyEngine(Engine):
    def __init__(self, game: Game, temperature: float) -> None:
        assert isinstance(game, Catchup)
        self._game, self._net = game, shipped_model(game).net(game)
        self._power = 1 / temperature
        self._random = Random(0)

    def new_game(self, seed: int) -> None:
        self._random.seed(seed)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        assert isinstance(position, CatchupPosition)
        (mine, theirs, stones), turn = position.state, 0
        for left in range(stones, 0, -1):
            grew = self._largest_group(mine | turn) > self._largest_group(mine)
            _, priors, ending, _ = self._net.evaluate((mine | turn, theirs, left), turn != 0, grew)
            empty = position.empty & ~turn
            odds = {1 << cell: prior for cell, prior in enumerate(priors) if empty >> cell & 1}
            if turn:
                odds[_END_OF_TURN] = ending
            weights = [prior**self._power for prior in odds.values()]
            (stone,) = self._random.choices(list(odds), weights)
            if stone == _END_OF_TURN:
                break
            turn |= stone
        return Analysis(position, self._game.cells.write(turn), nodes=turn.bit_count())

    def _largest_group(self, stones: int) -> int:
        return max(self._game.board.group_sizes(stones), default=1)


POLICY = EngineKind(
    "policy",
    "Picks each stone at random, by the learned model's odds, without a search",
    lambda game, spec, threads: PolicyEngine(game, TEMPERATURE.of(spec.values)),
    (TEMPERATURE,),
)
