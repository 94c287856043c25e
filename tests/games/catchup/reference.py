"""Catchup's rules, written plainly from the manual. Shares no code with the engine."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from string import ascii_lowercase


@cache
def rows(size):
    """Cell names from the top row down."""
    lengths = [*range(size, 2 * size), *range(2 * size - 2, size - 1, -1)]
    named = [
        [f"{ascii_lowercase[row]}{place + 1}" for place in range(length)]
        for row, length in enumerate(lengths)
    ]
    return named[::-1]


@cache
def neighbours(size):
    """As drawn: two half cells to the side, or one to the side in the next row."""
    spots = {
        name: (row, 2 * place - len(names))
        for row, names in enumerate(rows(size))
        for place, name in enumerate(names)
    }
    return {
        name: {
            other
            for other, (r, x) in spots.items()
            if (abs(r - row), abs(x - across)) in ((0, 2), (1, 1))
        }
        for name, (row, across) in spots.items()
    }


@cache
def group_sizes(size, stones):
    sizes, unseen = [], set(stones)
    while unseen:
        group = [unseen.pop()]
        for cell in group:
            found = neighbours(size)[cell] & unseen
            unseen -= found
            group += found
        sizes.append(len(group))
    return sorted(sizes, reverse=True)


def write_turn(cells):
    return ",".join(sorted(cells, key=lambda name: (name[0], int(name[1:]))))


@dataclass(frozen=True)
class State:
    size: int
    rules: str
    white: frozenset = frozenset()
    black: frozenset = frozenset()
    mover: str = "white"
    stones: int = 1

    def __str__(self):
        def mark(name):
            return "W" if name in self.white else "B" if name in self.black else "."

        board = "/".join("".join(map(mark, row)) for row in rows(self.size))
        return f"{board} {self.mover[0]} {self.stones}"

    @property
    def spec(self):
        return f"catchup:size={self.size},rules={self.rules}"

    @property
    def other(self):
        return "black" if self.mover == "white" else "white"

    @property
    def empty(self):
        return sorted(neighbours(self.size).keys() - self.white - self.black)

    def groups(self, side):
        return group_sizes(self.size, getattr(self, side))

    def turns(self):
        return [turn for n in range(self.stones, 0, -1) for turn in combinations(self.empty, n)]

    def after(self, turn):
        stones = getattr(self, self.mover).union(turn)
        before = max([1, *self.groups(self.mover)])
        mine = max([1, *group_sizes(self.size, stones)])
        theirs = max([1, *self.groups(self.other)])
        bonus = {
            "standard": mine > before and mine >= theirs,
            "classic": mine > before and mine > theirs,
            "lead": mine > theirs or (mine > before and mine == theirs),
        }[self.rules]
        sides = {self.mover: stones, self.other: getattr(self, self.other)}
        allowed = min(2 + bonus, len(self.empty) - len(turn))
        return State(self.size, self.rules, sides["white"], sides["black"], self.other, allowed)


@cache
def winner(state):
    """With perfect play, by trying everything."""
    if not state.stones:
        return "white" if state.groups("white") > state.groups("black") else "black"
    wins = any(winner(state.after(turn)) == state.mover for turn in state.turns())
    return state.mover if wins else state.other


def winning_turns(state):
    return {write_turn(turn) for turn in state.turns() if winner(state.after(turn)) == state.mover}


def close_endgame(random, size, rules, empties):
    """A random position that either side would win if it got all the empty cells."""
    cells = sorted(neighbours(size))
    while True:
        random.shuffle(cells)
        empty, taken = frozenset(cells[:empties]), cells[empties:]
        white, black = frozenset(taken[::2]), frozenset(taken[1::2])
        sides = [(white, black), (black, white)]
        if all(group_sizes(size, a | empty) > group_sizes(size, b) for a, b in sides):
            stones = min(random.choice([1, 2, 2, 3]), empties)
            return State(size, rules, white, black, random.choice(["white", "black"]), stones)
