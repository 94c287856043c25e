"""Catchup behind the game interface. Groups and the bonus are worked out in C."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from random import Random
from typing import TYPE_CHECKING

from solver.core.errors import BadInput
from solver.core.game import Game, Move, Position, Side, SideLike, Winner
from solver.core.options import Choice, Integer, Option

from .cells import SIZES, Cells, cells_of_size
from .native import native_module
from .native.constants import RULES_CLASSIC, RULES_LEAD, RULES_STANDARD
from .notation import Layout, read_layout, write_layout

if TYPE_CHECKING:
    from .native._native import Board, State

_RULES_IN_C = {RULES_STANDARD: "standard", RULES_CLASSIC: "classic", RULES_LEAD: "lead"}
RULE_NAMES = tuple(name for _, name in sorted(_RULES_IN_C.items()))
SIZE = Option("size", Integer(SIZES[0], SIZES[-1]), 5, "Cells along a side of the board")
RULES = Option(
    "rules",
    Choice(RULE_NAMES),
    "standard",
    "When a turn gives the opponent three stones. "
    "standard: when the mover's largest group grows, and is then at least as large as "
    "the opponent's "
    "(the designer's final rules, as on Abstract Play). "
    "classic: when it grows, and is then larger (the rules of 2011). "
    "lead: as standard, and also whenever the mover is ahead "
    "(a Persian article on the game, read literally).",
)

_STONES_PER_ROUND = 4.6
_CELLS_THAT_PLAY_THEMSELVES = 12  # From here on, a proof takes no time.


@dataclass(frozen=True, repr=False)
class Catchup(Game):
    size: int = SIZE.default
    rules: str = RULES.default

    @property
    def name(self) -> str:
        return "catchup"

    @property
    def spec(self) -> str:
        return f"catchup:size={self.size},rules={self.rules}"

    @property
    def title(self) -> str:
        return f"Catchup, size {self.size}, {self.rules} rules"

    @cached_property
    def cells(self) -> Cells:
        return cells_of_size(self.size)

    @cached_property
    def board(self) -> Board:
        board: Board = native_module(self.size).Board(self.size, RULE_NAMES.index(self.rules))
        return board

    def start(self) -> CatchupPosition:
        return CatchupPosition(self, Layout(0, 0, Side.WHITE, 1), None, ())

    def read_position(self, text: str) -> CatchupPosition:
        layout = read_layout(text, self.cells)
        if layout == self.start().layout:
            return self.start()
        return CatchupPosition(self, layout, write_layout(layout, self.cells), ())

    def neighbours(self, cell: str) -> list[str]:
        name = self.cells.write(self.cells.read_cell(str(cell).strip().lower()))
        return self.cells.names(sum(self.cells.bit[each] for each in self.cells.neighbours[name]))

    def __reduce__(self) -> tuple[type[Catchup], tuple[int, str]]:
        return Catchup, (self.size, self.rules)  # The cached C board does not travel.


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class CatchupPosition(Position):
    _game: Catchup
    layout: Layout
    _origin: str | None
    _history: tuple[str, ...]

    def __str__(self) -> str:
        return write_layout(self.layout, self._game.cells)

    @property
    def game(self) -> Catchup:
        return self._game

    @property
    def key(self) -> Layout:
        return self.layout

    @property
    def origin(self) -> str | None:
        return self._origin

    @property
    def history(self) -> tuple[str, ...]:
        return self._history

    @property
    def movers(self) -> tuple[Side, ...]:
        return (self.layout.side,) if self.layout.stones else ()

    @property
    def winner(self) -> Winner | None:
        if self.layout.stones:
            return None
        return Winner.WHITE if self.groups(Side.WHITE) > self.groups(Side.BLACK) else Winner.BLACK

    @property
    def empty(self) -> int:
        """The empty cells, as a bitboard."""
        return self._game.cells.full ^ self.layout.white ^ self.layout.black

    @property
    def state(self) -> State:
        """The mover's bitboard, the opponent's, and the stones to place, for the searches."""
        white, black, side, stones = self.layout
        return (white, black, stones) if side is Side.WHITE else (black, white, stones)

    @property
    def expected_moves(self) -> float:
        return 1 + max(self.empty.bit_count() - _CELLS_THAT_PLAY_THEMSELVES, 0) / _STONES_PER_ROUND

    def stones_of(self, side: Side) -> int:
        return self.layout.white if side is Side.WHITE else self.layout.black

    def groups(self, side: Side) -> list[int]:
        """The sizes of a side's groups, largest first."""
        return self._game.board.group_sizes(self.stones_of(side))

    def cells(self) -> dict[str, Side | None]:
        return {
            name: next((side for side in Side if bit & self.stones_of(side)), None)
            for name, bit in self._game.cells.bit.items()
        }

    def stone_groups(self, side: SideLike) -> list[list[str]]:
        groups = self._game.board.groups(self.stones_of(self._side(side)))
        return sorted(map(self._game.cells.names, groups), key=len, reverse=True)

    def gives_three(self, move: Move) -> bool:
        """Whether the move lets the opponent place three stones in reply."""
        return self._game.board.stones_after(self.state, self._game.cells.of_move(move)) == 3

    def counts(self) -> dict[str, int | str]:
        counts: dict[str, int | str] = {}
        for side in Side:
            groups = self.groups(side)
            counts[f"{side.value}_largest"] = groups[0] if groups else 0
            counts[f"{side.value}_groups"] = " ".join(map(str, groups))
            counts[f"{side.value}_stones"] = sum(groups)
        return counts | {"stones_to_place": self.layout.stones}

    def iter_moves(self, side: Side) -> Iterator[Move]:
        names = self._empty_names()
        for stones in range(1, self.layout.stones + 1):
            for chosen in combinations(names, stones):
                yield Move(",".join(chosen))

    def draw_move(self, side: Side, random: Random) -> Move:
        cells, empty, stones = self._game.cells, self.empty, self.layout.stones
        room = empty.bit_count()
        draw = random.randrange(sum([comb(room, count + 1) for count in range(stones)]))
        while (draw := draw - comb(room, stones)) >= 0:
            stones -= 1
        placed, index_bits = 0, len(cells.bit).bit_length()
        while placed.bit_count() < stones:  # Drawing until a cell is empty beats listing them.
            placed |= empty & 1 << random.getrandbits(index_bits)
        return cells.write(placed)

    def _empty_names(self) -> list[str]:
        empty = self.empty
        return [name for name, bit in self._game.cells.bit.items() if bit & empty]

    def read_move(self, side: Side, text: str) -> Move:
        if self.movers != (side,):
            raise BadInput(f"it is not {side.label}'s turn" if self.movers else "the game is over")
        names = [name.strip() for name in text.lower().split(",")]
        stones, empty = 0, self.empty
        for name in names:
            bit = self._game.cells.read_cell(name)
            if bit & stones or not bit & empty:
                raise BadInput(f"{name} is {'named twice' if bit & stones else 'occupied'}")
            stones |= bit
        if len(names) > self.layout.stones:
            allowed = self.layout.stones
            raise BadInput(
                f"{','.join(names)} is too many stones; "
                f"{side.label} may place {f'at most {allowed}' if allowed > 1 else 'only 1'}"
            )
        return self._game.cells.write(stones)

    def read_turn(self, text: str) -> dict[Side, Move]:
        return {self.layout.side: self.read_move(self.layout.side, text)}

    def after(self, moves: Mapping[Side, Move]) -> CatchupPosition:
        white, black, side, _ = self.layout
        move = moves[side]
        placed = self._game.cells.of_move(move)
        stones = self._game.board.stones_after(self.state, placed)
        if side is Side.WHITE:
            layout = Layout(white | placed, black, Side.BLACK, stones)
        else:
            layout = Layout(white, black | placed, Side.WHITE, stones)
        return CatchupPosition(self._game, layout, self._origin, (*self._history, move))
