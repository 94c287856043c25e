"""The verdicts of a game in which both players move at once.

A move is judged against the opponent's best mix. What the move that really came adds to that, or
takes from it, is luck.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from solver.core.engine import Analysis, Focus
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison
from solver.records.record import Record

from .chances import Chances
from .searcher import GLANCE, Searcher, no_scores, outlook_of, scored
from .verdicts import INACCURACY, GameReview, Judgement, Outlook, gain, grade, score_of

_CANDIDATES = 5
_SECOND_LOOK = 3.0  # In multiples of one turn's search.
_ENGINES_OWN_ODDS = 0.05  # A move that a mixed strategy plays this often is the engine's own.
_ROUNDING = 1e-3
_REPLIES_WEIGHED = 40


def judge_turns(
    searcher: Searcher, chances: Chances, record: Record, reserve: float
) -> tuple[list[list[Judgement]], list[Outlook]]:
    turns: list[list[Judgement]] = []
    outlooks = [outlook_of(searcher.search(record.positions[-1]))]
    deadline = searcher.spent + len(record.positions) + reserve
    for index in reversed(range(len(record.turns))):
        position, is_opening = record.positions[index], index < record.opening_turns
        may_look_again = not is_opening and searcher.spent + index + _SECOND_LOOK <= deadline
        turn = judge_moves(searcher, chances, position, record.moves(index), may_look_again)
        turns.insert(0, [replace(each, is_opening=is_opening) for each in turn])
        outlooks.insert(0, outlook_of(turns[0][0].comparison.analysis))
        searcher.report_progress(len(turns) / len(record.turns))
    return turns, outlooks


def judge_moves(
    searcher: Searcher,
    chances: Chances,
    position: Position,
    moves: Mapping[Side, Move],
    may_look_again: bool = True,
) -> Iterator[Judgement]:
    """`moves` may be those of one side or of both."""

    def judged(comparison: Comparison) -> Judgement:
        best, played = comparison.best, comparison.played
        return Judgement(comparison, chances.of(best, position), chances.of(played, position))

    def look(effort: float) -> list[Judgement]:
        analysis = searcher.search(position, effort, Focus(_CANDIDATES, (moves,)))
        return [judged(_compare(analysis, side, move)) for side, move in moves.items()]

    judgements = first = look(1)
    if may_look_again and any(grade(each.by_best_play.loss) for each in first):
        judgements = look(_SECOND_LOOK)
    for earlier, judgement in zip(first, judgements, strict=True):
        judgement.sure = abs(grade(earlier.loss) - grade(judgement.loss)) <= 1
        escape = _escape(searcher, judgement.comparison, moves.get(judgement.side.other))
        yield replace(judged(escape), gave_up_win=True) if escape else judgement


def _compare(analysis: Analysis, side: Side, move: Move) -> Comparison:
    listed = scored(analysis, side)
    played = next((each for each in listed if each.move == move), None)
    if played is None:
        raise no_scores()
    value = outlook_of(analysis).score
    best = max(listed, key=lambda each: (each.probability, side.share(score_of(each))))
    is_decided = analysis.winner in (Winner.WHITE, Winner.BLACK)  # `_escape` looks closer.
    is_as_good = best.move == move or gain(side, value, score_of(played)) < _ROUNDING
    if is_decided or is_as_good or played.probability >= _ENGINES_OWN_ODDS:
        best = played = replace(played, score=value, winner=analysis.winner if is_decided else None)
    replies = analysis.strategies.get(side.other, {})
    return Comparison(side, played, replace(best, score=value), analysis, replies)


def _escape(searcher: Searcher, comparison: Comparison, reply: Move | None) -> Comparison | None:
    """A proven win is kept only if it stands against every reply. Gives the comparison against a
    reply that escapes, if there is one."""
    analysis, side, played = comparison.analysis, comparison.side, comparison.played
    win = Winner.of(side)
    if analysis.winner is not win or played.probability >= _ENGINES_OWN_ODDS:
        return None
    for other in filter(None, [reply, *analysis.position.legal_moves(side.other)]):
        after = analysis.position.after({side: played.move, side.other: other})
        if (outlook := outlook_of(searcher.search(after))).winner is not win:
            best = max(analysis.candidates[side], key=lambda each: each.probability)
            return replace(
                comparison,
                played=replace(played, score=outlook.score, winner=outlook.winner),
                best=replace(best, score=win.score, winner=win),
                replies={other: 1.0},
            )
    return None


def weigh_guesses(searcher: Searcher, review: GameReview, loser: Side) -> None:
    """A sound move that lost the game, at the turning point or the end, gets the odds of that."""
    for move in review.chosen_by(loser):
        is_telling = move is review.turning_point or review.record.positions[move.number].winner
        if is_telling and not (move.is_fault or move.was_lost):
            move.guess_odds = _guess_odds(searcher, review, move)


def _guess_odds(searcher: Searcher, review: GameReview, move: Judgement) -> float:
    """How often the opponent's best mix leaves the move about as badly off as the reply it met."""
    side, replies = move.side, move.comparison.replies
    met, outcome = review.reply_to(move), review.outlooks[move.number]
    likeliest = sorted(replies, key=replies.__getitem__, reverse=True)[:_REPLIES_WEIGHED]
    harmful = total = replies.get(met, 0.0)
    for reply in (each for each in likeliest if each != met):
        after = move.position.after({side: move.move, side.other: reply})
        score = outlook_of(searcher.search(after, GLANCE)).score
        total += replies[reply]
        if gain(side, score, outcome.score) < INACCURACY:
            harmful += replies[reply]
    return harmful / (total or 1)
