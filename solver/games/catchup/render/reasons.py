"""Why a turn was worse than the best one, in facts that can be checked on the board.

Each fact is something that the best turn does better, so none can argue against the verdict.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations
from statistics import median

from solver.core.game import Move, Position, Side
from solver.core.renderer import Comparison, Reason, percent
from solver.io.terminal import counted

from ..rules import CatchupPosition
from .links import Group, distances, groups, regions, stones_to_join

_MAX_REASONS = 2
_TURNS_OF_A_PUNISHMENT = 3
_GROUPS_COMPARED = 5
_LEAST_LINK_WEIGHT = 0.25
_LEAST_SHIFT = 0.2  # In ownership.
_SMALLEST_AREA = 4  # Cells. A shift in fewer is mostly noise.
_NOTABLY_MORE_ROOM = _NOTABLE_GROWTH = 3

_Fact = tuple[float, Reason]
"""With its weight, which is roughly the number of stones at stake."""


def reasons(comparison: Comparison) -> list[Reason]:
    turn = _TurnExplainer(comparison)
    topics = (
        turn.bonus_facts(),
        turn.unused_stone_facts(),
        turn.own_link_facts(),
        turn.opponent_link_facts(),
        turn.ownership(),
    )
    facts = [max(facts, key=_weight) for topic in topics if (facts := list(topic))]
    chosen = [reason for _, reason in sorted(facts, key=_weight, reverse=True)[:_MAX_REASONS]]
    chosen = chosen or [turn.fallback_reason()]
    return [*chosen, turn.describe_reply(turn.reply)] if turn.reply else chosen


def _weight(fact: _Fact) -> float:
    return fact[0]


class _TurnExplainer:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._side = comparison, comparison.side
        self._me, self._them = self._side.label, self._side.other.label
        self._played, self._best = comparison.played.move, comparison.best.move
        self._before = _as_catchup(comparison.analysis.position)
        self._after = self._before.after({self._side: self._played})
        self._better = self._before.after({self._side: self._best})
        line = comparison.played.line
        self.reply = Move(line[1]) if len(line) > 1 else None
        self._answered = self._after.after({self._side.other: self.reply}) if self.reply else None
        self._neighbours = self._before.game.cells.neighbours
        self._nearness = distances([*_cells(self._played), *_cells(self._best)], self._neighbours)

    def bonus_facts(self) -> Iterator[_Fact]:
        if self._before.gives_three(self._played) and not self._before.gives_three(self._best):
            old, new = (max([1, *each.groups(self._side)]) for each in (self._before, self._after))
            largest = groups(self._after, self._side)[0]
            text = f"gave {self._them} three stones; {self._best} avoids that."
            if new > old:
                grew = f"{self._me}'s largest group, at {self._nearest_stone(largest)},"
                text = f"grew {grew} from {old} to {new}, and so {text}"
            cells = _sorted(largest) if new > old else ()
            yield 2, Reason(f"It {text}", cells, kind="gave three")

    def unused_stone_facts(self) -> Iterator[_Fact]:
        if (placed := len(_cells(self._played))) < len(_cells(self._best)):
            text = f"It placed only {placed} of {self._before.layout.stones} stones."
            yield 3, Reason(text, kind="unused stones")

    def own_link_facts(self) -> Iterator[_Fact]:
        side, me, best = self._side, self._me, self._best
        for first, second, weight, actual, better in self._improved_links(side):
            pair, cells = self._pair_name(first, second), (*_sorted(first | second), *_cells(best))
            if better:
                text = f"After {best}, {me} needs {_stones(better)} to join {_its(pair)}"
            else:
                size = self._group_size(self._better, side, first)
                text = f"{best} joins {pair} into a group of {size}"
            answered = self._answered and stones_to_join(self._answered, side, first, second)
            if answered and answered > actual:
                how = "for good" if answered == math.inf else f"to {_stones(answered)} apart"
                text += f". The move played lets {self._them} part them with {self.reply}, {how}."
                yield weight, Reason(text, cells, self.reply, "was cut")
            else:
                text += f"; the move played leaves them {_stones(actual)} apart."
                yield weight, Reason(text, cells, kind="missed link")

    def opponent_link_facts(self) -> Iterator[_Fact]:
        side, them, best = self._side.other, self._them, self._best
        for first, second, weight, actual, better in self._improved_links(side):
            pair, cells = self._pair_name(first, second), (*_sorted(first | second), *_cells(best))
            if self._answered and not stones_to_join(self._answered, side, first, second):
                size = self._group_size(self._answered, side, first)
                text = (
                    f"It lets {them} join {_its(pair)} into a group of {size}, with {self.reply}. "
                )
                text += (
                    f"{best} parts them for good."
                    if better == math.inf
                    else f"After {best} that takes {_stones(better)}, and not {actual}."
                )
                yield 1.5 * weight, Reason(text, cells, self.reply, "allowed join")
            else:
                text = (
                    f"{best} parts {pair} for good"
                    if better == math.inf
                    else f"After {best}, {them} needs {_stones(better)} to join {_its(pair)}"
                )
                text += f"; the move played leaves them {_stones(actual)} apart."
                yield weight, Reason(text, cells, kind="missed cut")

    def _improved_links(self, owner: Side) -> Iterator[tuple[Group, Group, float, float, float]]:
        """Pairs of groups whose distance the best move leaves better for the mover, each with its
        weight, and the stones that join it after the move played and after the best one."""
        for first, second in combinations(groups(self._before, owner)[:_GROUPS_COMPARED], 2):
            actual, better = (
                stones_to_join(each, owner, first, second) for each in (self._after, self._better)
            )
            closer = (0.6**better - 0.6**actual) * (1 if owner is self._side else -1)
            weight = closer * (len(second) + 0.3 * len(first))
            if weight >= _LEAST_LINK_WEIGHT:
                yield first, second, weight, actual, better

    def ownership(self) -> Iterator[_Fact]:
        """Facts about the groups and areas whose estimated ownership the turn made worse."""
        analyses = [self._comparison.after.get(move) for move in (self._played, self._best)]
        maps = [each.ownership for each in analyses if each and each.ownership]
        if len(maps) < len(analyses):
            return
        sign = self._side.sign

        def shares(cells: Group) -> list[float]:
            return [sign * sum(each.get(cell, 0) for cell in cells) / len(cells) for each in maps]

        for group in groups(self._before, self._side):
            actual, better = (max(each, 0) for each in shares(group))
            if better - actual >= _LEAST_SHIFT:
                text = f"It leaves {self._name(group)} {'out' if actual < 0.5 else 'at risk'}: "
                text += self._odds_text(self._me, actual, better)
                yield len(group) * (better - actual), Reason(text, _sorted(group), kind="was cut")
        for group in groups(self._before, self._side.other):
            actual, better = (max(-each, 0) for each in shares(group))
            if actual - better >= _LEAST_SHIFT:
                text = (
                    f"It helps {self._name(group)}: {self._odds_text(self._them, actual, better)}"
                )
                yield (
                    len(group) * (actual - better),
                    Reason(text, _sorted(group), kind="missed cut"),
                )
        empty = self._before.game.cells.names(self._after.empty & self._better.empty)
        shifts = {cell: sign * (maps[1].get(cell, 0) - maps[0].get(cell, 0)) for cell in empty}
        usual = max(median(shifts.values() or [0]), 0)  # A worse game costs a little everywhere.
        lost = [cell for cell, shift in shifts.items() if shift - usual >= _LEAST_SHIFT]
        for area in regions(lost, self._before.game):
            if len(area) >= _SMALLEST_AREA:
                text = (
                    f"It gives up an area: in the engine's main lines, {self._me} does "
                    f"worse on {_join_with_and(_sorted(area))} than after {self._best}."
                )
                weight = sum(shifts[cell] - usual for cell in area) / 3
                yield weight, Reason(text, _sorted(area), kind="gave up area")

    def _odds_text(self, owner: str, actual: float, better: float) -> str:
        return (
            f"the engine gives it {percent(actual)} to end in {owner}'s largest group, "
            f"against {percent(better)} after {self._best}."
        )

    def fallback_reason(self) -> Reason:
        played, best = self._played, self._best
        if not self._after.movers:
            mine, theirs = (
                ", ".join(map(str, self._after.groups(each))) or "none"
                for each in (self._side, self._side.other)
            )
            return Reason(f"It ended the game with groups of {mine} against {theirs}.")
        actual, better = self._liberties(self._after, played), self._liberties(self._better, best)
        if len(better) >= len(actual) + _NOTABLY_MORE_ROOM:
            text = (
                f"It has little room to grow: {played} touches "
                f"{counted(len(actual), 'empty cell')}, and {best} touches {len(better)}: "
                f"{_join_with_and(_sorted(better))}."
            )
            return Reason(text, _sorted(better), kind="little room")
        text = f"No single join or cut explains it; the gain of {best} comes later."
        if len(line := self._comparison.best.line) > 2:
            text = f"{text[:-1]}, in a line like {' '.join(line[:3])}."
        return Reason(text, _cells(best))

    def describe_reply(self, reply: Move) -> Reason:
        shared = tuple(cell for cell in _cells(reply) if cell in _cells(self._best))
        taken = f", taking {_join_with_and(shared)} itself" if shared else ""
        text = f"{self._them}'s best answer is {reply}{taken}."
        line = self._comparison.played.line[1 : 1 + _TURNS_OF_A_PUNISHMENT]
        if line[1:]:
            text += f" It may go on {' '.join(line[1:])}."
        end = _as_catchup(self._after.play(" ".join(line)))
        old, new = (max([1, *each.groups(self._side.other)]) for each in (self._after, end))
        if new - old >= _NOTABLE_GROWTH:
            at = self._nearest_stone(groups(end, self._side.other)[0])
            text += f" {self._them}'s largest group, at {at}, has then grown from {old} to {new}."
        return Reason(text, _cells(reply), reply)

    def _liberties(self, position: CatchupPosition, move: Move) -> Group:
        touched = {other for cell in _cells(move) for other in self._neighbours[cell]}
        return Group(touched.intersection(position.game.cells.names(position.empty)))

    def _group_size(self, position: CatchupPosition, side: Side, part: Group) -> int:
        return next(len(group) for group in groups(position, side) if part <= group)

    def _nearest_stone(self, group: Group) -> str:
        """The stone nearest to the moves, where the reader is already looking."""
        return min(_sorted(group), key=self._nearness.__getitem__)

    def _name(self, group: Group) -> str:
        """A group in words, like "White's group of 3 at c4"."""
        owner = self._me if group in groups(self._before, self._side) else self._them
        return f"{owner}'s {self._short_name(group)}"

    def _short_name(self, group: Group) -> str:
        what = "stone" if len(group) == 1 else f"group of {len(group)}"
        return f"{what} at {self._nearest_stone(group)}"

    def _pair_name(self, first: Group, second: Group) -> str:
        return f"{self._name(first)} and its {self._short_name(second)}"


def _its(name: str) -> str:
    """Turns "White's group" into "its group", for a sentence that has just named the owner."""
    return f"its {name.partition(' ')[2]}"


def _join_with_and(cells: tuple[str, ...]) -> str:
    return f"{', '.join(cells[:-1])} and {cells[-1]}" if cells[1:] else cells[0]


def _cells(move: Move) -> tuple[str, ...]:
    return tuple(move.split(","))


def _sorted(cells: Group) -> tuple[str, ...]:
    return tuple(sorted(cells))


def _stones(count: float) -> str:
    """A number of stones in words, like "2 stones"."""
    return counted(int(count), "stone")


def _as_catchup(position: Position) -> CatchupPosition:
    assert isinstance(position, CatchupPosition)
    return position
