"""The verdicts of a game in which the players take turns.

Each position has one value: the better, for its mover, of the next position's value and of the
best other move, its rival. So what a later search learns reaches every earlier turn.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from solver.core.engine import Analysis, Candidate, Focus
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison

from .chances import Chances
from .searcher import Searcher, outlook_of, scored
from .verdicts import BLUNDER, INACCURACY, MISTAKE, Judgement, Outlook, gain, grade, score_of

_CANDIDATES = 5
_TRUSTED_VISITS = 0.25  # Of the most that any other move got.
_SCORE_SLACK, _MARGIN_SLACK = 0.04, 0.3  # What hindsight may add to a loss in any case.
_LEAST_SCORE = 0.001  # An estimate must not look like a proof.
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
    chances: Chances
    is_opening: bool
    next_effort: float = _SECOND_LOOK
    after: dict[Move, Analysis] = field(default_factory=dict)
    """The rivals that have had a search from the position after them."""
    earlier_loss: float | None = None
    """By the search before `analysis`."""

    def chance(self, move: Candidate) -> float:
        """The mover's own."""
        return self.side.share(self.chances.of(move, self.analysis.position))

    def rank(self, move: Candidate) -> tuple[float, float]:
        """A proof counts for more than any estimate."""
        return self.side.share(move.winner.score) if move.winner else 0.5, self.chance(move)

    @property
    def played(self) -> Candidate:
        listed = scored(self.analysis, self.side)
        return next((each for each in listed if each.move == self.move), Candidate(self.move))

    @property
    def rival(self) -> Candidate | None:
        """The strongest other move. That is not simply the engine's choice, which leans to the
        move played, since that has the visits of the next turn's search as well."""
        analysis, twins = self.analysis, (self.move, *self.played.same_as)
        listed = scored(analysis, self.side)
        if not listed and analysis.best is not None:
            listed = [Candidate(analysis.best, outlook_of(analysis).score, analysis.winner)]
        others = [
            self._with_proof(each)
            for each in listed
            if {each.move, *each.same_as}.isdisjoint(twins)
        ]
        others = [
            each for each in others if each.winner is not Winner.of(self.side.other)
        ] or others
        enough = _TRUSTED_VISITS * max((each.visits for each in others), default=0)

        def trusted_rank(move: Candidate) -> tuple[float, bool, float]:
            proof, chance = self.rank(move)
            return proof, move.visits >= enough, chance

        return max(others, key=trusted_rank, default=None)

    def _with_proof(self, move: Candidate) -> Candidate:
        after = self.after.get(move.move)
        if after and after.winner and not move.winner:
            return replace(move, score=after.winner.score, winner=after.winner, margin=after.margin)
        return move

    @property
    def own_loss(self) -> float | None:
        """By this position's search alone. It is negative if the move played is the better one."""
        played, rival = self.played, self.rival
        if played.score is None or rival is None:
            return None
        return self.chance(rival) - self.chance(played)

    def compare(self, following: Outlook, ends_game: bool) -> Comparison:
        searched, rival = self.played, self.rival
        played = replace(
            searched,
            score=following.score,
            winner=following.winner,
            line=(self.move, *following.line),
            margin=searched.margin if following.margin is None else following.margin,
        )
        best = played
        if rival and not (ends_game and rival.winner is played.winner):
            best = self._better(played, self._in_hindsight(rival, searched, played))
        return Comparison(self.side, played, best, self.analysis, {}, self.after)

    def _in_hindsight(self, rival: Candidate, searched: Candidate, played: Candidate) -> Candidate:
        if searched.score is None or rival.winner is not played.winner:
            return rival
        score, margin = score_of(rival), rival.margin
        if not rival.winner:
            score = _with_hindsight(score, searched.score, score_of(played), _SCORE_SLACK)
            score = min(max(score, _LEAST_SCORE), 1 - _LEAST_SCORE)
        if margin is not None and searched.margin is not None and played.margin is not None:
            margin = _with_hindsight(margin, searched.margin, played.margin, _MARGIN_SLACK)
            if rival.winner:  # The winner's largest group cannot be the smaller one.
                margin = max(margin, 0) if rival.winner is Winner.WHITE else min(margin, 0)
        return replace(rival, score=score, margin=margin)

    def _better(self, played: Candidate, rival: Candidate) -> Candidate:
        """A rival that is better by one figure is raised to the move played in the other, so that
        the chance and best play agree on the best move."""
        side = self.side
        (own_proof, own_chance), (proof, chance) = self.rank(played), self.rank(rival)
        score_gain = gain(side, score_of(rival), score_of(played))
        least = _NEGLIGIBLE if self.analysis.best == self.move else 0
        is_better = chance - own_chance > least or score_gain >= INACCURACY
        if proof < own_proof or (proof == own_proof and not is_better):
            return played
        if score_gain < 0:
            rival = replace(rival, score=played.score)
        return replace(rival, margin=played.margin) if self.chance(rival) < own_chance else rival

    def loss(self, comparison: Comparison) -> float:
        return self.chance(comparison.best) - self.chance(comparison.played)

    def hidden_loss(self, comparison: Comparison) -> float:
        """How much worse the later turns find the move played than this position's search does."""
        played = self.played
        return 0 if played.score is None else self.chance(played) - self.chance(comparison.played)

    def outlook(self, comparison: Comparison) -> Outlook:
        """That the best move found is lost does not prove the position lost."""
        best = comparison.best
        is_proven = best.winner in (Winner.of(self.side), self.analysis.winner)
        return Outlook(score_of(best), best.winner if is_proven else None, best.line, best.margin)

    def losses(self, comparison: Comparison) -> list[float]:
        """The loss by each way of measuring it."""
        others = (each for each in (self.own_loss, self.earlier_loss) if each is not None)
        return [self.loss(comparison), *(max(each, 0) for each in others)]

    def is_sure(self, comparison: Comparison) -> bool:
        played, best = comparison.played, comparison.best
        if played.winner and best.winner and played.winner is not best.winner:
            return True
        loss, *others = self.losses(comparison)
        if loss >= BLUNDER and min(others, default=loss) < 0.8 * BLUNDER:
            return False
        return all(abs(grade(each) - grade(loss)) <= 1 for each in others)


class Line:
    """The turns of a game, searched from the last to the first and then again where in doubt."""

    def __init__(
        self,
        searcher: Searcher,
        chances: Chances,
        positions: Sequence[Position],
        opening_turns: int = 0,
    ) -> None:
        self._searcher, self._chances = searcher, chances
        self._positions, self._opening_turns = positions, opening_turns
        self._turns: list[_Turn] = []
        self._end: Analysis

    def judge(
        self, reserve: float, on_progress: Callable[[float], object], rival: Move | None = None
    ) -> tuple[list[list[Judgement]], list[Outlook]]:
        """`reserve` is the effort for second looks. `rival` is a known good first turn."""
        searcher, count = self._searcher, len(self._positions) - 1
        self._end = searcher.search(self._positions[-1])
        for index in reversed(range(count)):
            position = self._positions[index]
            ((side, move),) = position.read_turn(self._positions[index + 1].history[-1]).items()
            asked = (move, rival) if rival and not index else (move,)
            analysis = searcher.search(position, 1, _focus(side, asked))
            turn = _Turn(side, move, analysis, self._chances, index < self._opening_turns)
            self._turns.insert(0, turn)
            on_progress(len(self._turns) / (count + reserve))
        deadline = searcher.spent + reserve
        while (doubted := self._most_in_doubt(left := deadline - searcher.spent)) is not None:
            on_progress((count + max(reserve - left, 0)) / (count + reserve))
            self._look_again(doubted)
        comparisons, outlooks = self._back_up()
        return [[self._judgement(*each)] for each in enumerate(comparisons)], outlooks

    def _back_up(self) -> tuple[list[Comparison], list[Outlook]]:
        comparisons: list[Comparison] = []
        outlooks = [outlook_of(self._end)]
        for turn, after in zip(reversed(self._turns), reversed(self._positions), strict=False):
            comparisons.append(turn.compare(outlooks[-1], not after.movers))
            outlooks.append(turn.outlook(comparisons[-1]))
        return comparisons[::-1], outlooks[::-1]

    def _most_in_doubt(self, effort_left: float) -> int | None:
        needs = {
            index: self._doubt(index, comparison) / turn.next_effort
            for index, (turn, comparison) in enumerate(
                zip(self._turns, self._back_up()[0], strict=True)
            )
            if turn.next_effort <= min(effort_left, _LONGEST_LOOK)
        }
        index = max(needs, key=needs.__getitem__, default=None)
        return index if index is not None and needs[index] >= _LEAST_NEED else None

    def _doubt(self, index: int, comparison: Comparison) -> float:
        """How much another look at a turn is needed, from 0 to about 1."""
        turn, played, best = self._turns[index], comparison.played, comparison.best
        if played.winner is Winner.of(turn.side) or (played.winner and turn.analysis.winner):
            return 0
        expected = self._turns[index - 1].played if index else played
        if expected.winner and not turn.analysis.winner:  # The proof is at hand, but not its move.
            return math.inf
        if turn.is_opening:
            return 0
        loss = max(*turn.losses(comparison), (turn.own_loss or 0) + turn.hidden_loss(comparison))
        if not (grade(loss) or best.winner):
            # If the turn before expected more of this one, its search may have missed a move.
            if expected.score is not None and turn.chance(expected) - turn.chance(best) >= MISTAKE:
                return 0.5
            return 0.6 * turn.chance(best) * (1 - turn.chance(best))
        is_checked = turn.is_sure(comparison) and (best.winner or best.move in turn.after)
        return (0.5 if is_checked else 1) * (0.5 + min(loss / BLUNDER, 1))

    def _look_again(self, index: int) -> None:
        """The move played has had a search from the position after it, so its rival gets one."""
        searcher, turn, position = self._searcher, self._turns[index], self._positions[index]
        effort, asked = turn.next_effort, [turn.move]
        turn.next_effort *= 2
        comparison = self._back_up()[0][index]
        if turn is self._turns[-1] and not self._end.winner:
            self._end = searcher.search(self._positions[-1], effort * _RIVALS_SHARE)
        elif turn.hidden_loss(comparison) >= MISTAKE:  # The tree has forgotten the refutation.
            searcher.search(self._positions[index + 1], effort * _RIVALS_SHARE)
        if rival := turn.rival:
            asked.append(rival.move)
        if rival and not rival.winner:
            after = position.after({turn.side: rival.move})
            turn.after[rival.move] = searcher.search(after, effort * _RIVALS_SHARE)
            effort *= 1 - _RIVALS_SHARE
        turn.earlier_loss = turn.own_loss
        turn.analysis = searcher.search(position, effort, _focus(turn.side, asked))

    def _judgement(self, index: int, comparison: Comparison) -> Judgement:
        turn, played, best = self._turns[index], comparison.played, comparison.best
        side, position = turn.side, self._positions[index + 1]
        following = self._turns[index + 1].analysis if turn is not self._turns[-1] else self._end
        gave_up_win = best.winner is Winner.of(side) and side.share(score_of(played)) < 0.5
        before = self._chances.of(best, turn.analysis.position)
        after, loss = self._chances.of(played, position), turn.loss(comparison)
        # A lead grows a little safer as the board fills. That alone is nobody's fault.
        if not (grade(loss) or gave_up_win):
            before = side.share(min(side.share(after) + loss, 1)) if loss else after
        before = max(before, after, key=side.share)
        return Judgement(
            len(position.history),
            replace(comparison, after={**turn.after, turn.move: following}),
            before,
            after,
            turn.is_opening,
            gave_up_win,
            turn.is_sure(comparison),
        )


def _focus(side: Side, moves: Sequence[Move]) -> Focus:
    return Focus(_CANDIDATES, tuple({side: move} for move in moves))
