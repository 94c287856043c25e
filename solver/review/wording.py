"""Phrases and commands that the text report and the page share."""

from __future__ import annotations

import shlex
from dataclasses import dataclass

from ..engine import Candidate
from ..game import Side, Winner
from ..guide import percent
from .records import Record
from .verdicts import Judgement, Outlook


def chance(of: Candidate | Outlook, side: Side) -> str:
    if of.winner is Winner.DRAW:
        return "proven draw"
    if of.winner is not None:
        return "proven win" if of.winner is Winner.of(side) else "proven loss"
    return "not searched" if of.score is None else percent(side.share(of.score))


def swing(judgement: Judgement) -> str:
    side, comparison = judgement.side, judgement.comparison
    return (
        f"{side.label}'s chance: {chance(comparison.played, side)}, "
        f"against {chance(comparison.best, side)} with {comparison.best.move}."
    )


@dataclass(frozen=True)
class Commands:
    """Command lines that go back to a turn of a game."""

    record: Record
    source: tuple[str, ...] = ()
    """The flags that name the game in its file. Without them, a command carries the moves."""

    def explore(self, number: int) -> str:
        candidate = () if self.source else ("--candidate", self.record.turns[number - 1])
        return shlex.join(["solver", "analyze", "position", *self._before(number), *candidate])

    def retry(self, number: int, side: Side) -> str:
        return shlex.join(["solver", "play", *self._before(number), "--side", side.value])

    def _before(self, number: int) -> list[str]:
        if self.source:
            return [*self.source, "--turn", str(number)]
        position = self.record.positions[number - 1]
        origin = [position.origin] if position.origin else []
        moves = ["--moves", " ".join(position.history)] if position.history else []
        return [*origin, "--game", position.game.spec, *moves]
