"""What the report on a variant must know of a game, beyond its rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .game import Game, Move, Position, Side


class Guesswork(NamedTuple):
    """What the secret moves of one game came to."""

    luck: float
    """White's gain from how the moves met, beyond what each was worth against a sound mix."""
    good_moves: float | None
    """A side's mean number of moves that are nearly as good as its best, in a sample of turns."""


Judge = Callable[[Sequence[Position], int], Guesswork]
"""Takes a game's positions, first to last, and a seed."""


@dataclass(frozen=True)
class Traits:
    nodes: int
    """What the default engine gets for a turn, so that a report takes a few minutes."""
    weak_engines: Sequence[str]
    """The lowest rungs of the ladder, from `random` up. They have no time limits."""
    min_nodes: int
    """The default engine's smallest budget that still makes a rung above those."""
    search_nodes: int
    """What the search of an opening gets for each game of the report."""
    cheap_nodes: int
    """The largest budget that is cheap enough to check White's score at, in a second self-play."""
    draw_causes: Sequence[str]
    """The values of `Position.ending` that can be draws."""
    lead: Callable[[Position], int]
    """By how much White is ahead, as the players would count it on the board."""
    lead_meaning: str
    """Completes "A side leads when it has"."""
    move_count: Callable[[Position, Side], int]
    """The number of legal moves, without listing them."""
    first_moves: Callable[[Game], Mapping[Move, Sequence[Move]]]
    """White's different first moves, each with its mirror images."""
    solved: Mapping[str, str] = field(default_factory=dict)
    """For the spec of a game that has a stored proof, a sentence on who wins."""
    chaos: Callable[[Position], float] | None = None
    """The share of the moves that change what the turns so far have done, if any can."""
    judge: Callable[[Game, Mapping[str, Any]], Judge] | None = None
    """For a game with secret moves: makes their judge, given the keys of the engine's spec."""
