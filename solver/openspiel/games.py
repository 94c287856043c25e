"""The classes that OpenSpiel asks of a game written in Python, for any of our games."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyspiel

from solver.core.errors import BadInput, located
from solver.core.options import read_options
from solver.games.positions import read_position
from solver.games.registry import GAMES, GameSpec

from .nodes import NODES, PLAYERS, Node

_PREFIX = "python_"  # As OpenSpiel names its own games in Python.
_POSITION = "position"
_BOTH = int(pyspiel.PlayerId.SIMULTANEOUS)


def first_node(name: str, parameters: Mapping[str, Any]) -> Node:
    """The node that a game of OpenSpiel's starts from."""
    if "game" in parameters:  # It wraps another, as the result of convert_to_turn_based does.
        wrapped = dict(parameters["game"])
        return first_node(wrapped.pop("name"), wrapped)
    kind = name.removeprefix(_PREFIX)
    if kind == name or kind not in NODES:
        raise BadInput(f"{name} is not {' or '.join(_PREFIX + each for each in NODES)}")
    texts = {key: str(value) for key, value in parameters.items()}
    if texts.get("window") == "0":
        texts["window"] = "all"
    position = texts.pop(_POSITION, "start")
    with located(name):
        spec = GameSpec(kind, read_options(GAMES[kind].options, texts))
        return NODES[kind](read_position(position, spec))


def _game_type(kind: str) -> Any:
    terms = pyspiel.GameType
    simultaneous = len(GameSpec(kind).create().start().movers) > 1
    defaults = {option.name: option.default for option in GAMES[kind].options}
    if "window" in defaults:  # A parameter has one type, so the number 0 stands for `all`.
        defaults["window"] = 0
    return pyspiel.GameType(
        short_name=_PREFIX + kind,
        long_name=f"Python {kind.capitalize()}",
        dynamics=terms.Dynamics.SIMULTANEOUS if simultaneous else terms.Dynamics.SEQUENTIAL,
        chance_mode=terms.ChanceMode.DETERMINISTIC,
        information=terms.Information.PERFECT_INFORMATION,
        utility=terms.Utility.ZERO_SUM,
        reward_model=terms.RewardModel.TERMINAL,
        max_num_players=len(PLAYERS),
        min_num_players=len(PLAYERS),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=defaults | {_POSITION: "start"},
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    kind: str

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        parameters = dict(parameters or {})
        root = first_node(_PREFIX + self.kind, parameters)
        if not root.position.movers:
            raise BadInput(f"{_POSITION}: the game is over")
        if parameters.get(_POSITION, "start") != "start":
            # A comma would end the value when OpenSpiel reads the game's string back.
            parameters[_POSITION] = str(root.position).replace(",", " ")
        facts = pyspiel.GameInfo(
            num_distinct_actions=root.action_count,
            max_chance_outcomes=0,
            num_players=len(PLAYERS),
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=root.longest_game,
        )
        super().__init__(_game_type(self.kind), facts, parameters)
        self.root = root

    def __reduce__(self) -> tuple[type[SpielGame], tuple[Any]]:
        return type(self), (self.get_parameters(),)  # OpenSpiel's own pickle would lose `root`.

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer:
        if params:
            raise BadInput("the observation has no parameters")
        return Observer(self.root, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False))


class SpielState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.node = game.root

    def current_player(self) -> Any:
        movers = self.node.position.movers
        if len(movers) == 1:
            return PLAYERS.index(movers[0])
        return pyspiel.PlayerId.SIMULTANEOUS if movers else pyspiel.PlayerId.TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        if player == _BOTH:
            return list(range(self.node.joint_action_count))
        return self.node.legal_actions(PLAYERS[player])

    def legal_actions_mask(self, player: int | None = None) -> Any:
        """Marks the legal actions. OpenSpiel's own would overrun its mask with joint actions."""
        player = int(self.current_player()) if player is None else player
        if player == _BOTH:
            return [1] * self.node.joint_action_count
        return super().legal_actions_mask(player)

    def apply_action(self, action: int) -> None:
        """As in OpenSpiel's own games, a joint action enters the history as each player's."""
        if self.is_simultaneous_node():
            self.apply_actions(self.node.split(action))
        else:
            super().apply_action(action)

    def child(self, action: int) -> SpielState:
        child: SpielState = self.clone()
        child.apply_action(action)
        return child

    def _apply_action(self, action: int) -> None:
        self.node = self.node.after(self.node.split(action))

    def _apply_actions(self, actions: Sequence[int]) -> None:
        self.node = self.node.after(actions)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _BOTH:
            return "/".join(map(self.node.action_name, self.node.split(action)))
        return self.node.action_name(action)

    def is_terminal(self) -> bool:
        return not self.node.position.movers

    def returns(self) -> list[float]:
        winner = self.node.position.winner
        score = 0.5 if winner is None else winner.score
        return [2 * side.share(score) - 1 for side in PLAYERS]

    def __str__(self) -> str:
        return str(self.node)


class Observer:
    """Both players see everything. Where they move at once, each also sees which side it is, or a
    policy that is looked up by what a player sees would give both the same moves."""

    def __init__(self, root: Node, wanted: Any) -> None:
        self._wanted, self._simultaneous = wanted, len(root.position.movers) > 1
        self.tensor: Any = None
        self.dict: dict[str, Any] = {}
        if wanted.public_info and not wanted.perfect_recall:
            self.dict["observation"] = np.zeros(root.shape, np.float32)
            self.tensor = self.dict["observation"].reshape(-1)

    def set_from(self, state: SpielState, player: int) -> None:
        for planes in self.dict.values():
            planes.fill(0)
            for index in state.node.ones(PLAYERS[player]):
                planes[index] = 1

    def string_from(self, state: SpielState, player: int) -> str:
        if not self._wanted.public_info:
            return ""
        if not self._wanted.perfect_recall:
            return str(state)
        if self._simultaneous:
            return " ".join([f"{PLAYERS[player]}:", *state.node.position.history])
        return str(state.history_str())


class CatchupGame(SpielGame):
    kind = "catchup"


class ComplexityGame(SpielGame):
    kind = "complexity"


for _game in (CatchupGame, ComplexityGame):
    pyspiel.register_game(_game_type(_game.kind), _game)
