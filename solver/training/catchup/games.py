"""Training's jobs for a pool: games to learn from, and games that judge a new model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from solver.core.engine import Limit
from solver.core.game import Side, Winner
from solver.core.seeds import derive_seed
from solver.games.catchup.engines.params import search_params
from solver.games.catchup.engines.scheduler import TreeEngine
from solver.games.catchup.model import Model, shipped_guide
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import Catchup
from solver.games.game_loop import Player, play_game
from solver.games.openings import random_opening
from solver.parallel.pool import Job

if TYPE_CHECKING:
    from solver.games.catchup.native._native import Endgame, Forest

R = TypeVar("R")
_TREE_BYTES, _PROOF_BYTES = 8 << 20, 2 << 20
_FULL_SHARE = 0.25  # Of the searches. The others get a fifth of the simulations.
_CHEAPER = 5
_PLAYOUTS_PER_EVALUATION = 8  # What the first games, which have no model, spend instead.
_OPENING_TURNS = 2
# The priors learn from the visits, so flattening them as much as in play would feed on itself.
# More exploration makes up for that.
_PARAMS = {"policy_sharpness": 0.8, "exploration": 0.61}


@dataclass
class _Job(Job[int, tuple[int, R]]):
    """Its tasks are seeds. A result depends on nothing else, and comes with its seed."""

    mix: Mapping[Catchup, float]
    nodes: int

    def variant(self, seed: int) -> Catchup:
        return Random(seed).choices(list(self.mix), list(self.mix.values()))[0]


@dataclass
class SelfPlay(_Job[bytes]):
    """Gives a game's samples. With no model, the search of `mcts` plays."""

    model: Model | None
    _searches: dict[Catchup, tuple[Forest, Endgame]] = field(default_factory=dict)

    def __call__(self, seed: int) -> tuple[int, bytes]:
        game = self.variant(seed)
        if game not in self._searches:
            native, net = native_module(game.size), self.model and self.model.net(game)
            self._searches[game] = (
                native.Forest(game.board, 1, _TREE_BYTES, True, net, search_params() | _PARAMS),
                native.Endgame(game.board, 1, _PROOF_BYTES, shipped_guide(game).net(game)),
            )
        forest, endgame = self._searches[game]
        forest.reset(seed)
        endgame.clear()
        nodes = self.nodes if self.model else self.nodes * _PLAYOUTS_PER_EVALUATION
        return seed, forest.self_play(endgame, nodes // _CHEAPER, nodes, _FULL_SHARE)


class Pair(NamedTuple):
    wins: int
    """The challenger's."""
    forecasts: list[tuple[float, float]]
    """Its unproven scores, each with the game's result."""


@dataclass
class Gate(_Job[Pair]):
    """Plays two games from one opening, with the colours swapped."""

    challenger: Model
    holder: Model
    _players: dict[Catchup, list[Player]] = field(default_factory=dict)

    def __call__(self, seed: int) -> tuple[int, Pair]:
        game = self.variant(seed)
        if game not in self._players:
            self._players[game] = [
                Player(TreeEngine(game, 1, _TREE_BYTES, model), Limit(nodes=self.nodes))
                for model in (self.challenger, self.holder)
            ]
        challenger, holder = self._players[game]
        opening = random_opening(game, _OPENING_TURNS, seed)
        wins, forecasts = 0, []
        for side in Side:
            players = {side: challenger, side.other: holder}
            played = play_game(opening, players, derive_seed(seed, side.value))
            wins += played.winner is Winner.of(side)
            assert played.winner
            forecasts += [
                (analysis.score, played.winner.score)
                for turn in played.turns
                if side in turn and (analysis := turn[side].analysis)
                if analysis.score is not None and not analysis.winner
            ]
        return seed, Pair(wins, forecasts)
