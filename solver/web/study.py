"""A study: a record in the flat form in which a page holds, changes and saves it."""

from __future__ import annotations

from collections import deque
from typing import Annotated

from msgspec import Meta, Struct

from solver.core.errors import BadInput
from solver.core.game import Position, Side, Winner
from solver.core.movelist import play_turn
from solver.games.registry import read_game
from solver.records.record import Node, Record, shown_name

MAX_NODES = 100_000


class Place(Struct):
    """A position, given as the moves that lead to it."""

    game: str
    origin: str | None
    moves: list[str]

    def position(self) -> Position:
        game = read_game(self.game)
        position = game.read_position(self.origin) if self.origin else game.start()
        for turn in self.moves:
            position = play_turn(position, turn)
        return position


class StudyNode(Struct, omit_defaults=True):
    parent: int
    turn: str
    comment: str = ""
    starting_comment: str = ""
    glyphs: tuple[int, ...] = ()


class Result(Struct):
    winner: Winner | None
    cause: str | None
    text: str
    moves: str
    """The line that it was recorded for. Another main line has its own result."""


class Study(Struct):
    game: str
    origin: str | None
    players: dict[Side, str]
    result: Result | None
    date: str
    headers: dict[str, str]
    opening_turns: int
    nodes: Annotated[list[StudyNode], Meta(min_length=1, max_length=MAX_NODES)]
    """The root first, and each parent before its children."""

    @staticmethod
    def of(record: Record) -> Study:
        nodes: list[StudyNode] = []
        waiting = deque([(-1, record.root)])
        while waiting:
            parent, node = waiting.popleft()
            waiting += ((len(nodes), child) for child in node.children)
            nodes.append(
                StudyNode(parent, node.turn, node.comment, node.starting_comment, node.glyphs)
            )
        if len(nodes) > MAX_NODES:
            raise BadInput(f"the board holds at most {MAX_NODES:,} turns, variations included")
        start, moves = record.root.position, " ".join(record.turns)
        has_result = record.winner or record.cause
        return Study(
            start.game.spec,
            start.origin,
            {side: shown_name(name) for side, name in record.players.items()},
            Result(record.winner, record.cause, record.result, moves) if has_result else None,
            record.date,
            dict(record.headers),
            record.opening_turns,
            nodes,
        )

    def record(self) -> Record:
        root = self._root()
        *_, end = root.main_line()
        winner, cause = end.position.winner, None
        if self.result and self.result.moves == " ".join(end.position.history):
            winner, cause = self.result.winner, self.result.cause
        players = {side: self.players.get(side, side.label) for side in Side}
        return Record(
            root, players, winner, cause, self.date, self.headers, opening_turns=self.opening_turns
        )

    def _root(self) -> Node:
        positions = [Place(self.game, self.origin, []).position()]
        for node in self.nodes[1:]:
            if not 0 <= node.parent < len(positions):
                raise BadInput("a turn of the study comes before the one that it follows")
            positions.append(play_turn(positions[node.parent], node.turn))
        children: list[list[Node]] = [[] for _ in positions]
        for index in reversed(range(len(positions))):
            node, position = self.nodes[index], positions[index]
            turn = position.history[-1] if index else ""
            later = tuple(reversed(children[index]))
            made = Node(position, turn, later, node.comment, node.glyphs, node.starting_comment)
            if index:
                children[node.parent].append(made)
        return made
