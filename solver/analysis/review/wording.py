"""Phrases and commands that the text report and the page share."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from solver.core.engine import Candidate
from solver.core.game import Side, Winner
from solver.core.renderer import percent
from solver.records.record import Record

from .verdicts import Judgement, Outlook, Review

_NOTABLE_SWING = 0.1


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


def standing(outlook: Outlook) -> str:
    if outlook.winner is None:
        return f"White {percent(outlook.score)}, Black {percent(1 - outlook.score)}"
    if outlook.winner is Winner.DRAW:
        return "a proven draw"
    return f"a proven win for {outlook.winner.value.capitalize()}"


def story(review: Review) -> str:
    """How the game went, beyond its mistakes."""
    return " ".join(_story(review))


def _story(review: Review) -> Iterator[str]:
    outlooks, end = review.outlooks, len(review.turns)
    if not review.turning_points:
        yield "The search found no move that gave much away."
        swings = [abs(after.score - before.score) for before, after in pairwise(outlooks)]
        if max(swings, default=0) >= _NOTABLE_SWING:
            number = swings.index(max(swings)) + 1
            before, after = (standing(each) for each in outlooks[number - 1 : number + 1])
            yield f"The chances moved most in turn {number}: from {before} to {after}."
    decided = end
    while decided and outlooks[end].winner and outlooks[decided - 1].winner is outlooks[end].winner:
        decided -= 1
    if decided < end:
        when = f"After turn {decided}" if decided else "From the start"
        yield f"{when} it was {standing(outlooks[end])}, and stayed so."
    elif review.record.positions[-1].movers:
        yield f"Where the moves end: {standing(outlooks[end])}."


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
