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
_LEAST_SHARE_AVOIDED = 2 / 3  # A glance is too rough to tell a small loss from none.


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
        analysis = searcher.search(position, _GLANCE, Focus(1, ({side: move},)))
        listed = [each for each in scored(analysis, side) if each.move == move]
        # Too short a search may miss what the full one saw, so only the loss is taken from it.
        loss = outlook_of(analysis).score - score_of(listed[0]) if listed else 0
        return Candidate(move, score_of(comparison.best) - loss), comparison
    analysis = comparison.after.get(move) or searcher.search(position.after({side: move}), _GLANCE)
    after = outlook_of(analysis)
    looked = Candidate(
        move, after.score, after.winner, line=(move, *after.line), margin=after.margin
    )
    return looked, replace(comparison, after={**comparison.after, move: analysis})


def _found_at(searcher: Searcher, model: LevelModel, judgement: Judgement) -> int | None:
    comparison, side = judgement.comparison, judgement.side
    best = comparison.best
    tolerance = max(INACCURACY, (1 - _LEAST_SHARE_AVOIDED) * judgement.loss)

    def avoids_it(move: Move) -> bool:
        if move in (judgement.move, best.move):
            return move == best.move
        looked, _ = _glance(searcher, comparison, move)
        return gain(side, score_of(best), score_of(looked)) < tolerance

    level = model.lowest_level(judgement.position, side, avoids_it)
    # The next level searches much as a review does.
    return level or (model.levels.stop if judgement.sure else None)
