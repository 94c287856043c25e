"""Sentences that the text report, the page and the coach share."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from solver.core.engine import Candidate
from solver.core.game import Side, Winner
from solver.core.renderer import percent

from .lessons import loser_of
from .verdicts import (
    FAULTS,
    INACCURACY,
    GameReview,
    Guess,
    Judgement,
    Outlook,
    Verdict,
    gain,
    score_of,
)

_NOTABLE_SWING = 0.1
_HOPELESS = 0.2
_VERDICTS = {
    Verdict.OPENING: "part of the opening",
    Verdict.BEST: "the best move",
    Verdict.GOOD: "a good move",
    Verdict.INACCURACY: "an inaccuracy",
    Verdict.MISTAKE: "a mistake",
    Verdict.BLUNDER: "a blunder",
}


def chance(of: Candidate | Outlook, side: Side) -> str:
    if of.winner is Winner.DRAW:
        return "proven draw"
    if of.winner is not None:
        return "proven win" if of.winner is Winner.of(side) else "proven loss"
    return "not searched" if of.score is None else percent(side.share(of.score))


def lead(margin: float, side: Side) -> str:
    """An expected margin, as one side sees it."""
    own = round(margin if side is Side.WHITE else -margin, 1)
    return f"{abs(own):.1f} {'ahead' if own > 0 else 'behind'}" if own else "even"


def standing(outlook: Outlook) -> str:
    if outlook.winner is None:
        return f"White {percent(outlook.score)}, Black {percent(1 - outlook.score)}"
    if outlook.winner is Winner.DRAW:
        return "a proven draw"
    return f"a proven win for {outlook.winner.value.capitalize()}"


def swing(judgement: Judgement) -> str:
    """What a move did to the practical chances and the margin."""
    side, practical = judgement.side, judgement.practical
    before, after, best = (
        percent(side.share(each))
        for each in (practical.before, practical.score, practical.best_score)
    )
    text = f"{side.label}'s chance " + (
        f"stayed at {after}" if before == after else f"went from {before} to {after}"
    )
    if not practical.comparison.differs or best == after:
        return f"{text}."
    text += f"; {practical.best} {'keeps it at' if best == before else 'makes it'} {best}."
    played, better = practical.comparison.played.margin, practical.comparison.best.margin
    if played is not None and better is not None and gain(side, better, played) >= 0.1:
        text += f" Expected finish: {lead(played, side)}, against {lead(better, side)}."
    return text


def best_play(judgement: Judgement) -> str:
    side, comparison = judgement.side, judgement.comparison
    played, best = chance(comparison.played, side), chance(comparison.best, side)
    doubt = "" if judgement.sure else " A longer search may judge otherwise."
    if comparison.played.winner and not comparison.differs:
        return f"With best play it is a {played} for {side.label} either way."
    figures = f"{played}, against {best} with {comparison.best.move}"
    figures = figures if comparison.differs and played != best else played
    if judgement.verdict not in FAULTS and side.share(score_of(comparison.best)) < _HOPELESS:
        return f"With best play {side.label} was already losing ({best}).{doubt}"
    return f"With best play it is {_VERDICTS[judgement.verdict]} ({figures}).{doubt}"


def findable(judgement: Judgement) -> str:
    if judgement.verdict not in FAULTS:
        return ""
    if judgement.found_at is None:
        return "No level is sure to do better."
    if judgement.found_at == 1:
        return "Even a random move usually avoids a fault here."
    return f"Level {judgement.found_at} is the lowest that usually avoids a fault here."


def comment(judgement: Judgement) -> str:
    """The answer to a tried move. It does not give away the better move of a fault."""
    side, practical = judgement.side, judgement.practical
    played, best = (percent(side.share(each)) for each in (practical.score, practical.best_score))
    if practical.verdict in FAULTS:
        return (
            f"{judgement.move} is {_VERDICTS[practical.verdict]}: "
            f"{side.label}'s chance is {played}, where a better move gives {best}."
        )
    if judgement.verdict in FAULTS:
        exact, better = (
            chance(each, side) for each in (judgement.comparison.played, judgement.comparison.best)
        )
        return (
            f"{judgement.move} will do at this level ({side.label}'s chance: {played}), but with "
            f"best play it is {_VERDICTS[judgement.verdict]} ({exact}, against {better})."
        )
    verdict = Verdict.BEST if judgement.verdict is Verdict.BEST else practical.verdict
    if judgement.comparison.played.winner is Winner.of(side.other):
        verdict = practical.verdict  # Best play calls every move in a lost position the best.
    return f"{judgement.move} is {_VERDICTS[verdict]}. {side.label}'s chance is {played}."


def levels_line(review: GameReview) -> str:
    played = [
        f"{side.label} played like level {level:.1f}"
        for side, level in review.levels.items()
        if level is not None
    ]
    return (
        f"{', and '.join(played)}. "
        * bool(played)
        + f"Chances are for two level {review.level} players. "
        "Levels are this program's engines, from 1 to 8, and not rated people."
    )


def headline(review: GameReview) -> str:
    """Where and how the game was decided."""
    fault, guess, loser = review.deciding_move, review.guess, loser_of(review.record)
    told = [
        *([_thrown_away(review, fault)] if fault else []),
        *([_guessed(review, guess)] if guess else []),
    ]
    if told:
        return " ".join(told)
    end = review.outlooks[-1]
    if review.record.positions[-1].movers:
        if loser is None or loser.share(end.score) >= 0.5 - INACCURACY:
            white = percent(end.practical)
            return (
                f"The game was not decided on the board. Where the moves end, White's chance is "
                f"{white} (with best play: {standing(end)})."
            )
    elif loser is None:
        return "The game was drawn."
    return f"No single move of {loser.label}'s threw the game away."


def _thrown_away(review: GameReview, fault: Judgement) -> str:
    side, number = fault.side, fault.number
    if review.guess and review.guess.number >= number:
        opening = f"{side.label} took a needless risk in turn {number}, with {fault.move}"
    else:
        opening = f"The game was decided in turn {number}, when {side.label} played {fault.move}"
    if fault.practical.verdict in FAULTS:
        return f"{opening}. {swing(fault)}"
    text = f"{opening}, but only by best play: {fault.advice} was the last chance."
    own = (each for each in review.chosen_by(side) if each.number < number)
    missed = [each for each in own if each.practical.verdict in FAULTS]
    if worst := max(missed, key=lambda each: each.practical.loss, default=None):
        text += f" In practice, turn {worst.number} cost {side.label} most."
    return text


def _guessed(review: GameReview, guess: Guess) -> str:
    turn = {each.side: each for each in review.turns[guess.number - 1]}
    mine, theirs = turn[guess.loser], turn[guess.loser.other]
    me, them = guess.loser.label, guess.loser.other.label
    sound = "" if mine.verdict in FAULTS else " was sound, but"
    text = (
        f"A guess decided the game in turn {guess.number}: "
        f"{me}'s {mine.move}{sound} met {them}'s {theirs.move}."
    )
    if not guess.odds:
        return f"{text} {them}'s best mix has no such reply, so it was a gamble that paid."
    return (
        f"{text} Against {them}'s best mix, it goes that badly {percent(guess.odds)} of the time."
    )


def story(review: GameReview) -> str:
    """How the game went, beyond its lessons."""
    return " ".join(_story(review))


def _story(review: GameReview) -> Iterator[str]:
    outlooks, end = review.outlooks, len(review.turns)
    if not review.lessons:
        yield "The search found no move that gave much away."
        swings = [abs(after.score - before.score) for before, after in pairwise(outlooks)]
        if max(swings, default=0) >= _NOTABLE_SWING and not review.guess:
            number = swings.index(max(swings)) + 1
            before, after = (standing(each) for each in outlooks[number - 1 : number + 1])
            yield f"The chances moved most in turn {number}: from {before} to {after}."
    decided = end
    while decided and outlooks[end].winner and outlooks[decided - 1].winner is outlooks[end].winner:
        decided -= 1
    if decided < end:
        when = f"After turn {decided}" if decided else "From the start"
        yield f"{when} it was {standing(outlooks[end])}, and stayed so."
