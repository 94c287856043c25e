"""Who lost a game, the turn that decided it, and the few moves to learn from."""

from __future__ import annotations

from solver.core.game import Side, Winner

from .verdicts import INACCURACY, MISTAKE, GameReview, Judgement, Verdict

BEHIND = 0.4
"""A side with a lower chance is behind. If neither side is, the game is level."""
GONE = 0.15
"""A side with a lower chance is as good as lost."""
_WELL_BEHIND, _STILL_OPEN = 0.35, 0.3
_MAX_LESSONS = 5
_WINNERS_FAULT = 0.75  # It is mostly the loser who asks what went wrong.


def loser_of(review: GameReview) -> Side | None:
    winner = review.record.winner or review.outlooks[-1].winner
    if winner:
        return next((side for side in Side if winner is Winner.of(side.other)), None)
    return next((side for side in Side if side.share(review.chances[-1]) < GONE), None)


def ends_behind(review: GameReview, side: Side, below: float = _STILL_OPEN) -> bool:
    """By default, whether the game is no longer open for that side."""
    proven = review.outlooks[-1].winner
    return proven is Winner.of(side.other) if proven else side.share(review.chances[-1]) < below


def turning_point(review: GameReview) -> Judgement | None:
    """The loser's last big fall from a game that was still open. The chance must never come back,
    and no proof may show that the game was lost before the move or still won after it."""
    loser = review.loser
    if loser is None or not ends_behind(review, loser):
        return None
    chances = [loser.share(each) for each in review.chances]

    def fall(move: Judgement) -> float:
        return chances[move.number - 1] - chances[move.number]

    def is_for_good(move: Judgement) -> bool:
        later = max(chances[move.number :])
        # A small fault decides nothing, unless it leaves next to no chance.
        bar = GONE if move.verdict is Verdict.INACCURACY else _WELL_BEHIND
        is_behind = chances[move.number] < bar or move.gave_up_win
        return is_behind and later < min(chances[move.number - 1] - INACCURACY / 2, 0.5)

    falls = [
        move
        for move in review.chosen_by(loser)
        if (move.is_fault or len(move.position.movers) > 1)
        and (fall(move) >= MISTAKE or move.gave_up_win)
        and not (move.was_lost or review.outlooks[move.number].winner is Winner.of(loser))
        and is_for_good(move)
    ]
    largest = max(falls, key=fall, default=None)
    for move in reversed(falls):
        loses_at_once = move.is_fault and review.record.positions[move.number].winner
        is_big = largest and fall(move) >= 2 / 3 * fall(largest)
        if loses_at_once or (is_big and chances[move.number - 1] >= _STILL_OPEN):
            return move
    return largest


def _liveliness(move: Judgement) -> int:
    """2 if the result hung on the move, 1 if it hardly did, and 0 if a proof shows it did not."""
    if move.was_lost or move.keeps_win:
        return 0
    before, after = move.side.share(move.before), move.side.share(move.after)
    return 2 if move.gave_up_win or (before >= _STILL_OPEN and after <= 1 - _STILL_OPEN) else 1


def lessons_of(review: GameReview, learner: Side | None) -> tuple[Judgement, ...]:
    """The deciding move, then the largest faults while the game was alive, and then the others.
    A turn gives at most one."""

    def worth(move: Judgement) -> tuple[bool, int, float]:
        weight = _WINNERS_FAULT if review.loser is move.side.other else 1
        loss = max(move.loss, MISTAKE) if move.gave_up_win else move.loss
        return move is review.turning_point, _liveliness(move), weight * loss

    faults = [each for each in review.judgements if each.is_fault and learner in (None, each.side)]
    by_turn: dict[int, Judgement] = {}
    for move in sorted(faults, key=worth, reverse=True):
        by_turn.setdefault(move.number, move)
    return tuple(by_turn.values())[:_MAX_LESSONS]
