"""An opening book: deeply searched positions, with their values backed up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from solver.core.engine import Analysis, Candidate
from solver.core.game import Move, Position, Side

from .rules import Catchup, CatchupPosition
from .states import Mirrors, State, after, canonical

BEST_TURNS = 5
"""How many of a position's turns its search compares."""


class Value(NamedTuple):
    """For the mover."""

    chance: float
    margin: float

    def white(self, mover: Side) -> Value:
        """The same for White. It also turns White's value back into the mover's."""
        return Value(round(mover.share(self.chance), 6), mover.sign * self.margin + 0.0)


class Turn(NamedTuple):
    stones: int
    value: Value
    """That of the best reply if the book has one, or else the searched one."""
    searched: Value
    nodes: int
    popularity: float = 0
    """How likely a person is guessed to play it."""
    then: tuple[int, ...] = ()
    """The turns that its search expected next."""

    def mapped(self, image: Callable[[int], int]) -> Turn:
        """The turn with `image`, a rotation or a flip, applied to its stones and its line."""
        return self._replace(stones=image(self.stones), then=tuple(map(image, self.then)))


class Page(NamedTuple):
    position: CatchupPosition
    turns: tuple[Turn, ...]

    @property
    def engine_turns(self) -> list[Turn]:
        """Those that only the engine proposed. A person's turn may rank far below them."""
        return [turn for turn in self.turns if not turn.popularity]


class Book:
    """The searched positions, a page each. Mirror images and transpositions share a page."""

    def __init__(self, game: Catchup, pages: Iterable[Page] = ()) -> None:
        self.game = game
        self.pages = {canonical(game, page.position.state): page for page in pages}

    def page(self, key: State) -> Page | None:
        return self.pages.get(key)

    def add(self, page: Page) -> None:
        """The page's values reach the rest of the book with the next `back_up`."""
        self.pages[canonical(self.game, page.position.state)] = page

    def back_up(self) -> None:
        """Works out every turn's value, from the fullest board to the emptiest."""
        best: dict[State, Value] = {}
        for key in sorted(self.pages, key=lambda key: -(key[0] | key[1]).bit_count()):
            position, turns = self.pages[key]
            valued = []
            for turn in turns:
                reply = best.get(
                    canonical(self.game, after(self.game, position.state, turn.stones))
                )
                value = Value(round(1 - reply.chance, 6), -reply.margin) if reply else turn.searched
                valued.append(turn if value == turn.value else turn._replace(value=value))
            self.pages[key] = Page(position, tuple(valued))
            best[key] = max(turn.value for turn in valued)

    def turns(self, state: State) -> list[Turn]:
        """The book's turns, best first, oriented like `state`. There are none outside the book."""
        board = self.game.board
        key, to_state = board.canonical(state)
        if not (page := self.page(key)):
            return []
        position, turns = page
        if position.state != state:
            to_page, bits = board.canonical(position.state)[1], self.game.cells.bit.values()
            image = {board.mirrored(to_page, bit): board.mirrored(to_state, bit) for bit in bits}
            turns = tuple(
                turn.mapped(lambda stones: sum(to for at, to in image.items() if at & stones))
                for turn in turns
            )
        return sorted(turns, key=lambda turn: turn.value, reverse=True)

    def nodes_behind(self, state: State) -> int:
        """The nodes of the searches of this position, and of those on its best line."""
        nodes = 0
        while turns := self.turns(state):
            nodes += sum(turn.nodes for turn in turns)
            state = after(self.game, state, turns[0].stones)
        return nodes

    def analysis(self, position: Position, asked: Container[Move] = ()) -> Analysis | None:
        """The book's turns as candidates, or None outside the book. Of a turn's mirror images, it
        names one that is `asked` for, or else the first in the alphabet, as people would."""
        if not isinstance(position, CatchupPosition) or position.game != self.game:
            return None
        if not (turns := self.turns(position.state)):
            return None
        side, write = position.layout.side, self.game.cells.write
        mirrors, candidates, heat = Mirrors(self.game, position.state), [], Counter[str]()
        for turn in turns:
            symmetries = mirrors.images(turn.stones)
            first, *images = sorted(symmetries, key=lambda t: (write(t) not in asked, write(t)))
            named = turn.mapped(partial(mirrors.mirrored, symmetries[first]))
            heat.update(dict.fromkeys(write(first).split(","), turn.nodes))
            candidates.append(
                Candidate(
                    write(first),
                    turn.value.white(side).chance,
                    visits=turn.nodes,
                    line=tuple(map(write, self._expected_line(position.state, named))),
                    margin=turn.value.white(side).margin,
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
