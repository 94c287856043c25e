"""Games and positions, as the public API shows them."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import Literal

from solver.core import game as inner
from solver.core.errors import BadInput, located
from solver.core.movelist import play_moves
from solver.core.options import Choice
from solver.games.positions import read_position
from solver.games.registry import DEFAULT_GAME, GameSpec, read_game

from .arguments import text

__all__ = ["Game", "Position", "Side", "Winner"]

Side = Literal["white", "black"]
Winner = Literal["white", "black", "draw"]

_SIDE = Choice(tuple(side.value for side in inner.Side))


class Game:
    """A game with its rules settled, from a spec like `catchup:size=6`. Equal by value."""

    __slots__ = ("_inner",)

    def __init__(self, spec: str = DEFAULT_GAME) -> None:
        self._inner = read_game(text("spec", spec))

    @property
    def name(self) -> str:
        """`catchup` or `complexity`."""
        return self._inner.name

    @property
    def spec(self) -> str:
        """A spec that reads back to the same rules."""
        return self._inner.spec

    def start(self) -> Position:
        """The position before the first turn."""
        return wrap(self._inner.start())

    def __str__(self) -> str:
        return self.spec

    def __repr__(self) -> str:
        return f"Game({self.spec!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._inner == other._inner

    def __hash__(self) -> int:
        return hash(self._inner)


class Position:
    """An immutable position, from its notation, a move list or `start`.

    `game` may be left out when the text shows it. Positions are equal when their game and their
    notation are, whatever moves led to them.
    """

    __slots__ = ("_inner",)

    def __init__(self, notation: str = "start", game: Game | str | None = None) -> None:
        self._inner = read_position(text("notation", notation), game_spec(game))

    @property
    def game(self) -> Game:
        """The game, with its rules."""
        return Game(self._inner.game.spec)

    @property
    def movers(self) -> tuple[Side, ...]:
        """Who must move: one side, both (White first), or nobody once the game is over."""
        return tuple(side.value for side in self._inner.movers)

    @property
    def winner(self) -> Winner | None:
        """The result, or None while the game goes on."""
        return winner_name(self._inner.winner)

    @property
    def history(self) -> tuple[str, ...]:
        """The turns played since the start, or since the position was read from its notation."""
        return self._inner.history

    def counts(self) -> dict[str, int | str]:
        """The game's own figures: groups and stones in Catchup, tanks in Complexity."""
        return self._inner.counts()

    def legal_moves(self, side: Side | None = None) -> list[str]:
        """Each distinct move of `side`, by default the one mover. Empty if it is not to move."""
        if not self._inner.movers:
            return []
        mover = _side(self._inner, side)
        return list(self._inner.legal_moves(mover)) if mover in self._inner.movers else []

    def random_move(self, side: Side | None = None, random: Random | None = None) -> str:
        """One of `legal_moves`, each as likely as any other, without listing them."""
        return self._inner.random_move(mover_of(self._inner, side), random or Random())

    def play(self, moves: str | Mapping[Side, str]) -> Position:
        """The position after a move list, or after one turn given as each mover's move."""
        position = self._inner
        if not isinstance(moves, Mapping):
            return wrap(play_moves(position, text("moves", moves)))
        with located(f"turn {len(position.history) + 1}"):
            given = {mover_of(position, side): text("a move", move) for side, move in moves.items()}
            if not given or len(given) < len(position.movers):
                raise BadInput("give a move for each side that is to move")
            turn = {side: position.read_move(side, move) for side, move in given.items()}
        return wrap(position.after(turn))

    def __str__(self) -> str:
        return str(self._inner)

    def __repr__(self) -> str:
        return f"Position({str(self)!r}, {self._inner.game.spec!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(str(self))


def wrap(position: inner.Position) -> Position:
    wrapped = Position.__new__(Position)
    wrapped._inner = position
    return wrapped


def unwrap(position: Position | str) -> inner.Position:
    return (position if isinstance(position, Position) else Position(position))._inner


def game_spec(game: Game | str | None) -> GameSpec:
    if isinstance(game, Game):
        return GameSpec.read(game.spec)
    return GameSpec.read(None if game is None else text("game", game))


def winner_name(winner: inner.Winner | None) -> Winner | None:
    return None if winner is None else winner.value


def mover_of(position: inner.Position, side: Side | None) -> inner.Side:
    """The side that a caller means, which must be one that is to move."""
    if not position.movers:
        raise BadInput("the game is over")
    if (mover := _side(position, side)) not in position.movers:
        raise BadInput(f"it is not {mover.label}'s turn")
    return mover


def _side(position: inner.Position, side: Side | None) -> inner.Side:
    if side is not None:
        with located("side"):
            return inner.Side(_SIDE.read(text("it", side)))
    if len(position.movers) > 1:
        raise BadInput("both sides are to move, so name one: 'white' or 'black'")
    return position.movers[0]
