"""An opening book's CSV file, which has a row for each turn."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from solver.core.errors import BadInput, located, quoted
from solver.core.game import Game
from solver.core.movelist import play_moves
from solver.core.specs import split_spec
from solver.io.csv_tables import read_csv
from solver.io.reading import read_text

from ..model_files import read_shipped_file
from .book import Book, Page, Turn, Value
from .model import MAX_CHANCE, MIN_CHANCE
from .rules import RULES, SIZE, Catchup, CatchupPosition
from .states import State, after, canonical

FORMAT = 1
SHIPPED = Path(__file__).with_name("book.csv")
START = "start"
_COLUMNS = ("format", "game", "position", "turn", "searched_score", "searched_margin", "nodes")
_MAX_BYTES = 256 << 20


def rows_of(book: Book) -> Iterator[dict[str, object]]:
    """Scores and margins are White's, and a position is the moves to it."""
    write = book.game.cells.write
    for key, (position, _) in sorted(book.pages.items(), key=lambda at: at[1].position.history):
        side = position.layout.side
        for turn in book.turns(position.state):
            value, searched = turn.value.white(side), turn.searched.white(side)
            yield {
                "format": FORMAT,
                "game": book.game.spec,
                "position": " ".join(position.history) or START,
                "turn": write(turn.stones),
                "score": value.chance,
                "margin": value.margin,
                "searched_score": searched.chance,
                "searched_margin": searched.margin,
                "nodes": turn.nodes,
                "popularity": round(turn.popularity, 2),
                "then": " ".join(map(write, turn.then)),
                "key": _key_text(key),
            }


def _key_text(key: State) -> str:
    return "x{:x}x{:x}x{}".format(*key)


def read_book(path: str | Path, to_rewrite: bool = False) -> Book:
    """`to_rewrite` refuses a file with a column that writing it again would lose."""
    with located(f"book {path}"):
        lines = read_text(str(Path(path).expanduser()), _MAX_BYTES).splitlines()
        book = _read_lines(lines, "searched_")
        book.back_up()
        if to_rewrite:
            _refuse_added_columns(lines, book)
    return book


def _refuse_added_columns(lines: Iterable[str], book: Book) -> None:
    _, first = next(read_csv(lines, _COLUMNS))
    if added := first.keys() - {"", *next(rows_of(book))}:
        raise BadInput(f"it would lose its column {quoted(min(added))}; move that to a copy")


def _read_lines(lines: Iterable[str], value_prefix: str) -> Book:
    """Turns get their values from the columns whose names have that prefix."""
    game: Catchup | None = None
    spec, turns = "", dict[State, dict[int, Turn]]()
    positions: dict[State, CatchupPosition] = {}
    for number, row in read_csv(lines, _COLUMNS):
        with located(f"line {number}"):
            form, given, moves, move = ((row[name] or "").lower() for name in _COLUMNS[:4])
            if form != str(FORMAT):
                raise BadInput(f"its format is {quoted(form)}, and this release reads {FORMAT}")
            game, spec = game or _read_game(given), spec or given
            if given != spec:
                raise BadInput("a book holds one game, and this row has another")
            position = _position_after(game, moves)
            first = positions.setdefault(key := canonical(game, position.state), position)
            if first.layout != position.layout:
                raise BadInput(f"the book has this position as {' '.join(first.history)}")
            turn = _read_turn(position, move, row, value_prefix)
            if turns.setdefault(key, {}).setdefault(turn.stones, turn) != turn:
                raise BadInput(f"an earlier row gives {move} other figures")
    if not game:
        raise BadInput("it has no rows")
    return Book(game, (Page(positions[at], tuple(each.values())) for at, each in turns.items()))


@lru_cache(maxsize=1)  # A position's rows follow each other.
def _position_after(game: Catchup, moves: str) -> CatchupPosition:
    position = play_moves(game.start(), "" if moves == START else moves)
    assert isinstance(position, CatchupPosition)
    return position


def _read_game(spec: str) -> Catchup:
    name, values = split_spec(spec)
    if name != "catchup" or values.keys() != {SIZE.name, RULES.name}:
        raise BadInput(f"{quoted(spec)} is not a game like {Catchup().spec}")
    return Catchup(SIZE.type.read(values[SIZE.name]), RULES.type.read(values[RULES.name]))


def _read_turn(
    position: CatchupPosition, move: str, row: dict[str, str | None], value_prefix: str
) -> Turn:
    def number(name: str, low: float, high: float) -> float:
        text = row.get(name) or ("0" if name == "popularity" else "")
        try:
            # A comma is a decimal one. In a count, it or a point could also separate thousands.
            value = int(text) if name == "nodes" else float(text.replace(",", "."))
        except ValueError:
            raise BadInput(f"the {name} {quoted(text)} is not a plain number") from None
        if not low <= value <= high:
            raise BadInput(f"the {name} must be from {low:g} to {high:g}")
        return value

    def value(prefix: str) -> Value:
        chance, most = number(f"{prefix}score", MIN_CHANCE, MAX_CHANCE), len(cells.bit)
        return Value(chance, number(f"{prefix}margin", -most, most)).white(side)

    side, cells = position.layout.side, position.game.cells
    stones = cells.of_move(position.read_move(side, move))
    later = after(position.game, position.state, stones)
    return Turn(
        stones,
        value(value_prefix),
        value("searched_"),
        int(number("nodes", 0, 1e15)),
        number("popularity", 0, 1),
        tuple(_read_line(position.game, later, row.get("then") or "")),
    )


def _read_line(game: Catchup, state: State, text: str) -> Iterator[int]:
    """Several times as fast as playing the moves."""
    for move in text.lower().split():
        bits = list(map(game.cells.read_cell, move.split(",")))
        stones = sum(set(bits))
        if stones & (state[0] | state[1]) or not len(bits) == stones.bit_count() <= state[2]:
            raise BadInput(f"{quoted(move)} cannot be played there")
        yield stones
        state = after(game, state, stones)


def shipped_book(game: Game) -> Book | None:
    """The package's book, which is for size 5 under the standard rules. None for other games."""
    return _read_shipped() if game == Catchup() else None


class _ShippedBook(Book):
    """It reads a page when that is wanted, or every start of `auto` would wait for them all."""

    def __init__(self) -> None:
        super().__init__(Catchup())
        self._header, *rows = read_shipped_file(bytes.decode, SHIPPED).splitlines()
        by_key = groupby(rows, lambda row: row.rpartition(",")[2])
        self._rows = {key: list(group) for key, group in by_key}

    def page(self, key: State) -> Page | None:
        if key not in self.pages and (rows := self._rows.get(_key_text(key))):
            self.pages |= _read_lines([self._header, *rows], "").pages
        return self.pages.get(key)


_read_shipped = cache(_ShippedBook)
