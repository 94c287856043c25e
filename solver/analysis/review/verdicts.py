"""What a review says of each move, and of the game. Every score, chance and margin is White's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from solver.core.engine import Candidate
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison, Reason
from solver.games.registry import GAMES
from solver.records.record import Record
from solver.stats.match import Estimate


class Verdict(str, Enum):
    OPENING = "opening"
    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @property
    def mark(self) -> str:
        """As in chess. Only a fault has one."""
        return {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}.get(self.value, "")


FAULTS = (Verdict.INACCURACY, Verdict.MISTAKE, Verdict.BLUNDER)
INACCURACY, MISTAKE, BLUNDER = 0.05, 0.12, 0.25
"""The least loss of each."""


def score_of(figures: Candidate | Outlook) -> float:
    assert figures.score is not None
    return figures.score


def gain(side: Side, figure: float, over: float) -> float:
    """How much better one of White's scores or margins is for `side` than another."""
    return figure - over if side is Side.WHITE else over - figure


def grade(loss: float) -> int:
    """0 for no fault, and 1 to 3 for those of `FAULTS`."""
    return sum(loss >= least for least in (INACCURACY, MISTAKE, BLUNDER))


@dataclass
class Judgement:
    comparison: Comparison
    before: float
    """The chance before the move, which is the chance after the best one."""
    after: float
    """The chance after the move. In a simultaneous turn, that is against the opponent's mix."""
    is_opening: bool = False
    gave_up_win: bool = False
    """Whether the best move is a proven win, and this one is not expected to win."""
    sure: bool = True
    """False if a longer search might well change the verdict."""
    found_at: int | None = None
    """For a fault, the lowest level that usually avoids one here."""
    guess_odds: float | None = None
    """For a sound move that lost by how the two moves met: how often the opponent's best mix does
    that much harm to it."""

    @property
    def position(self) -> Position:
        """Where the move was played."""
        return self.comparison.analysis.position

    @property
    def number(self) -> int:
        """Of the turn, from 1."""
        return len(self.position.history) + 1

    @property
    def side(self) -> Side:
        return self.comparison.side

    @property
    def move(self) -> Move:
        return self.comparison.played.move

    @property
    def advice(self) -> Move:
        return self.comparison.best.move

    @property
    def loss(self) -> float:
        return max(gain(self.side, self.before, self.after), 0.0)

    @property
    def keeps_win(self) -> bool:
        return self.comparison.played.winner is Winner.of(self.side)

    @property
    def was_lost(self) -> bool:
        """Whether even the best move is a proven loss."""
        return self.comparison.best.winner is Winner.of(self.side.other)

    @property
    def verdict(self) -> Verdict:
        if self.is_opening:
            return Verdict.OPENING
        if not self.comparison.differs:
            return Verdict.BEST
        least, most = (2 if self.gave_up_win else 0), (1 if self.keeps_win else 3)
        return (Verdict.GOOD, *FAULTS)[min(max(grade(self.loss), least), most)]

    @property
    def is_fault(self) -> bool:
        return self.verdict in FAULTS

    @property
    def by_best_play(self) -> Judgement:
        """The move as it stands between perfect players, to whom the margin means nothing."""
        played, best = self.comparison.played, self.comparison.best
        if gain(self.side, score_of(best), score_of(played)) <= 0:
            best = played
        comparison = replace(self.comparison, best=best)
        return replace(self, comparison=comparison, before=score_of(best), after=score_of(played))

    @cached_property
    def reasons(self) -> tuple[Reason, ...]:
        """For a fault, why the best move is better, and how the punishment goes on."""
        renderer = GAMES[self.position.game.name].renderer
        return tuple(renderer.reasons(self.comparison)) if self.is_fault else ()


@dataclass(frozen=True)
class Outlook:
    """How a position stands with best play."""

    score: float
    winner: Winner | None = None
    """Set only when proven."""
    line: tuple[str, ...] = ()
    margin: float | None = None


class GivenAway(NamedTuple):
    """What a move lost, by the short search that measures skill."""

    amount: float
    is_easy: bool = False
    """Whether the mover was far ahead."""


@dataclass
class GameReview:
    record: Record
    turns: Sequence[Sequence[Judgement]]
    """For each turn, one judgement per mover."""
    outlooks: Sequence[Outlook]
    """At the start, and after each turn."""
    chances: Sequence[float]
    """For the same positions, the value that the graph shows."""
    level: float
    """Of the players between whom the chances hold."""
    method: str
    """The engine and its limit, for a person."""
    given_away: Mapping[Side, Mapping[int, GivenAway]]
    """By side and turn number, the losses that `skills` rests on."""
    skills: Mapping[Side, Estimate | None]
    """The level that each side played like."""
    loser: Side | None = None
    """By the result or, without one, by how the game stands at its end."""
    turning_point: Judgement | None = None
    """The loser's move at which the game was decided. Unless it is a fault, a guess decided."""
    lessons: tuple[Judgement, ...] = ()
    """The most instructive first."""

    @property
    def judgements(self) -> list[Judgement]:
        return [judgement for turn in self.turns for judgement in turn]

    @property
    def decided_at(self) -> int | None:
        """The turn at which the loser threw the game away."""
        point = self.turning_point
        return point.number if point and point.is_fault else None

    @property
    def guess(self) -> Judgement | None:
        """The sound move that lost the game, if a guess and no fault decided it."""
        guesses = (each for each in self.judgements if each.guess_odds is not None)
        return None if self.decided_at else next(guesses, None)

    def reply_to(self, move: Judgement) -> Move:
        """The opponent's move in the same simultaneous turn."""
        return self.record.moves(move.number - 1)[move.side.other]

    def chosen_by(self, side: Side) -> list[Judgement]:
        return [each for each in self.judgements if each.side is side and not each.is_opening]

    def luck(self, number: int, by_best_play: bool = False) -> float | None:
        """What the meeting of two secret moves gave White, beyond their losses."""
        if len(turn := self.turns[number - 1]) == 1:
            return None
        values = [each.score for each in self.outlooks] if by_best_play else self.chances
        white, black = ((each.by_best_play if by_best_play else each).loss for each in turn)
        return values[number] - values[number - 1] + white - black
