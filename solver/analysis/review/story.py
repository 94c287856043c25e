"""Who lost a game, the turn that decided it, the few moves to learn from, and the headline."""

from __future__ import annotations

from solver.core.game import Side, Winner

from .verdicts import INACCURACY, MISTAKE, GameReview, Judgement, Verdict, gain
from .wording import VERDICTS, fall, guessed, share

_BEHIND = 0.4  # A side with a lower chance is behind. If neither side is, the game is level.
_GONE = 0.15  # A side with a lower chance is as good as lost.
_WELL_BEHIND, _STILL_OPEN = 0.35, 0.3
_MAX_LESSONS = 5
_WINNERS_FAULT = 0.75  # It is mostly the loser who asks what went wrong.
_LOST_BY = {"timeout": "lost on time", "resign": "resigned", "forfeit": "forfeited"}


def loser_of(review: GameReview) -> Side | None:
    winner = review.record.winner or review.outlooks[-1].winner
    if winner:
        return next((side for side in Side if winner is Winner.of(side.other)), None)
    return next((side for side in Side if side.share(review.chances[-1]) < _GONE), None)


def _ends_behind(review: GameReview, side: Side, below: float = _STILL_OPEN) -> bool:
    """By default, whether the game is no longer open for that side."""
    proven = review.outlooks[-1].winner
    return proven is Winner.of(side.other) if proven else side.share(review.chances[-1]) < below


def turning_point(review: GameReview) -> Judgement | None:
    """The loser's last big fall from a game that was still open. The chance must never come back,
    and no proof may show that the game was lost before the move or still won after it."""
    loser = review.loser
    if loser is None or not _ends_behind(review, loser):
        return None
    chances = [loser.share(each) for each in review.chances]

    def drop(move: Judgement) -> float:
        return chances[move.number - 1] - chances[move.number]

    def is_for_good(move: Judgement) -> bool:
        later = max(chances[move.number :])
        # A small fault decides nothing, unless it leaves next to no chance.
        bar = _GONE if move.verdict is Verdict.INACCURACY else _WELL_BEHIND
        is_behind = chances[move.number] < bar or move.gave_up_win
        return is_behind and later < min(chances[move.number - 1] - INACCURACY / 2, 0.5)

    falls = [
        move
        for move in review.chosen_by(loser)
        if (move.is_fault or len(move.position.movers) > 1)
        and (drop(move) >= MISTAKE or move.gave_up_win)
        and not (move.was_lost or review.outlooks[move.number].winner is Winner.of(loser))
        and is_for_good(move)
    ]
    largest = max(falls, key=drop, default=None)
    for move in reversed(falls):
        loses_at_once = move.is_fault and review.record.positions[move.number].winner
        is_big = largest and drop(move) >= 2 / 3 * drop(largest)
        if loses_at_once or (is_big and chances[move.number - 1] >= _STILL_OPEN):
            return move
    return largest


def lessons_of(review: GameReview, learner: Side | None) -> tuple[Judgement, ...]:
    """The deciding move, then the largest faults while the game was alive, and then the others.
    A turn gives at most one."""

    def worth(move: Judgement) -> tuple[bool, bool, bool, float]:
        before, after = move.side.share(move.before), move.side.share(move.after)
        could_matter = not (move.was_lost or move.keeps_win)
        was_open = move.gave_up_win or (before >= _STILL_OPEN and after <= 1 - _STILL_OPEN)
        weight = _WINNERS_FAULT if review.loser is move.side.other else 1
        loss = max(move.loss, MISTAKE) if move.gave_up_win else move.loss
        return move is review.turning_point, could_matter, could_matter and was_open, weight * loss

    faults = [each for each in review.judgements if each.is_fault and learner in (None, each.side)]
    by_turn: dict[int, Judgement] = {}
    for move in sorted(faults, key=worth, reverse=True):
        by_turn.setdefault(move.number, move)
    return tuple(by_turn.values())[:_MAX_LESSONS]


def headline(review: GameReview) -> str:
    """The story of a game in a few sentences. Each figure in it is a point of the graph."""
    loser, point = review.loser, review.turning_point
    if loser is None:
        sentences = [_without_loser(review)]
    elif not _ends_behind(review, loser):
        sentences = [_lost_off_the_board(review, loser)]
    else:
        account = _decided(review, point) if point else _slipped_away(review, loser)
        sentences = [_unrecorded_loss(review, loser), account]
    return " ".join(filter(None, [*sentences, _last_secret_turn(review)]))


def key_turn(review: GameReview) -> int:
    """The turn after which a board beside the headline shows the most."""
    point, loser = review.turning_point, review.loser
    if not point and loser and _ends_behind(review, loser) and not review.guess:
        *_, point = _decline(review, loser)
    return point.number if point else len(review.turns)


def _chance(review: GameReview, side: Side, turn: int = -1) -> str:
    return share(side, review.chances[turn])


def _without_loser(review: GameReview) -> str:
    record, proven = review.record, review.outlooks[-1].winner
    if record.positions[-1].winner:
        ending = record.positions[-1].ending
        return f"The game was drawn ({ending})." if ending else "The game was drawn."
    when = "when it was drawn" if record.winner else "where the moves end"
    if proven is Winner.DRAW:
        return f"The game was a proven draw {when}."
    for side in Side:
        if _ends_behind(review, side.other, _BEHIND):
            chance = _chance(review, side) + (" and a proven win" if proven else "")
            return f"{side.label} was ahead {when}, with a chance of {chance}."
    return f"The game was level {when}: White's chance was {_chance(review, Side.WHITE)}."


def _lost_off_the_board(review: GameReview, loser: Side) -> str:
    lost = f"{loser.label} {_LOST_BY.get(review.record.cause or '', 'was given the loss')}"
    chance = f"with a chance of {_chance(review, loser)}"
    if review.outlooks[-1].winner is Winner.of(loser):
        return f"{lost} in a won position: the win is proven, {chance} at this level."
    standing = (
        "while a little behind" if _ends_behind(review, loser, _BEHIND) else "in a level game"
    )
    if _ends_behind(review, loser.other, _BEHIND):
        standing = "while ahead"
    return f"{lost} {standing}, {chance}."


def _unrecorded_loss(review: GameReview, loser: Side) -> str:
    if review.record.winner:
        return ""
    if review.outlooks[-1].winner:
        return f"{loser.label} lost: the moves end in a proven win for {loser.other.label}."
    chance = _chance(review, loser)
    return f"{loser.label} had as good as lost where the moves end, with a chance of {chance}."


def _decided(review: GameReview, move: Judgement) -> str:
    side, number = move.side, move.number
    if not move.is_fault:
        return f"A guess decided the game in turn {number}. {guessed(review, move)}"
    opening = f"The game was decided in turn {number}, when {side.label} played {move.move}"
    if len(move.position.movers) == 1:
        better = "was a proven win" if move.gave_up_win else "was better"
        return f"{opening}: {fall(review, move)}. {move.advice} {better}."
    lost = gain(side, review.chances[number - 1], review.chances[number])
    luck = " Bad luck did most of that." if move.loss < lost / 2 else ""
    return (
        f"{opening}. That was an error, {VERDICTS[move.verdict]}: {move.advice} was better. "
        f"Against {side.other.label}'s {review.reply_to(move)}, {fall(review, move)}.{luck}"
    )


def _decline(review: GameReview, side: Side) -> tuple[int, int, Judgement | None]:
    """The turn after which `side` last stood level, the one after which the game was gone, and
    the costliest fault between them."""
    chances = [side.share(each) for each in review.chances]
    first, last = min(review.record.opening_turns, len(review.turns)), len(review.turns)
    start = max((turn for turn in range(first, last) if chances[turn] >= _BEHIND), default=first)
    end = next((turn for turn in range(start + 1, last) if max(chances[turn:]) < _GONE), last)
    while start > first and chances[start] < min(chances[start - 1], 0.5):
        start -= 1
    faults = [
        each for each in review.chosen_by(side) if each.is_fault and start < each.number <= end
    ]
    return start, end, max(faults, key=lambda move: move.loss, default=None)


def _slipped_away(review: GameReview, loser: Side) -> str:
    start, end, costliest = _decline(review, loser)
    before, after = _chance(review, loser, start), _chance(review, loser, end)
    if not costliest and loser.share(review.chances[end]) >= _BEHIND:  # Only a proof says it lost.
        return f"{loser.label} was lost with best play, but had a chance of {after} at this level."
    if loser.share(review.chances[start]) < _BEHIND:
        when = "after the given opening" if start else "from the start"
        return f"{loser.label} was behind {when}, with a chance of {before}, and never drew level."
    text = (
        f"The game slipped away from {loser.label}, whose chance went from {before} "
        f"before turn {start + 1} to {after} after turn {end}."
    )
    if costliest:
        verdict = VERDICTS[costliest.verdict]
        text += f" The largest fault on the way was {verdict}, in turn {costliest.number}."
    return text


def _last_secret_turn(review: GameReview) -> str:
    """Whether the simultaneous turn that ended the game was a guess or an error."""
    if not (review.turns and review.record.positions[-1].winner and len(review.turns[-1]) > 1):
        return ""
    moves = [each for each in review.turns[-1] if review.loser in (None, each.side)]
    if any(each is review.turning_point or each.is_opening for each in moves):
        return ""
    last = f"The last turn, {len(review.turns)}, was"
    if faults := [each for each in moves if each.is_fault]:
        told = (f"{f.side.label}'s {f.move} was {VERDICTS[f.verdict]}" for f in faults)
        return f"{last} an error: {', and '.join(told)}."
    if review.outlooks[-2].winner:
        return f"{last} neither a guess nor an error: the result was already forced."
    return f"{last} a guess. {guessed(review, moves[0]) or 'Both moves were sound.'}"
