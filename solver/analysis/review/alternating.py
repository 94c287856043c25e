"""The verdicts of a game in which the players take turns.

Each position has one value: the better, for its mover, of the next position's value and of the
best other move, its rival. So what a later search learns reaches every earlier turn.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from solver.core.engine import Analysis, Candidate, Focus
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison
from solver.records.record import Record

from .chances import Chances, as_estimate
from .searcher import Searcher, outlook_of, scored
from .verdicts import BLUNDER, INACCURACY, MISTAKE, Judgement, Outlook, gain, grade, score_of

_CANDIDATES = 5
_TRUSTED_VISITS = 0.25  # Of the most that any other move got.
_SCORE_SLACK, _MARGIN_SLACK = 0.04, 0.3  # What hindsight may add to a loss in any case.
_NEGLIGIBLE = 0.02  # The engine's own choice is still the best move after a loss this small.
_SECOND_LOOK, _LONGEST_LOOK = 2.0, 16.0  # In limits of a turn. Each look is twice the last.
_RIVALS_SHARE = 0.4  # Of a look, for the position after the better move.
_LEAST_NEED = 0.03


def _with_hindsight(rival: float, played: float, following: float, slack: float) -> float:
    """A rival's figure, once later turns have moved that of the move played to `following`. What
    they teach mostly holds for the rival too, so the gap stays near that of the one search."""
    gap = rival - played
    low, high = sorted((0.6 * gap, 1.3 * gap))
    return following + min(max(rival - following, low - slack), high + slack)


@dataclass
class _Turn:
    """What the searches of one position have found."""

    side: Side
    move: Move
    analysis: Analysis
    reached: Position
    chances: Chances
    is_opening: bool
    next_effort: float = _SECOND_LOOK
    after: dict[Move, Analysis] = field(default_factory=dict)
    """The rivals that have had a search from the position after them."""
    earlier_loss: float | None = None
    """By the search before `analysis`."""
    played: Candidate = field(init=False)
    best: Candidate = field(init=False)
    """These two include what the later turns have found, and `back_up` sets them."""

    def chance(self, move: Candidate) -> float:
        """The mover's own."""
        return self.side.share(self.chances.of(move, self.analysis.position))

    def proof(self, move: Candidate) -> float:
        """The mover's proven result, or a half. It counts for more than any estimate."""
        return self.side.share(move.winner.score) if move.winner else 0.5

    @property
    def searched(self) -> Candidate:
        """The move played, by this position's search alone."""
        listed = scored(self.analysis, self.side)
        return next((each for each in listed if each.move == self.move), Candidate(self.move))

    @property
    def rival(self) -> Candidate | None:
        """The strongest other move. That is not simply the engine's choice, which leans to the
        move played, since that has the visits of the next turn's search as well."""
        analysis, twins = self.analysis, {self.move, *self.searched.same_as}
        listed = scored(analysis, self.side)
        if not listed and analysis.best is not None:
            listed = [Candidate(analysis.best, outlook_of(analysis).score, analysis.winner)]
        others = [
            self._with_proof(each) for each in listed if not twins & {each.move, *each.same_as}
        ]
        lost = Winner.of(self.side.other)
        others = [each for each in others if each.winner is not lost] or others
        enough = _TRUSTED_VISITS * max((each.visits for each in others), default=0)
        return max(
            others, key=lambda m: (self.proof(m), m.visits >= enough, self.chance(m)), default=None
        )

    def _with_proof(self, move: Candidate) -> Candidate:
        after = self.after.get(move.move)
        if after and after.winner and not move.winner:
            return replace(move, score=after.winner.score, winner=after.winner, margin=after.margin)
        return move

    def back_up(self, following: Outlook) -> Outlook:
        """This position's value, given the next one's."""
        searched, rival = self.searched, self.rival
        self.best = self.played = replace(
            searched,
            score=following.score,
            winner=following.winner,
            line=(self.move, *following.line),
            margin=searched.margin if following.margin is None else following.margin,
        )
        if rival and (self.reached.movers or rival.winner is not following.winner):
            is_tidier = self._only_gains_stones(rival)
            self.best = rival if is_tidier else self._better(self._in_hindsight(rival))
        best = self.best
        # That the best move found is lost does not prove the position lost.
        is_proven = best.winner in (Winner.of(self.side), self.analysis.winner)
        return Outlook(score_of(best), best.winner if is_proven else None, best.line, best.margin)

    def _only_gains_stones(self, rival: Candidate) -> bool:
        """In a rout the chances no longer tell moves apart. Without this, the stones that are lost
        later would count against every earlier position."""
        played = self.played
        if not rival.winner or rival.winner is not played.winner or played.margin is None:
            return False
        stones = 0 if rival.margin is None else gain(self.side, rival.margin, played.margin)
        return stones >= 1 and self.chance(rival) - self.chance(played) < _NEGLIGIBLE

    def _in_hindsight(self, rival: Candidate) -> Candidate:
        searched, played = self.searched, self.played
        if searched.score is None or rival.winner is not played.winner:
            return rival
        score, margin = score_of(rival), rival.margin
        if not rival.winner:
            score = _with_hindsight(score, searched.score, score_of(played), _SCORE_SLACK)
            score = as_estimate(score)
        if margin is not None and searched.margin is not None and played.margin is not None:
            margin = _with_hindsight(margin, searched.margin, played.margin, _MARGIN_SLACK)
            if rival.winner:  # The winner's largest group cannot be the smaller one.
                margin = max(margin, 0) if rival.winner is Winner.WHITE else min(margin, 0)
        return replace(rival, score=score, margin=margin)

    def _better(self, rival: Candidate) -> Candidate:
        """A rival that is better by one figure is raised to the move played in the other, so that
        the chance and best play agree on the best move."""
        played, own_chance = self.played, self.chance(self.played)
        proof_gain = self.proof(rival) - self.proof(played)
        score_gain = gain(self.side, score_of(rival), score_of(played))
        least = _NEGLIGIBLE if self.analysis.best == self.move else 0
        is_better = self.chance(rival) - own_chance > least or score_gain >= INACCURACY
        if proof_gain < 0 or not (proof_gain or is_better):
            return played
        if score_gain < 0:
            rival = replace(rival, score=played.score)
        return replace(rival, margin=played.margin) if self.chance(rival) < own_chance else rival

    def own_loss(self) -> float | None:
        """By this position's search alone. It is negative if the move played is the better one."""
        searched, rival = self.searched, self.rival
        if searched.score is None or rival is None:
            return None
        return self.chance(rival) - self.chance(searched)

    def losses(self) -> list[float]:
        """The loss in hindsight, and then by this position's last two searches alone."""
        alone = (self.own_loss(), self.earlier_loss)
        loss = self.chance(self.best) - self.chance(self.played)
        return [loss, *(max(each, 0) for each in alone if each is not None)]

    def hidden_loss(self) -> float:
        """How much worse the later turns find the move played than this position's search does."""
        searched = self.searched
        return 0 if searched.score is None else self.chance(searched) - self.chance(self.played)

    def is_sure(self) -> bool:
        if self.played.winner and self.best.winner and self.played.winner is not self.best.winner:
            return True
        loss, *others = self.losses()
        if loss >= BLUNDER and min(others, default=loss) < 0.8 * BLUNDER:
            return False
        return all(abs(grade(each) - grade(loss)) <= 1 for each in others)

    def doubt(self, expected: Candidate) -> float:
        """How much another look is needed, from 0 to about 1. `expected` is how the search of the
        turn before saw this position."""
        played, best = self.played, self.best
        if played.winner is Winner.of(self.side) or (played.winner and self.analysis.winner):
            return 0
        if expected.winner and not self.analysis.winner:  # The proof is at hand, but not its move.
            return math.inf
        if self.is_opening:
            return 0
        loss = max(*self.losses(), (self.own_loss() or 0) + self.hidden_loss())
        if not (grade(loss) or best.winner):
            # If the turn before expected more of this one, its search may have missed a move.
            if expected.score is not None and self.chance(expected) - self.chance(best) >= MISTAKE:
                return 0.5
            return 0.6 * self.chance(best) * (1 - self.chance(best))
        is_checked = self.is_sure() and (best.winner or best.move in self.after)
        return (0.5 if is_checked else 1) * (0.5 + min(loss / BLUNDER, 1))

    def look_again(self, searcher: Searcher) -> None:
        """The move played has had a search from the position after it, so its rival gets one."""
        position, effort, rival = self.analysis.position, self.next_effort, self.rival
        self.next_effort *= 2
        if rival and not rival.winner:
            after = position.after({self.side: rival.move})
            self.after[rival.move] = searcher.search(after, effort * _RIVALS_SHARE)
            effort *= 1 - _RIVALS_SHARE
        self.earlier_loss = self.own_loss()
        focus = _focus(self.side, self.move, rival.move if rival else None)
        self.analysis = searcher.search(position, effort, focus)

    def judgement(self, following: Analysis) -> Judgement:
        side, played, best = self.side, self.played, self.best
        gave_up_win = best.winner is Winner.of(side) and side.share(score_of(played)) < 0.5
        before = self.chances.of(best, self.analysis.position)
        after, loss = self.chances.of(played, self.reached), self.losses()[0]
        # A lead grows a little safer as the board fills. That alone is nobody's fault.
        if not (grade(loss) or gave_up_win):
            before = side.share(min(side.share(after) + loss, 1)) if loss else after
        before = max(before, after, key=side.share)
        analyses = {**self.after, self.move: following}
        comparison = Comparison(side, played, best, self.analysis, {}, analyses)
        return Judgement(comparison, before, after, self.is_opening, gave_up_win, self.is_sure())


def judge_turns(
    searcher: Searcher, chances: Chances, record: Record, reserve: float, rival: Move | None = None
) -> tuple[list[list[Judgement]], list[Outlook]]:
    """Searches the turns from the last to the first, and then spends `reserve` on those in doubt.
    `rival` is a known good first turn."""
    positions, count = record.positions, len(record.turns)
    end = searcher.search(positions[-1])
    turns: list[_Turn] = []
    for index in reversed(range(count)):
        ((side, move),) = record.moves(index).items()
        found = searcher.search(positions[index], 1, _focus(side, move, None if index else rival))
        is_opening = index < record.opening_turns
        turns.insert(0, _Turn(side, move, found, positions[index + 1], chances, is_opening))
        searcher.report_progress(len(turns) / (count + reserve))
    outlooks, deadline = _back_up(turns, end), searcher.spent + reserve
    while turn := _most_in_doubt(turns, left := deadline - searcher.spent):
        searcher.report_progress((count + max(reserve - left, 0)) / (count + reserve))
        if turn is turns[-1] and not end.winner:
            end = searcher.search(turn.reached, turn.next_effort * _RIVALS_SHARE)
        elif turn.hidden_loss() >= MISTAKE:  # The tree has forgotten the refutation.
            searcher.search(turn.reached, turn.next_effort * _RIVALS_SHARE)
        turn.look_again(searcher)
        outlooks = _back_up(turns, end)
    analyses = [*(turn.analysis for turn in turns), end]
    return [[turn.judgement(analyses[number])] for number, turn in enumerate(turns, 1)], outlooks


def _back_up(turns: Sequence[_Turn], end: Analysis) -> list[Outlook]:
    outlooks = [outlook_of(end)]
    for turn in reversed(turns):
        outlooks.insert(0, turn.back_up(outlooks[0]))
    return outlooks


def _most_in_doubt(turns: Sequence[_Turn], effort_left: float) -> _Turn | None:
    needs = {
        index: turn.doubt(turns[index - 1].searched if index else turn.played) / turn.next_effort
        for index, turn in enumerate(turns)
        if turn.next_effort <= min(effort_left, _LONGEST_LOOK)
    }
    index = max(needs, key=needs.__getitem__, default=None)
    return turns[index] if index is not None and needs[index] >= _LEAST_NEED else None


def _focus(side: Side, *moves: Move | None) -> Focus:
    return Focus(_CANDIDATES, tuple({side: move} for move in moves if move))
