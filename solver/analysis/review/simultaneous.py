"""Best play's verdicts in a game where both players move at once.

A move is judged against the opponent's best mix. What the move that really came adds to that, or
takes from it, is luck.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from solver.core.engine import Analysis, Focus
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison

from .searcher import Searcher, no_scores, outlook_of, scored
from .verdicts import (
    INACCURACY,
    Guess,
    Judgement,
    Outlook,
    gain,
    grade,
    loss_of,
    score_of,
)

_CANDIDATES = 5
_SECOND_LOOK = 3.0  # In limits of a turn.
_ENGINES_OWN_ODDS = 0.05  # A move that a mixed strategy plays this often is the engine's own.
_ROUNDING = 1e-3
_DECISIVE_LUCK = 0.15
_REPLIES_WEIGHED, _GLANCE = 40, 0.1


def judge_turns(
    searcher: Searcher,
    positions: Sequence[Position],
    opening_turns: int,
    reserve: float,
    on_progress: Callable[[float], object],
) -> tuple[list[list[Judgement]], list[Outlook]]:
    turns: list[list[Judgement]] = []
    outlooks = [outlook_of(searcher.search(positions[-1]))]
    deadline = searcher.spent + len(positions) + reserve
    for index in reversed(range(len(positions) - 1)):
        moves = positions[index].read_turn(positions[index + 1].history[-1])
        may_look_again = searcher.spent + index + _SECOND_LOOK <= deadline
        judgements = judge_moves(
            searcher, positions[index], moves, index < opening_turns, may_look_again
        )
        before = outlook_of(judgements[0].comparison.analysis)
        white, black = (each.loss for each in judgements)
        luck = outlooks[0].score - before.score + white - black
        turns.insert(0, [replace(each, luck=luck) for each in judgements])
        outlooks.insert(0, before)
        on_progress(len(turns) / (len(positions) - 1))
    return turns, outlooks


def judge_moves(
    searcher: Searcher,
    position: Position,
    moves: Mapping[Side, Move],
    is_opening: bool = False,
    may_look_again: bool = True,
) -> list[Judgement]:
    """`moves` may be those of one side or of both."""

    def compare(effort: float) -> list[Comparison]:
        analysis = searcher.search(position, effort, Focus(_CANDIDATES, (moves,)))
        return [_compare(analysis, side, move) for side, move in moves.items()]

    comparisons = first = compare(1)
    if may_look_again and not is_opening and any(grade(loss_of(each)) for each in first):
        comparisons = compare(_SECOND_LOOK)
    judgements = []
    for earlier, comparison in zip(first, comparisons, strict=True):
        escape = _escape(searcher, comparison, moves.get(comparison.side.other))
        sure = bool(escape) or abs(grade(loss_of(earlier)) - grade(loss_of(comparison))) <= 1
        number = len(position.history) + 1
        judgements.append(
            Judgement.of(number, escape or comparison, is_opening, bool(escape), sure)
        )
    return judgements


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
                played=replace(played, score=outlook.score, winner=None),
                best=replace(best, score=win.score, winner=win),
                replies={other: 1.0},
            )
    return None


def deciding_guess(
    searcher: Searcher,
    turns: Sequence[Sequence[Judgement]],
    outlooks: Sequence[Outlook],
    loser: Side,
) -> Guess | None:
    """The turn in which luck cost the loser most, of those after which it never stood level."""
    guesses = list(_unlucky_moves(turns, outlooks, loser))
    if not guesses:
        return None
    _, index, judgement = max(guesses, key=lambda each: each[0])
    replies = judgement.comparison.replies
    likeliest = sorted(replies, key=replies.__getitem__, reverse=True)[:_REPLIES_WEIGHED]
    harmful = 0.0
    for reply in likeliest:
        after = judgement.position.after({loser: judgement.move, loser.other: reply})
        score = outlook_of(searcher.search(after, _GLANCE)).score
        harmful += replies[reply] * (gain(loser, score, outlooks[index + 1].score) < INACCURACY)
    return Guess(judgement.number, loser, harmful / (sum(map(replies.__getitem__, likeliest)) or 1))


def _unlucky_moves(
    turns: Sequence[Sequence[Judgement]], outlooks: Sequence[Outlook], loser: Side
) -> Iterator[tuple[float, int, Judgement]]:
    for index in reversed(range(len(turns))):
        if loser.share(outlooks[index + 1].score) >= 0.5 - INACCURACY:
            return
        (judgement,) = (each for each in turns[index] if each.side is loser)
        if (harm := gain(loser, 0, judgement.luck or 0)) >= _DECISIVE_LUCK:
            yield harm, index, judgement
