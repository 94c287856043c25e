"""The game record: a tree of legal moves, with its comments, headers and result."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from solver.core.errors import BadInput
from solver.core.game import Move, Position, Side, Winner
from solver.io.terminal import printable

MAX_NAME_SHOWN = 60
GLYPHS = {
    **{"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13},
    **{"+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15},
    **{"±": 16, "+/-": 16, "∓": 17, "-/+": 17, "+-": 18, "-+": 19},
}
"""The usual annotation signs, and their numbers in PGN."""


def shown_name(name: str) -> str:
    """A player's name, on one line, and short."""
    return printable(name if len(name) <= MAX_NAME_SHOWN else name[:MAX_NAME_SHOWN] + "...")


@dataclass(frozen=True)
class Node:
    """A position in a record, the turn that led to it, and the turns that follow."""

    position: Position
    turn: str = ""
    """The turn that led here. It is empty at the root."""
    children: tuple[Node, ...] = ()
    """The first goes on with this line. The others start variations."""
    comment: str = ""
    """The comment after the turn. At the root, it is about the whole game."""
    glyphs: tuple[int, ...] = ()
    """The annotation signs, by their numbers in `GLYPHS`."""
    starting_comment: str = ""
    """The comment before the first turn of a variation."""

    @staticmethod
    def leading_to(end: Position, start: Position) -> Node:
        """The root of a single line: the turns that `end` has played since `start`."""
        turns, positions = end.history[len(start.history) :], [start]
        for turn in turns:
            positions.append(positions[-1].after(positions[-1].read_turn(turn)))
        children: tuple[Node, ...] = ()
        for position, turn in zip(positions[::-1], turns[::-1], strict=False):
            children = (Node(position, turn, children),)
        return Node(start, children=children)

    def main_line(self) -> Iterator[Node]:
        """This node, and each first child after it."""
        node = self
        yield node
        while node.children:
            node = node.children[0]
            yield node


@dataclass(frozen=True)
class Record:
    """A legal game. `positions`, `turns` and `moves` follow its main line."""

    root: Node
    players: Mapping[Side, str] = field(default_factory=lambda: {s: s.label for s in Side})
    winner: Winner | None = None
    """The recorded result."""
    cause: str | None = None
    """Why the game ended, if not by its rules: resign, timeout, forfeit, draw or abandoned."""
    date: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    """The headers that have no field here, such as Event, by their names in PGN."""
    number: int = 1
    """The game's number in its file."""
    opening_turns: int = 0
    """Turns that the players were given, and did not choose."""
    notes: tuple[str, ...] = ()
    """Warnings from reading it."""

    @staticmethod
    def leading_to(end: Position) -> Record:
        """The game that `end` knows as its history."""
        start = end.game.read_position(end.origin) if end.origin else end.game.start()
        return Record(Node.leading_to(end, start), winner=end.winner)

    @cached_property
    def positions(self) -> tuple[Position, ...]:
        """The start, and the position after each turn."""
        return tuple(node.position for node in self.root.main_line())

    @cached_property
    def turns(self) -> tuple[str, ...]:
        return tuple(node.turn for node in self.root.main_line())[1:]

    def moves(self, index: int) -> dict[Side, Move]:
        """The moves that were played in `positions[index]`."""
        return self.positions[index].read_turn(self.turns[index])

    def at_turn(self, number: int | None) -> tuple[Position, dict[Side, Move]]:
        """The position in which a turn was played, and its moves. None asks for the game's end."""
        if number is None or (number == len(self.positions) and self.positions[-1].movers):
            return self.positions[-1], {}
        if number > len(self.turns):
            raise BadInput(f"there is no turn {number}; the game has {len(self.turns)}")
        return self.positions[number - 1], self.moves(number - 1)

    def player(self, side: Side) -> str:
        """The side, with its player's name if that is known."""
        name = shown_name(self.players[side])
        return side.label if name == side.label else f"{name} ({side.label})"

    @property
    def result(self) -> str:
        return describe_result(self.winner, self.cause)


def describe_result(winner: Winner | None, cause: str | None) -> str:
    if winner is None:
        endings = {"abandoned": "Abandoned", "resign": "Resigned", "timeout": "Lost on time"}
        return endings.get(cause or "", "No result")
    if winner is Winner.DRAW:
        return "Drawn by agreement" if cause == "draw" else "Drawn"
    ways = {"resign": " by resignation", "timeout": " on time", "forfeit": " by forfeit"}
    return f"{winner.value.capitalize()} won{ways.get(cause or '', '')}"
