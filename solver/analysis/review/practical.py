"""A judgement as it stands between players of a level, and who would have done better."""

from __future__ import annotations

from dataclasses import replace

from solver.core.engine import Candidate, Focus
from solver.core.game import Move
from solver.core.renderer import Comparison

from .level_model import LevelModel
from .searcher import Searcher, outlook_of, scored
from .verdicts import FAULTS, INACCURACY, Judgement, Practical, gain, score_of

_GLANCE = 0.08  # In limits of a turn.
_MODEL_NOISE = 0.04  # Another move must beat best play's by this much, or noise would choose.


def at_level(searcher: Searcher, model: LevelModel, judgement: Judgement, level: int) -> Judgement:
    if level in model.levels:
        judgement = replace(judgement, practical=_practical(searcher, model, judgement, level))
    if judgement.verdict in FAULTS:
        judgement = replace(judgement, found_at=_found_at(searcher, model, judgement))
    return judgement


def _practical(
    searcher: Searcher, model: LevelModel, judgement: Judgement, level: int
) -> Practical:
    position, side, comparison = judgement.position, judgement.side, judgement.comparison

    def practically(candidate: Candidate) -> Candidate:
        score = model.chance_after(position, side, candidate.move, level)
        return replace(candidate, score=score, winner=None)

    def chance(candidate: Candidate) -> float:
        return side.share(score_of(candidate))

    played = practically(comparison.played)
    best = max(played, practically(comparison.best), key=chance)
    moves = dict.fromkeys(model.features.promising_moves(position, side))
    twins = (*comparison.played.same_as, *comparison.best.same_as)
    others = [practically(Candidate(move)) for move in moves if move not in twins]
    for other in sorted(others, key=chance, reverse=True):
        if chance(other) < chance(best) + _MODEL_NOISE:
            break
        # A move that only sets a trap is no advice, unless there is nothing to lose by it.
        looked, comparison = _glance(searcher, comparison, other.move)
        if gain(side, score_of(comparison.played), score_of(looked)) < INACCURACY:
            best = practically(looked)
            break
    if best.move not in comparison.after and best is not played and len(position.movers) == 1:
        _, comparison = _glance(searcher, comparison, best.move)  # The reasons read its ownership.
    comparison = replace(comparison, played=played, best=best)
    return Practical(comparison, model.chance(position, level), judgement.is_opening)


def _glance(searcher: Searcher, comparison: Comparison, move: Move) -> tuple[Candidate, Comparison]:
    """A move by a short search, and the comparison with that search among its analyses."""
    position, side = comparison.analysis.position, comparison.side
    if len(position.movers) > 1:
        return _secret_move(searcher, comparison, move), comparison
    analysis = comparison.after.get(move) or searcher.search(position.after({side: move}), _GLANCE)
    after = outlook_of(analysis)
    looked = Candidate(
        move, after.score, after.winner, line=(move, *after.line), margin=after.margin
    )
    return looked, replace(comparison, after={**comparison.after, move: analysis})


def _secret_move(searcher: Searcher, comparison: Comparison, move: Move) -> Candidate:
    side, played, best = comparison.side, comparison.played, comparison.best
    if move in comparison.analysis.strategies.get(side, {}):
        return Candidate(move, best.score)
    focus = Focus(1, ({side: move}, {side: played.move}))
    analysis = searcher.search(comparison.analysis.position, _GLANCE, focus)
    scores = {each.move: score_of(each) for each in scored(analysis, side)}
    value = outlook_of(analysis).score
    own = scores.get(move, value)
    # A glance may miss what the full search saw, so only its differences are used.
    guesses = (score_of(best) + own - value, score_of(played) + own - scores.get(played.move, own))
    return Candidate(move, min(guesses, key=side.share))


def _found_at(searcher: Searcher, model: LevelModel, judgement: Judgement) -> int | None:
    comparison, side = judgement.comparison, judgement.side
    best = comparison.best
    # A glance is too rough to tell a small loss from none, so a much smaller loss will do.
    tolerance = max(min(INACCURACY, judgement.loss / 2), judgement.loss / 3)

    def avoids_it(move: Move) -> bool:
        if move in (judgement.move, best.move):
            return move == best.move
        looked, _ = _glance(searcher, comparison, move)
        return gain(side, score_of(best), score_of(looked)) < tolerance

    level = model.lowest_level(judgement.position, side, avoids_it)
    # The next level searches much as a review does.
    return level or (model.levels.stop if judgement.sure else None)
