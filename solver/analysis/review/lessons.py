"""The few moves of a game that mattered."""

from __future__ import annotations

from collections.abc import Sequence

from solver.core.game import Side, Winner
from solver.records.record import Record

from .verdicts import FAULTS, INACCURACY, Judgement, Outlook, gain, score_of

_MAX_LESSONS = 5
_UNFINDABLE = 0.4  # The worth of a lesson whose better move nobody of the level would see.
_WINNERS_FAULT = 0.75  # It is mostly the loser who asks what went wrong.
_BY_BEST_PLAY_ALONE = 0.02
_BEYOND_PEOPLE = 8


def loser_of(record: Record) -> Side | None:
    return next((side for side in Side if record.winner is Winner.of(side.other)), None)


def deciding_turn(
    turns: Sequence[Sequence[Judgement]], outlooks: Sequence[Outlook], loser: Side
) -> int | None:
    """The loser's last fault from an even game or better, if it never stood so well again. If
    that cost nothing in practice, a later one by the practical chances takes its place."""
    own = [(index, each) for index, turn in enumerate(turns) for each in turn if each.side is loser]

    def last_fall(practically: bool) -> Judgement | None:
        for index, each in reversed(own):
            after, view = outlooks[index + 1], each.practical if practically else each
            if loser.share(after.practical if practically else after.score) >= 0.5:
                break
            could_have = loser.share(score_of(view.comparison.best))
            if view.verdict in FAULTS and could_have >= 0.5 - INACCURACY:
                return each
        return None

    exact, practical = last_fall(False), last_fall(True)
    if exact and exact.practical.verdict in FAULTS:
        return exact.number
    return max((each.number for each in (exact, practical) if each), default=None)


def lessons_of(
    judgements: Sequence[Judgement], loser: Side | None, decided_at: int | None
) -> tuple[Judgement, ...]:
    """At most one for a turn, the most instructive first. The deciding turn is always one."""

    def worth(judgement: Judgement) -> float:
        weight = _WINNERS_FAULT if loser is judgement.side.other else 1
        if judgement.practical.verdict not in FAULTS:
            return weight * _BY_BEST_PLAY_ALONE * judgement.loss
        return weight * judgement.practical.loss * _findability(judgement)

    by_turn: dict[int, Judgement] = {}
    for each in sorted(judgements, key=worth, reverse=True):
        if each.is_fault:
            by_turn.setdefault(each.number, each)
    lessons = list(by_turn.values())[:_MAX_LESSONS]
    if decided_at in by_turn and all(each.number != decided_at for each in lessons):
        lessons[-1] = by_turn[decided_at]
    first = next((each for each in lessons if not _only_the_best_see(each)), None)
    return tuple(sorted(lessons, key=lambda each: each is not first))


def _findability(judgement: Judgement) -> float:
    """The chance before a turn is the mean over the moves that the level would play. So where it
    lies between the move played and the better one shows how often the level does better."""
    practical = judgement.practical
    usually_saved = gain(judgement.side, practical.before, practical.score) / practical.loss
    return _UNFINDABLE + (1 - _UNFINDABLE) * min(max(usually_saved, 0), 1)


def _only_the_best_see(judgement: Judgement) -> bool:
    return judgement.verdict in FAULTS and judgement.found_at in (None, _BEYOND_PEOPLE)
