"""A plain model of a study, written from the manual. It undoes by keeping whole copies."""

from copy import deepcopy
from dataclasses import dataclass, field

from solver import Position


@dataclass
class Turn:
    move: str = ""
    after: list = field(default_factory=list)

    @staticmethod
    def of(node):
        return Turn(node.turn, list(map(Turn.of, node.children)))


@dataclass
class Content:
    root: Turn
    result: str = ""
    name: str = ""


@dataclass(eq=False)
class ModelStudy:
    """A place in it is a route: which turn to take at each step from the root."""

    game: str
    content: Content
    has_players: bool = False
    is_stored: bool = False
    is_against_engine: bool = False
    id: str = ""
    done: list = field(default_factory=list)
    undone: list = field(default_factory=list)

    def at(self, route):
        turn = self.content.root
        for index in route:
            turn = turn.after[index]
        return turn

    def position(self, route):
        moves = (self.at(route[: length + 1]).move for length in range(len(route)))
        return Position(" ".join(moves), self.game)

    def end_of(self, route):
        return self.end_of((*route, 0)) if self.at(route).after else route

    def edit(self, route, change):
        """Makes a change that returns the next route. It is an edit if the content differs."""
        before = deepcopy(self.content)
        reached = change(route)
        if self.content != before:
            self.done.append((before, route, deepcopy(self.content), reached))
            self.undone, self.is_stored = [], True
        return reached

    def undo(self, route):
        if self.done:
            self.undone.append(self.done.pop())
            self.content, route = deepcopy(self.undone[-1][:2])
        return route

    def redo(self, route):
        if self.undone:
            self.done.append(self.undone.pop())
            self.content, route = deepcopy(self.done[-1][2:])
        return route

    def play(self, route, move):
        if route and route == self.end_of(()) and (self.has_players or self.content.result):
            route = self._step(route[:-1], self.at(route).move, skipped=1)
        return self._step(route, move)

    def promote(self, route):
        reached = ()
        for index in route:
            turns = self.at(reached).after
            place = min(index, 1) if self.content.result and not any(reached) else 0
            turns.insert(place, turns.pop(index))
            if index and not place:  # The end that was repeated for it is no longer needed.
                repeats = [n for n, each in enumerate(turns) if n and each.move == turns[0].move]
                if repeats and not turns[repeats[0]].after:
                    del turns[repeats[0]]
            reached = (*reached, place)
        return reached

    def delete(self, route):
        if not route or (self.content.result and not any(route)):
            return route
        parent = route[:-1]
        del self.at(parent).after[route[-1]]
        if not parent or not parent[-1] or self.at(parent).after:
            return parent
        turns, move = self.at(parent[:-1]).after, self.at(parent).move
        same = [n for n, each in enumerate(turns) if each.move == move and n != parent[-1]]
        if not same:
            return parent
        del turns[parent[-1]]
        return (*parent[:-1], same[0] - (same[0] > parent[-1]))

    def listing(self, route):
        """The move list: each move with its depth among variations, and whether it is shown."""

        def line(at, nesting):
            yield [self.at(at).move, nesting, at == route]
            if at[-1] == 0:
                for other in range(1, len(self.at(at[:-1]).after)):
                    yield from line((*at[:-1], other), nesting + 1)
            if self.at(at).after:
                yield from line((*at, 0), nesting)

        return list(line((0,), 0)) if self.content.root.after else []

    def _step(self, route, move, skipped=0):
        turns = self.at(route).after
        if move not in [each.move for each in turns[skipped:]]:
            turns.append(Turn(move))
        return (*route, [each.move for each in turns].index(move, skipped))
