"""The interface that every game offers. Tournaments, UGI and review know games through it alone."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from enum import Enum
from random import Random
from typing import NewType

Move = NewType("Move", str)
"""One side's legal move, in the notation that output uses. `Position.read_move` makes one."""


class Side(str, Enum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> Side:
        return Side.BLACK if self is Side.WHITE else Side.WHITE

    @property
    def label(self) -> str:
        return self.value.capitalize()

    def share(self, score: float) -> float:
        """Turn White's expected result into this side's, or the other way round."""
        return score if self is Side.WHITE else 1.0 - score


class Winner(str, Enum):
    WHITE = "white"
    BLACK = "black"
    DRAW = "draw"

    @staticmethod
    def of(side: Side) -> Winner:
        return Winner.WHITE if side is Side.WHITE else Winner.BLACK

    @property
    def score(self) -> float:
        """White's result."""
        return 1.0 if self is Winner.WHITE else 0.0 if self is Winner.BLACK else 0.5


class Game(ABC):
    """A game with all its rules settled. Immutable, hashable and equal by value."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def spec(self) -> str:
        """A spec that reads back to the same rules."""

    @property
    @abstractmethod
    def title(self) -> str:
        """The game and its rules, for a person."""

    @abstractmethod
    def start(self) -> Position: ...

    @abstractmethod
    def read_position(self, text: str) -> Position:
        """The position that `text` writes in this game's notation."""


class Position(ABC):
    """An immutable, valid position that knows the turns before it. `str` gives its notation."""

    __slots__ = ()

    @property
    @abstractmethod
    def game(self) -> Game: ...

    @property
    @abstractmethod
    def origin(self) -> str | None:
        """The notation of the position that `history` starts from, or None for the game's start."""

    @property
    @abstractmethod
    def history(self) -> tuple[str, ...]:
        """The turns played since `origin`, as `write_turn` gives them."""

    @property
    @abstractmethod
    def movers(self) -> tuple[Side, ...]:
        """Who must move: one side, both (White first), or nobody once the game is over."""

    @property
    @abstractmethod
    def winner(self) -> Winner | None:
        """The result, or None while the game goes on."""

    @property
    def ending(self) -> str | None:
        """Which rule ended the game, for a game that has several; draws are counted by it."""
        return None

    @property
    @abstractmethod
    def expected_moves(self) -> float:
        """About how many more moves a side must think about, for sharing out a clock."""

    @abstractmethod
    def counts(self) -> dict[str, int | str]:
        """The game's own figures for this position. The keys depend on the game's name alone."""

    @abstractmethod
    def legal_moves(self, side: Side) -> Iterator[Move]:
        """Each distinct move of a side that must move."""

    @abstractmethod
    def random_move(self, side: Side, random: Random) -> Move:
        """One of `legal_moves`, each as likely as any other."""

    @abstractmethod
    def read_move(self, side: Side, text: str) -> Move:
        """The move that `text` names. Bad input, with the cause, unless it is legal here."""

    @abstractmethod
    def read_turn(self, text: str) -> dict[Side, Move]:
        """The move of each mover in one entry of a move list. Bad input if the game is over."""

    @abstractmethod
    def after(self, moves: Mapping[Side, Move]) -> Position:
        """The position once every mover has made their move."""


def write_turn(moves: Mapping[Side, str]) -> str:
    """One entry of a move list: a move, or White's and Black's joined by a slash."""
    if len(moves) == 1:
        return next(iter(moves.values()))
    return f"{moves[Side.WHITE]}/{moves[Side.BLACK]}"
