"""What a review says of each move. Every score and margin is White's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from solver.core.engine import Candidate
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison, Reason
from solver.games.registry import GAMES
from solver.records.record import Record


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


def score_of(candidate: Candidate) -> float:
    assert candidate.score is not None
    return candidate.score


def gain(side: Side, score: float, over: float) -> float:
    """How much better one of White's scores is for `side` than another."""
    return side.share(score) - side.share(over)


def loss_of(comparison: Comparison) -> float:
    return max(gain(comparison.side, score_of(comparison.best), score_of(comparison.played)), 0.0)


def grade(loss: float) -> int:
    """0 for no fault, and 1 to 3 for those of `FAULTS`."""
    return sum(loss >= least for least in (INACCURACY, MISTAKE, BLUNDER))


def _verdict_of(comparison: Comparison, is_opening: bool) -> Verdict:
    if is_opening:
        return Verdict.OPENING
    return (
        (Verdict.GOOD, *FAULTS)[grade(loss_of(comparison))] if comparison.differs else Verdict.BEST
    )


def _reasons(comparison: Comparison) -> tuple[Reason, ...]:
    return tuple(GAMES[comparison.analysis.position.game.name].renderer.reasons(comparison))


@dataclass(frozen=True)
class Practical:
    """A move beside the best one, if two players of a level play on from each."""

    comparison: Comparison
    before: float
    """Before the move. It lies below the best move's chance, since a player may miss that."""
    is_opening: bool = False

    @property
    def score(self) -> float:
        return score_of(self.comparison.played)

    @property
    def best(self) -> Move:
        return self.comparison.best.move

    @property
    def best_score(self) -> float:
        return score_of(self.comparison.best)

    @property
    def loss(self) -> float:
        return loss_of(self.comparison)

    @property
    def verdict(self) -> Verdict:
        return _verdict_of(self.comparison, self.is_opening)


@dataclass(frozen=True)
class Judgement:
    number: int
    """Of the turn, from 1."""
    comparison: Comparison
    """By best play."""
    practical: Practical
    is_opening: bool = False
    gave_up_win: bool = False
    sure: bool = True
    """False if a longer search might well change the verdict."""
    found_at: int | None = None
    """For a fault by best play, the lowest level that usually avoids one here."""
    luck: float | None = None
    """In a simultaneous turn, what the meeting of the moves gave White, beyond their losses."""

    @staticmethod
    def of(
        number: int, comparison: Comparison, is_opening: bool, gave_up_win: bool, sure: bool
    ) -> Judgement:
        """As between players who find the best moves, so that practice and theory agree."""
        practical = Practical(comparison, score_of(comparison.best), is_opening)
        return Judgement(number, comparison, practical, is_opening, gave_up_win, sure)

    @property
    def position(self) -> Position:
        """Where the move was played."""
        return self.comparison.analysis.position

    @property
    def side(self) -> Side:
        return self.comparison.side

    @property
    def move(self) -> Move:
        return self.comparison.played.move

    @property
    def loss(self) -> float:
        return loss_of(self.comparison)

    @property
    def verdict(self) -> Verdict:
        if self.gave_up_win and not self.is_opening:
            return Verdict.BLUNDER
        return _verdict_of(self.comparison, self.is_opening)

    @property
    def margin(self) -> float | None:
        return self.comparison.played.margin

    @property
    def best_margin(self) -> float | None:
        return self.comparison.best.margin

    @property
    def is_fault(self) -> bool:
        """By best play or in practice."""
        return self.verdict in FAULTS or self.practical.verdict in FAULTS

    @cached_property
    def reasons(self) -> tuple[Reason, ...]:
        """For a fault by best play."""
        if self.verdict not in FAULTS:
            return ()
        return (
            *(Reason(text, kind="proof") for text in self._proofs()),
            *_reasons(self.comparison),
        )

    @property
    def why(self) -> str:
        return " ".join(reason.text for reason in self.reasons)

    @property
    def shown(self) -> Comparison:
        """The comparison to teach by: the practical one, unless only best play sees a fault."""
        if self.verdict in FAULTS and self.practical.verdict not in FAULTS:
            return self.comparison
        return self.practical.comparison

    @property
    def advice(self) -> Move:
        return self.shown.best.move

    @cached_property
    def explanation(self) -> tuple[Reason, ...]:
        """Why `advice` is better, for a fault of either sort."""
        return _reasons(self.shown) if self.is_fault else ()

    def _proofs(self) -> Iterator[str]:
        played, best = self.comparison.played, self.comparison.best
        if self.gave_up_win:
            yield f"It lost the proven win that {best.move} keeps."
        elif best.winner is Winner.of(self.side):
            yield f"{best.move} is a proven win; whether {played.move} also wins is not proven."
        elif played.winner is Winner.of(self.side.other):
            yield f"It is a proven loss, and no such proof was found against {best.move}."


@dataclass(frozen=True)
class Outlook:
    """How a position stands."""

    score: float
    """With best play."""
    winner: Winner | None = None
    """Set only when proven."""
    line: tuple[str, ...] = ()
    margin: float | None = None
    at_level: float | None = None
    """Between players of the review's level, where that is not best play."""

    @property
    def practical(self) -> float:
        return self.score if self.at_level is None else self.at_level


@dataclass(frozen=True)
class Guess:
    """A simultaneous turn that settled the game by how the two moves met."""

    number: int
    loser: Side
    odds: float
    """How often the opponent's best mix does as much harm to the loser's move."""


@dataclass(frozen=True)
class GameReview:
    record: Record
    turns: Sequence[Sequence[Judgement]]
    """For each turn, one judgement per mover."""
    outlooks: Sequence[Outlook]
    """At the start, and after each turn."""
    method: str
    """The engine and its limit, for a person."""
    level: int
    """Of the players between whom the practical chances hold."""
    levels: Mapping[Side, float | None]
    """The level that each side played like. None for a side that chose no move."""
    lessons: tuple[Judgement, ...] = ()
    """The most instructive first."""
    decided_at: int | None = None
    """The last turn at which the loser threw the game away."""
    guess: Guess | None = None

    @property
    def judgements(self) -> list[Judgement]:
        return [judgement for turn in self.turns for judgement in turn]

    @property
    def deciding_move(self) -> Judgement | None:
        if self.decided_at is None:
            return None
        turn = self.turns[self.decided_at - 1]
        return next(each for each in turn if Winner.of(each.side) is not self.record.winner)

    def chosen_by(self, side: Side) -> list[Judgement]:
        return [each for each in self.judgements if each.side is side and not each.is_opening]

    def count(self, side: Side, verdict: Verdict) -> int:
        return sum(each.side is side and each.verdict is verdict for each in self.judgements)

    def mean_loss(self, side: Side) -> float:
        chosen = self.chosen_by(side)
        return sum(each.loss for each in chosen) / max(len(chosen), 1)
