"""Any of our engines as a bot of OpenSpiel's."""

from __future__ import annotations

import weakref
from random import Random
from typing import Any

import pyspiel

from solver.analysis.running import RunningAnalysis, seed_or_drawn
from solver.core.arguments import checked, text
from solver.core.engine import PLAY, Focus, Limit
from solver.core.errors import BadInput
from solver.core.game import Move, Position
from solver.core.kinds import NODE_COUNT, SEED
from solver.core.options import Duration, Integer
from solver.games.registry import DEFAULT_ENGINE, read_engine
from solver.tournament.settings import DEFAULT_TIME

from .games import first_node
from .nodes import PLAYERS, Node


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays `player` (0 is White) with an engine's spec. `time` and `nodes` are for each turn."""

    def __init__(
        self,
        game: Any,
        player: int,
        engine: str = DEFAULT_ENGINE,
        *,
        time: float | None = None,
        nodes: int | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__()
        self._root = first_node(game.get_type().short_name, game.get_parameters())
        self._side = PLAYERS[checked("player", player, Integer(0, len(PLAYERS) - 1)) or 0]
        rules = self._root.position.game
        spec = read_engine(text("engine", engine), rules)
        flags = Limit(checked("time", time, Duration()), checked("nodes", nodes, NODE_COUNT))
        self._random = Random(seed_or_drawn(checked("seed", seed, SEED)))
        self._engine = RunningAnalysis.open(
            spec, rules, flags, default_time=DEFAULT_TIME, threads=1
        )
        weakref.finalize(self, self._engine.close)
        self._plan: tuple[Position, Move] | None = None
        self.restart()

    def player_id(self) -> int:
        return PLAYERS.index(self._side)

    def restart(self) -> None:
        self._plan = None
        self._engine.new_game(self._random.randrange(SEED.high))

    def restart_at(self, state: Any) -> None:
        self.restart()

    def step(self, state: Any) -> int:
        node = self._node_after(state.full_history())
        if self._side not in node.position.movers:
            raise BadInput(f"it is not {self._side.label}'s turn")
        action = None
        if self._plan and self._plan[0] == node.position and node.ways_to_finish():
            action = node.next_action(self._side, self._plan[1])
        if action is None:
            self._plan = node.position, self._choose_move(node)
            action = node.next_action(self._side, self._plan[1])
        assert action is not None
        return action

    def _node_after(self, history: list[Any]) -> Node:
        """The node that `history` leads to, without White's secret half of an unfinished turn."""
        node = self._root
        actions: list[int] = []
        for step in history:
            actions += node.split(step.action) if step.player < 0 else [step.action]
            if len(actions) == len(node.position.movers):
                node, actions = node.after(actions), []
        return node

    def _choose_move(self, node: Node) -> Move:
        """The engine's move, or its best among those that finish a turn that another has begun."""
        allowed = node.ways_to_finish()
        focus = Focus(1, tuple({self._side: move} for move in allowed)) if allowed else PLAY
        analysis = self._engine.search(node.position, self._side, focus=focus)
        assert analysis.best is not None
        ranked = [analysis.best, *(each.move for each in analysis.candidates.get(self._side, ()))]
        fitting = (move for move in ranked if node.next_action(self._side, move) is not None)
        return next(fitting, None) or self._random.choice(allowed)
