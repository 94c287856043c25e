"""What a review says of each move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from solver.core.game import Side, Winner
from solver.core.renderer import Comparison
from solver.games.registry import GAMES
from solver.records.record import Record

_MAX_TURNING_POINTS = 5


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
_LOSS_BELOW = {Verdict.GOOD: 0.05, Verdict.INACCURACY: 0.12, Verdict.MISTAKE: 0.25}


def loss_of(comparison: Comparison) -> float:
    played, best = comparison.played.score, comparison.best.score
    assert played is not None
    assert best is not None
    return max(comparison.side.share(best) - comparison.side.share(played), 0.0)


@dataclass(frozen=True)
class Judgement:
    number: int
    """Of the turn, from 1."""
    comparison: Comparison
    is_opening: bool = False
    gave_up_win: bool = False

    @property
    def side(self) -> Side:
        return self.comparison.side

    @property
    def loss(self) -> float:
        return loss_of(self.comparison)

    @property
    def verdict(self) -> Verdict:
        if self.is_opening:
            return Verdict.OPENING
        if not self.comparison.differs:
            return Verdict.BEST
        fitting = (verdict for verdict, bound in _LOSS_BELOW.items() if self.loss < bound)
        return Verdict.BLUNDER if self.gave_up_win else next(fitting, Verdict.BLUNDER)

    @property
    def why(self) -> str:
        if self.verdict not in FAULTS:
            return ""
        renderer = GAMES[self.comparison.analysis.position.game.name].renderer
        return " ".join([*self._proofs(), *renderer.reasons(self.comparison)])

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
    """White's expected result."""
    winner: Winner | None = None
    """Set only when proven."""
    line: tuple[str, ...] = ()


@dataclass(frozen=True)
class Review:
    record: Record
    turns: Sequence[Sequence[Judgement]]
    """For each turn, one judgement per mover."""
    outlooks: Sequence[Outlook]
    """At the start, and after each turn."""
    method: str
    """The engine and its limit, for a person."""

    @property
    def judgements(self) -> list[Judgement]:
        return [judgement for turn in self.turns for judgement in turn]

    @property
    def turning_points(self) -> list[Judgement]:
        """The worst mistakes in the order of play, or the worst inaccuracies if there are none."""
        faults = [each for each in self.judgements if each.verdict in FAULTS]
        grave = [each for each in faults if each.verdict is not Verdict.INACCURACY] or faults
        worst = sorted(grave, key=lambda each: (each.gave_up_win, each.loss), reverse=True)
        return sorted(worst[:_MAX_TURNING_POINTS], key=lambda each: each.number)

    def count(self, side: Side, verdict: Verdict) -> int:
        return sum(each.side is side and each.verdict is verdict for each in self.judgements)

    def mean_loss(self, side: Side) -> float:
        chosen = [each for each in self.judgements if each.side is side and not each.is_opening]
        return sum(each.loss for each in chosen) / max(len(chosen), 1)
