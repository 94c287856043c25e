"""Sentences about one move, which the text report, the page, PGN and the coach share."""

from __future__ import annotations

from solver.core.engine import Candidate
from solver.core.game import Side, Winner
from solver.core.renderer import percent

from .verdicts import GameReview, Judgement, Outlook, Verdict, gain

VERDICTS = {
    Verdict.OPENING: "part of the opening",
    Verdict.BEST: "the best move",
    Verdict.GOOD: "a good move",
    Verdict.INACCURACY: "an inaccuracy",
    Verdict.MISTAKE: "a mistake",
    Verdict.BLUNDER: "a blunder",
}


def share(side: Side, chance: float) -> str:
    """A side's share of White's chance. Only a result or a proof is exactly 0 or 1."""
    own = side.share(chance)
    return f"{own:.0%}" if own in (0, 1) else percent(own)


def with_best_play(of: Candidate | Outlook, side: Side) -> str:
    if of.winner is Winner.DRAW:
        return "proven draw"
    if of.winner is not None:
        return "proven win" if of.winner is Winner.of(side) else "proven loss"
    return "not searched" if of.score is None else percent(side.share(of.score))


def lead(margin: float, side: Side) -> str:
    """An expected margin, as one side sees it."""
    own = round(gain(side, margin, 0), 1)
    return f"{abs(own):.1f} {'ahead' if own > 0 else 'behind'}" if own else "even"


def _surely(move: Judgement) -> str:
    """The win that was there is proven, but its loss may only be estimated."""
    return "" if move.comparison.played.winner else "probably "


def lost_win(move: Judgement) -> str:
    return f"It {_surely(move)}gave away the proven win that {move.advice} keeps."


def swing(move: Judgement) -> str:
    """What a move did to the chance and the margin, and what is proven about that."""
    side, played, best = move.side, move.comparison.played, move.comparison.best
    before, after = share(side, move.before), share(side, move.after)
    whose = f"{side.label}'s chance"
    if len(move.position.movers) > 1:
        whose = f"Against {side.other.label}'s best mix, {whose}"
    if before == after or not move.is_fault:
        sentences = [f"{whose} is {after}."]
    else:
        sentences = [f"{whose} fell from {before} to {after}; {best.move} was better."]
        own, better = played.margin, best.margin
        if own is not None and better is not None and gain(side, better, own) >= 0.1:
            sentences.append(f"Expected finish: {lead(own, side)}, against {lead(better, side)}.")
    if move.gave_up_win:
        sentences.append(lost_win(move))
    elif move.is_fault and move.keeps_win:
        sentences.append("The win is still proven, but harder to play.")
    elif move.is_fault and move.was_lost:
        sentences.append(f"A perfect opponent wins either way, but {best.move} resists better.")
    return " ".join(sentences)


def best_play(move: Judgement) -> str:
    """The engine's own figures, for somebody who asks for them."""
    side, comparison = move.side, move.comparison
    played, best = (with_best_play(each, side) for each in (comparison.played, comparison.best))
    other = f", against {best} after {move.advice}" if played != best else ""
    return f"{side.label}'s chance with best play: {played}{other}."


def findable(move: Judgement) -> str:
    if not move.is_fault:
        return ""
    doubt = "" if move.sure else " A longer search may judge otherwise."
    if move.found_at is None:
        return f"No level is sure to do better.{doubt}"
    if move.found_at == 1:
        return f"Even a random move usually does better here.{doubt}"
    return f"Level {move.found_at} is the lowest that usually finds a good move here.{doubt}"


def comment(move: Judgement) -> str:
    """The answer to a tried move. It does not give away the better move of a fault."""
    side, text = move.side, f"{move.move} is {VERDICTS[move.verdict]}"
    chance = f"{side.label}'s chance is {share(side, move.after)}"
    if not move.is_fault:
        return f"{text}. {chance}."
    proof = f" It {_surely(move)}gives away a proven win." if move.gave_up_win else ""
    return f"{text}: {chance}, where a better move gives {share(side, move.before)}.{proof}"


def fall(review: GameReview, move: Judgement) -> str:
    """What the graph shows across the move's turn."""
    before, after = (share(move.side, review.chances[move.number - step]) for step in (1, 0))
    return f"{move.side.label}'s chance fell from {before} to {after}"


def guessed(review: GameReview, move: Judgement) -> str:
    """For a sound move that lost by a guess, what it met and how likely that was."""
    if move.guess_odds is None:
        return ""
    them = move.side.other.label
    odds = (
        f"Against {them}'s best mix, it goes that badly {percent(move.guess_odds)} of the time."
        if move.guess_odds
        else f"That reply is not in {them}'s best mix, so it was a gamble that paid."
    )
    met = f"{move.side.label}'s {move.move} was sound, but met {them}'s {review.reply_to(move)}"
    return f"{met}, and {fall(review, move)}. {odds}"


def levels_line(review: GameReview) -> str:
    played = [
        f"{side.label} played like level {skill.value:.1f} ({skill.low:.1f} to {skill.high:.1f})."
        if skill
        else f"{side.label}'s moves cannot tell a level."
        for side, skill in review.skills.items()
    ]
    if not any(review.skills.values()):
        played = ["The moves cannot tell the players' levels."]
    return (
        f"{' '.join(played)} Chances are for two level {review.level:g} players. "
        "Levels are this program's engines, from 1 to 8, and not rated people."
    )
