"""The state of a game that people play: its moves so far, taking them back, and its record."""

from __future__ import annotations

import re
from collections.abc import Collection

from solver.core.game import Move, Position, Side, Winner
from solver.core.movelist import plain_text, play_turn
from solver.games.registry import GAMES


class GameSession:
    def __init__(self, position: Position, people: Collection[Side]) -> None:
        """`people` are the sides that no engine plays."""
        self.game, self.people = position.game, people
        self.renderer = GAMES[self.game.name].renderer
        self.resigned: Side | None = None
        origin = position.origin
        self._positions = [self.game.read_position(origin) if origin else self.game.start()]
        for turn in position.history:
            self._positions.append(play_turn(self.position, turn))

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def winner(self) -> Winner | None:
        return Winner.of(self.resigned.other) if self.resigned else self.position.winner

    def read_move(self, side: Side, text: str) -> Move:
        """The move that a person typed. A space may stand for the mark that joins its parts."""
        words = " ".join(plain_text(text).split())
        joined = re.sub(r"(?<=\w\w) (?=\w)", GAMES[self.game.name].joiner, words)
        return self.position.read_move(side, joined)

    def read_trial(self, side: Side, text: str) -> dict[Side, Move]:
        """A move to look at. In a simultaneous turn a reply may follow it after a space, or both
        may be written as a turn."""
        parts = {side: text}
        if len(self.position.movers) > 1 and "/" in text:
            parts = dict(zip(Side, text.split("/", 1), strict=True))
        elif len(self.position.movers) > 1:
            words = re.split(r"(?<=\d)\s+(?=\d[^\W\d])", text, maxsplit=1)
            parts = dict(zip((side, side.other), words, strict=False))
        return {each: self.read_move(each, part) for each, part in parts.items()}

    def play(self, moves: dict[Side, Move]) -> None:
        self._positions.append(self.position.after(moves))

    def undo(self) -> bool:
        """Goes back to the last turn in which a person moved, if there is one."""
        for index in reversed(range(len(self._positions) - 1)):
            if any(side in self.people for side in self._positions[index].movers):
                del self._positions[index + 1 :]
                return True
        return False

    @property
    def move_list(self) -> str:
        ending = [f"{self.resigned.value} resigns"] if self.resigned else []
        return " ".join([*self.position.history, *ending])

    def record(self, names: dict[Side, str] | None = None) -> str:
        """The game as a typed record, with the moves on its last line."""
        lines = [f"game: {self.game.spec}"]
        lines += [f"{side.value}: {name}" for side, name in (names or {}).items()]
        if self.position.origin:
            lines.append(f"position: {self.position.origin}")
        return "\n".join([*lines, self.move_list]).rstrip()
