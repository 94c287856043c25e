"""An opening book: deeply searched positions, with their values backed up, and its CSV file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from solver.core.engine import Analysis, Candidate
from solver.core.errors import BadInput, Failure, located, quoted
from solver.core.game import Game, Position, Side
from solver.core.movelist import play_moves
from solver.core.specs import split_spec
from solver.io.csv_tables import read_csv
from solver.io.reading import read_text

from .rules import RULES, SIZE, Catchup, CatchupPosition
from .states import Mirrors, State, after, canonical

FORMAT = 1
SHIPPED = Path(__file__).with_name("book.csv")
START = "start"
_COLUMNS = ("format", "game", "position", "turn", "searched_score", "searched_margin", "nodes")
_MAX_BYTES = 256 << 20


class Turn(NamedTuple):
    """A turn in the book, with its search's figures from the mover's side."""

    stones: int
    chance: float
    margin: float
    nodes: int
    popularity: float = 0
    """How likely a person is guessed to play it."""
    then: tuple[int, ...] = ()
    """The turns that its search expected next."""

    def mapped(self, image: Callable[[int], int]) -> Turn:
        """The turn with `image`, a rotation or a flip, applied to its stones and its line."""
        return self._replace(stones=image(self.stones), then=tuple(map(image, self.then)))


class Page(NamedTuple):
    """A position, with what its own search found."""

    position: CatchupPosition
    turns: tuple[Turn, ...]


class Book:
    """The searched positions, a page each. Mirror images and transpositions share a page."""

    def __init__(self, game: Catchup, pages: Iterable[Page] = ()) -> None:
        self.game = game
        self.pages = {canonical(game, page.position.state): page for page in pages}
        self._backed_up: dict[State, list[Turn]] = {}

    def add(self, page: Page) -> None:
        self.pages[canonical(self.game, page.position.state)] = page
        self._backed_up.clear()

    def turns(self, state: State) -> list[Turn]:
        """The book's turns, best first, oriented like `state`. There are none outside the book.
        A turn that leads to a page has the value of that page's best turn."""
        board = self.game.board
        key, to_state = board.canonical(state)
        if key not in self.pages:
            return []
        if key not in self._backed_up:
            self._backed_up[key] = self._backed_up_turns(key)
        return [turn.mapped(partial(board.mirrored, to_state)) for turn in self._backed_up[key]]

    def _backed_up_turns(self, key: State) -> list[Turn]:
        board, (position, searched) = self.game.board, self.pages[key]
        from_key = board.canonical(position.state)[1]
        to_key = {board.mirrored(from_key, bit): bit for bit in self.game.cells.bit.values()}
        turns = []
        for turn in searched:
            turn = turn.mapped(lambda stones: sum(to for at, to in to_key.items() if at & stones))
            if replies := self.turns(after(self.game, key, turn.stones)):
                turn = turn._replace(chance=1 - replies[0].chance, margin=-replies[0].margin)
            turns.append(turn)
        return sorted(turns, key=lambda turn: (turn.chance, turn.margin), reverse=True)

    def nodes_behind(self, state: State) -> int:
        """The nodes of all the searches from this position on."""
        due = [canonical(self.game, state)]
        seen, nodes = set(due), 0
        for each in due:
            for turn in self.turns(each):
                nodes += turn.nodes
                if (key := canonical(self.game, after(self.game, each, turn.stones))) not in seen:
                    seen.add(key)
                    due.append(key)
        return nodes

    def analysis(self, position: Position) -> Analysis | None:
        """The book's turns as candidates, or None outside the book."""
        if not isinstance(position, CatchupPosition) or position.game != self.game:
            return None
        if not (turns := self.turns(position.state)):
            return None
        side, write = position.layout.side, self.game.cells.write
        mirrors, candidates, heat = Mirrors(self.game, position.state), [], Counter[str]()
        for turn in turns:
            # Of a turn's mirror images, the first in the alphabet is named, as people would.
            symmetries = mirrors.images(turn.stones)
            first, *images = sorted(symmetries, key=write)
            named = turn.mapped(partial(mirrors.mirrored, symmetries[first]))
            heat.update(dict.fromkeys(write(first).split(","), turn.nodes))
            candidates.append(
                Candidate(
                    write(first),
                    round(side.share(turn.chance), 6),
                    visits=turn.nodes,
                    line=tuple(map(write, self._expected_line(position.state, named))),
                    margin=_white_margin(side, turn.margin),
                    same_as=tuple(map(write, images)),
                )
            )
        best, nodes = candidates[0], sum(turn.nodes for turn in turns)
        return Analysis(
            position,
            best.move,
            best.score,
            nodes=0,
            candidates={side: tuple(candidates)},
            heat={cell: own / nodes for cell, own in heat.items() if own},
            margin=best.margin,
            book=True,
        )

    def _expected_line(self, state: State, turn: Turn) -> Iterator[int]:
        yield turn.stones
        while turns := self.turns(state := after(self.game, state, turn.stones)):
            turn = turns[0]
            yield turn.stones
        yield from turn.then

    def rows(self) -> Iterator[dict[str, object]]:
        """The file's rows. Scores and margins are White's, and a position is the moves to it."""
        for position, searched in sorted(self.pages.values(), key=lambda page: page[0].history):
            side, own = position.layout.side, {turn.stones: turn for turn in searched}
            for turn in self.turns(position.state):
                first = own[turn.stones]
                yield {
                    "format": FORMAT,
                    "game": self.game.spec,
                    "position": " ".join(position.history) or START,
                    "turn": self.game.cells.write(first.stones),
                    "score": round(side.share(turn.chance), 4),
                    "margin": round(_white_margin(side, turn.margin), 2),
                    "searched_score": round(side.share(first.chance), 4),
                    "searched_margin": round(_white_margin(side, first.margin), 2),
                    "nodes": turn.nodes,
                    "popularity": round(turn.popularity, 2),
                    "then": " ".join(map(self.game.cells.write, first.then)),
                }


def _white_margin(side: Side, margin: float) -> float:
    return side.sign * margin + 0.0


def read_book(path: str | Path) -> Book:
    with located(f"book {path}"):
        lines = read_text(str(Path(path).expanduser()), _MAX_BYTES).splitlines()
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
                turn = _read_turn(position, move, row)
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


def _read_turn(position: CatchupPosition, move: str, row: dict[str, str | None]) -> Turn:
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

    side, cells = position.layout.side, position.game.cells
    stones = cells.of_move(position.read_move(side, move))
    later = after(position.game, position.state, stones)
    return Turn(
        stones,
        side.share(number("searched_score", 0.001, 0.999)),
        _white_margin(side, number("searched_margin", -len(cells.bit), len(cells.bit))),
        int(number("nodes", 0, 1e15)),
        number("popularity", 0, 1),
        tuple(_read_line(position.game, later, row.get("then") or "")),
    )


def _read_line(game: Catchup, state: State, text: str) -> Iterator[int]:
    """Several times as fast as playing the moves, which every start of `auto` would wait for."""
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


@cache
def _read_shipped() -> Book:
    try:
        return read_book(SHIPPED)
    except BadInput as error:
        raise Failure(f"{error}; install solver again") from None
