"""A replay step by step, with what happened in each. The rules themselves are in C."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from .board import Tank, Tanks
from .notation import Lists

if TYPE_CHECKING:
    from .native._native import Rules


class Step(NamedTuple):
    moved: Tanks
    """The tanks once they have moved, before the shots."""
    shots: tuple[tuple[int, int], ...]
    """The shooter and the victim of each hit, as indices into `moved`."""

    @property
    def tanks(self) -> Tanks:
        """The tanks that are left after the shots."""
        victims = {victim for _, victim in self.shots}
        return tuple(None if index in victims else tank for index, tank in enumerate(self.moved))


def trace(rules: Rules, lists: Lists) -> list[Step]:
    """The steps that are played. If one list is shorter, its side then gives no order."""
    return [
        Step(tuple(None if code is None else Tank.of_code(code) for code in moved), tuple(shots))
        for moved, shots in rules.trace(lists)
    ]
