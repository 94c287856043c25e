"""Complexity behind the game interface."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from solver.core.errors import BadInput, located, quoted
from solver.core.game import Game, Move, Position, Side, Winner, write_turn
from solver.core.options import Choice, Integer, Option

from . import notation
from .board import CELLS, TANK_NAMES, StartType, Tank, Tanks, WallsType, read_tanks, read_walls
from .native import native_module
from .notation import Lists, Slot
from .replay import trace

if TYPE_CHECKING:
    from .native._native import Rules

_MAX_TURNS = 100


class _WindowType:
    def read(self, text: str) -> int | str:
        if text.strip().lower() == "all":
            return "all"
        try:
            return Integer(1, _MAX_TURNS).read(text)
        except BadInput:
            raise BadInput(f"{quoted(text)} is not all, or 1 to {_MAX_TURNS}") from None

    def __str__(self) -> str:
        return f"all|1 to {_MAX_TURNS}"


START = Option(
    "start",
    StartType(),
    "a1U+d1U+d4D+a4D",
    "The cell and the cannon's direction of each tank: White 1, White 2, Black 1, Black 2",
)
WALLS = Option("walls", WallsType(), "none", "Cells that no tank may enter, like b2+c3")
PIVOT = Option(
    "pivot", Choice(("no", "yes")), "no", "Whether a blocked tank still turns its cannon"
)
FOLLOW = Option(
    "follow", Choice(("yes", "no")), "yes", "Whether a tank may enter a cell as an enemy leaves it"
)
TURNS = Option(
    "turns", Integer(1, _MAX_TURNS), 50, "A game still open after this many turns is drawn"
)
MUTUAL = Option(
    "mutual",
    Choice(("draw", "continue")),
    "draw",
    "Whether the game is drawn or goes on when both sides lose all their tanks",
)
HEADON = Option(
    "headon",
    Choice(("both", "neither")),
    "both",
    "Which are destroyed when two enemy tanks face each other",
)
WINDOW = Option(
    "window",
    _WindowType(),
    "all",
    "Where a new order may go in its list: anywhere, or only in the last N places",
)
OPTIONS: tuple[Option[Any], ...] = (START, WALLS, PIVOT, FOLLOW, TURNS, MUTUAL, HEADON, WINDOW)

_USUAL_TURNS_LEFT = 12  # A game can end in any turn, so this hardly falls as it goes on.


@dataclass(frozen=True, repr=False)
class Complexity(Game):
    """The game under one set of rules. The fields hold the values of `OPTIONS`, in that order."""

    tanks: str = START.default
    walls: str = WALLS.default
    pivot: str = PIVOT.default
    follow: str = FOLLOW.default
    turns: int = TURNS.default
    mutual: str = MUTUAL.default
    headon: str = HEADON.default
    window: int | str = WINDOW.default

    def __post_init__(self) -> None:
        for name, tank in zip(TANK_NAMES, self.start_tanks, strict=True):
            if tank.cell in self.wall_cells:
                raise BadInput(f"{name} starts on {tank.cell}, which is a wall")

    @property
    def name(self) -> str:
        return "complexity"

    @property
    def spec(self) -> str:
        return f"{self.name}:{','.join(self._changed_options())}".rstrip(":")

    @property
    def title(self) -> str:
        return f"Complexity, 4x4, {', '.join(self._changed_options()) or 'default rules'}"

    def _changed_options(self) -> list[str]:
        return [
            f"{option.name}={value}"
            for option, value in zip(OPTIONS, vars(self).values(), strict=True)
            if value != option.default
        ]

    @property
    def start_tanks(self) -> tuple[Tank, ...]:
        return read_tanks(self.tanks)

    @property
    def wall_cells(self) -> tuple[str, ...]:
        return read_walls(self.walls)

    @property
    def open_places(self) -> int:
        """The window as a number. For `all`, it is more than any list has."""
        return _MAX_TURNS + 1 if isinstance(self.window, str) else self.window

    @property
    def native(self) -> Rules:
        return _native_rules(self, native_module())

    def start(self) -> ComplexityPosition:
        return ComplexityPosition(self, (b"", b""))

    def read_position(self, text: str) -> ComplexityPosition:
        lists = notation.read_lists(text)
        if (length := len(lists[0])) > self.turns:
            raise BadInput(f"the lists have {length} orders, past the turn limit of {self.turns}")
        return ComplexityPosition(self, lists, notation.write_lists(lists) if length else None)


@cache
def _native_rules(game: Complexity, module: Any) -> Rules:
    rules: Rules = module.Rules(
        bytes(tank.code for tank in game.start_tanks),
        sum(1 << CELLS.index(cell) for cell in game.wall_cells),
        game.turns,
        game.open_places,
        pivot=game.pivot == "yes",
        follow=game.follow == "yes",
        head_on_harms=game.headon == "both",
        mutual_draws=game.mutual == "draw",
    )
    return rules


@dataclass(frozen=True, eq=False, repr=False)
class ComplexityPosition(Position):
    _game: Complexity
    lists: Lists
    _origin: str | None = None
    _history: tuple[str, ...] = ()

    def __str__(self) -> str:
        return notation.write_lists(self.lists)

    @property
    def game(self) -> Complexity:
        return self._game

    @property
    def key(self) -> Lists:
        return self.lists

    @property
    def origin(self) -> str | None:
        return self._origin

    @property
    def history(self) -> tuple[str, ...]:
        return self._history

    @property
    def turn(self) -> int:
        """The length of each list."""
        return len(self.lists[0])

    @property
    def turns_left(self) -> int:
        return self.game.turns - self.turn

    @property
    def closed(self) -> int:
        """How many places at the start of a list are outside the window."""
        return max(self.turn + 1 - self.game.open_places, 0)

    def slots(self, side: Side) -> list[Slot]:
        """The side's distinct moves."""
        return list(notation.distinct_slots(self.orders(side), self.closed))

    def orders(self, side: Side) -> bytes:
        return self.lists[side is Side.BLACK]

    @cached_property
    def tanks_left(self) -> tuple[int, int]:
        """How many tanks White and Black have at the end of the replay."""
        return self.game.native.tanks_left(self.lists)

    def replay(self) -> list[Tanks]:
        """The tanks after each step that is played."""
        return [step.tanks for step in trace(self.game.native, self.lists)]

    @property
    def ending(self) -> str | None:
        white, black = self.tanks_left
        if bool(white) != bool(black):
            return "one side out"
        if not white and self.game.mutual == "draw":
            return "both sides out"
        return None if self.turns_left else "turn limit"

    @property
    def winner(self) -> Winner | None:
        white, black = self.tanks_left
        if bool(white) != bool(black):
            return Winner.WHITE if white else Winner.BLACK
        return Winner.DRAW if self.ending else None

    @property
    def movers(self) -> tuple[Side, ...]:
        return () if self.ending else (Side.WHITE, Side.BLACK)

    @property
    def expected_moves(self) -> float:
        return min(self.turns_left, _USUAL_TURNS_LEFT)

    def counts(self) -> dict[str, int | str]:
        return dict(zip(("white_tanks", "black_tanks"), self.tanks_left, strict=True))

    def iter_moves(self, side: Side) -> Iterator[Move]:
        return map(notation.write_slot, self.slots(side))

    def draw_move(self, side: Side, random: Random) -> Move:
        return notation.write_slot(random.choice(self.slots(side)))

    def slot(self, side: Side, text: str) -> Slot:
        """The number of the side's move that `text` names. Bad input unless it is legal."""
        with located(f"{side.label}'s move"):
            return notation.read_slot(text, self.orders(side), self.closed)

    def read_move(self, side: Side, text: str) -> Move:
        self._require_not_over(text)
        return notation.write_slot(self.slot(side, text))

    def read_turn(self, text: str) -> dict[Side, Move]:
        self._require_not_over(text)
        if text.count("/") != 1:
            raise BadInput(
                f"{quoted(text)} is not a joint move; "
                "write White's move, a slash and Black's, like 1U@1/2D@1"
            )
        parts = zip(Side, text.split("/"), strict=True)
        return {side: self.read_move(side, part) for side, part in parts}

    def _require_not_over(self, text: str) -> None:
        if self.ending:
            raise BadInput(f"{quoted(text)} comes after the end of the game ({self.ending})")

    def after(self, moves: Mapping[Side, Move]) -> ComplexityPosition:
        turn = write_turn(moves)
        self._require_not_over(turn)
        white, black = (
            notation.inserted(self.orders(side), self.slot(side, moves[side])) for side in Side
        )
        return ComplexityPosition(self.game, (white, black), self.origin, (*self.history, turn))

    def after_slots(self, slots: Sequence[Slot]) -> ComplexityPosition:
        """`after`, for White's slot and Black's. It keeps no history."""
        white, black = map(notation.inserted, self.lists, slots)
        return ComplexityPosition(self.game, (white, black), notation.write_lists((white, black)))


def complexity_game(game: Game) -> Complexity:
    assert isinstance(game, Complexity)
    return game


def complexity_position(position: Position) -> ComplexityPosition:
    assert isinstance(position, ComplexityPosition)
    return position
