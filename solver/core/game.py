"""What a game and a position are. Tournaments, UGI and review know games through these alone.

Both classes are public. docs/api.md names the members that are promised; the rest are internal.
Each game subclasses them, and calling the base class gives the subclass that the text names.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from enum import Enum
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from .arguments import text
from .errors import BadInput, located
from .options import Choice

if TYPE_CHECKING:
    from .renderer import Renderer

Move: TypeAlias = str
"""One side's legal move, in the notation that output uses. `Position.read_move` makes one."""


class _PlainTextEnum(str, Enum):
    """Compares and prints as its plain text, which is all that the public API promises."""

    __str__ = str.__str__
    __repr__ = str.__repr__


class Side(_PlainTextEnum):
    WHITE = "white"
    BLACK = "black"

    @property
    def other(self) -> Side:
        return Side.BLACK if self is Side.WHITE else Side.WHITE

    @property
    def label(self) -> str:
        return self.value.capitalize()

    @property
    def sign(self) -> int:
        """Turns White's margin into this side's, or the other way round."""
        return 1 if self is Side.WHITE else -1

    def share(self, score: float) -> float:
        """Turn White's expected result into this side's, or the other way round."""
        return score if self is Side.WHITE else 1.0 - score


class Winner(_PlainTextEnum):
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


SideLike: TypeAlias = Side | Literal["white", "black"]
_SIDE = Choice(tuple(side.value for side in Side))


TEXT_READERS: dict[type, Callable[..., Any]] = {}
"""What calling `Game` or `Position` itself does. The public API, which knows the games, sets it."""


class _ReadsText(type):
    """Makes `Game(text)` and `Position(text)` return a subclass, as `pathlib.Path` does."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return TEXT_READERS.get(cls, super().__call__)(*args, **kwargs)


class Game(metaclass=_ReadsText):
    """A game with all its rules settled. Immutable, hashable and equal by value."""

    renderer: ClassVar[Renderer]
    """Set by the game's package."""

    def __init__(self, spec: str = "catchup") -> None:
        """The game that a spec like `catchup:size=6` names."""

    @property
    def name(self) -> str:
        """`catchup` or `complexity`."""
        raise NotImplementedError

    @property
    def spec(self) -> str:
        """A spec that reads back to the same rules."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        """The game and its rules, for a person."""
        raise NotImplementedError

    def start(self) -> Position:
        """The position before the first turn."""
        raise NotImplementedError

    def read_position(self, text: str) -> Position:
        """The position that `text` writes in this game's notation."""
        raise NotImplementedError

    def neighbours(self, cell: str) -> list[str]:
        """The cells that touch `cell`, in a game of stones."""
        raise BadInput(f"{self.name} is not played with stones")

    def __str__(self) -> str:
        return self.spec

    def __repr__(self) -> str:
        return f"Game({self.spec!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.spec == other.spec

    def __hash__(self) -> int:
        return hash(self.spec)


class Position(metaclass=_ReadsText):
    """An immutable, valid position that knows the turns before it.

    Positions are equal when their game and their notation are, whatever turns led to them.
    """

    __slots__ = ()

    def __init__(self, notation: str = "start", game: Game | str | None = None) -> None:
        """From its notation, a move list or `start`. `game` is optional if the text shows it."""

    @property
    def game(self) -> Game:
        raise NotImplementedError

    @property
    def key(self) -> Hashable:
        """What the notation says, in a form that is quick to compare."""
        raise NotImplementedError

    @property
    def origin(self) -> str | None:
        """The notation of the position that `history` starts from, or None for the game's start."""
        raise NotImplementedError

    @property
    def history(self) -> tuple[str, ...]:
        """The turns played since `origin`, as `write_turn` gives them."""
        raise NotImplementedError

    @property
    def movers(self) -> tuple[Side, ...]:
        """Who must move: one side, both (White first), or nobody once the game is over."""
        raise NotImplementedError

    @property
    def winner(self) -> Winner | None:
        """The result, or None while the game goes on."""
        raise NotImplementedError

    @property
    def ending(self) -> str | None:
        """Which rule ended the game, for a game that has several; draws are counted by it."""
        return None

    @property
    def expected_moves(self) -> float:
        """About how many more moves a side must think about, for sharing out a clock."""
        raise NotImplementedError

    def counts(self) -> dict[str, int | str]:
        """The game's own figures for this position. The keys depend on the game's name alone."""
        raise NotImplementedError

    def cells(self) -> dict[str, Side | None]:
        """Every cell with the side whose stone is on it, in a game of stones."""
        raise BadInput(f"{self.game.name} is not played with stones")

    def stone_groups(self, side: SideLike) -> list[list[str]]:
        """The cells of each of a side's groups, the largest first, in a game of stones."""
        raise BadInput(f"{self.game.name} is not played with stones")

    def iter_moves(self, side: Side) -> Iterator[Move]:
        """Each distinct move of a side that must move."""
        raise NotImplementedError

    def draw_move(self, side: Side, random: Random) -> Move:
        """One of `iter_moves`, each as likely as any other."""
        raise NotImplementedError

    def read_move(self, side: Side, text: str) -> Move:
        """The move that `text` names. Bad input, with the cause, unless it is legal here."""
        raise NotImplementedError

    def read_turn(self, text: str) -> dict[Side, Move]:
        """The move of each mover in one entry of a move list. Bad input if the game is over."""
        raise NotImplementedError

    def after(self, moves: Mapping[Side, Move]) -> Position:
        """The position once every mover has made their move, which is not checked."""
        raise NotImplementedError

    def legal_moves(self, side: SideLike | None = None) -> list[Move]:
        """Each distinct move of `side`, by default the one mover. Empty if it is not to move."""
        if not self.movers or (mover := self._side(side)) not in self.movers:
            return []
        return list(self.iter_moves(mover))

    def random_move(self, side: SideLike | None = None, random: Random | None = None) -> Move:
        """One of `legal_moves`, each as likely as any other, without listing them."""
        return self.draw_move(self.mover(side), random or Random())

    def play(self, moves: str | Mapping[Any, str]) -> Position:
        """The position after a move list, or after one turn given as `{side: move}`."""
        from .movelist import play_moves

        if not isinstance(moves, Mapping):
            return play_moves(self, text("moves", moves))
        with located(f"turn {len(self.history) + 1}"):
            given = {self.mover(side): text("a move", move) for side, move in moves.items()}
            if not given or len(given) < len(self.movers):
                raise BadInput("give a move for each side that is to move")
            return self.after({side: self.read_move(side, move) for side, move in given.items()})

    def read_candidate(self, text: str) -> dict[Side, Move]:
        """A whole turn, or one side's move alone, like `white=2U@1`."""
        name, equals, move = text.partition("=")
        if not equals:
            return self.read_turn(text)
        side = self.mover(Side(_SIDE.read(name)))
        return {side: self.read_move(side, move.strip())}

    def mover(self, side: SideLike | None = None) -> Side:
        """The side that a caller means, which must be one that is to move."""
        if not (movers := self.movers):
            raise BadInput("the game is over")
        if (side := self._side(side)) not in movers:
            raise BadInput(f"it is not {side.label}'s turn")
        return side

    def _side(self, side: SideLike | None) -> Side:
        if isinstance(side, Side):
            return side
        if side is not None:
            with located("side"):
                return Side(_SIDE.read(text("it", side)))
        if len(self.movers) > 1:
            raise BadInput("both sides are to move, so name one: 'white' or 'black'")
        return self.movers[0]

    def __str__(self) -> str:
        """Its notation."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"Position({str(self)!r}, {self.game.spec!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.key == other.key and self.game == other.game

    def __hash__(self) -> int:
        return hash(self.key)


def write_turn(moves: Mapping[Side, str]) -> str:
    """One entry of a move list: a move, or White's and Black's joined by a slash."""
    if len(moves) == 1:
        return next(iter(moves.values()))
    return f"{moves[Side.WHITE]}/{moves[Side.BLACK]}"
