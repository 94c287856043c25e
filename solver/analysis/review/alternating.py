"""Best play's verdicts in a game where the players take turns.

Each position has one value: the better, for its mover, of the next position's value and of the
best other move. So what a later search learns reaches every earlier turn, and a turn's best score
is the score of the turn before.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from solver.core.engine import Analysis, Candidate, Focus
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison

from .searcher import Searcher, outlook_of, scored
from .verdicts import (
    BLUNDER,
    INACCURACY,
    MISTAKE,
    Judgement,
    Outlook,
    gain,
    grade,
    loss_of,
    score_of,
)

_CANDIDATES = 5
_TRUSTED_VISITS = 0.25  # Of the most that any other move got.
_LEAST_OF_OWN_LOSS, _MOST_OF_OWN_LOSS = 0.6, 1.1
_SLACK = 0.9 * INACCURACY
_STEADY_BLUNDER = 0.2  # The least that a sure blunder has lost in either of the last two searches.
_LEAST_CHANCE = 0.001  # An estimate must not look like a proof.
_ROUNDING = 1e-6
_SECOND_LOOK, _LONGEST_LOOK = 2.0, 16.0  # In limits of a turn. Each look is twice the last.
_RIVALS_SHARE = 0.4  # Of a look, for the position after the better move.
_LEAST_NEED = 0.03


@dataclass
class _Turn:
    """What the searches of one position have found."""

    side: Side
    move: Move
    analysis: Analysis
    is_opening: bool
    next_effort: float = _SECOND_LOOK
    after: dict[Move, Analysis] = field(default_factory=dict)
    """The rivals that have had a search from the position after them."""
    earlier_loss: float | None = None
    """By the search before `analysis`."""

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
        hopeful = [each for each in others if each.winner is not Winner.of(self.side.other)]
        enough = _TRUSTED_VISITS * max((each.visits for each in hopeful), default=0)
        trusted = [each for each in hopeful if each.winner or each.visits >= enough]
        return max(trusted, key=lambda each: self.side.share(score_of(each)), default=None)

    def _with_proof(self, candidate: Candidate) -> Candidate:
        after = self.after.get(candidate.move)
        if after and after.winner and not candidate.winner:
            return replace(candidate, score=after.winner.score, winner=after.winner)
        return candidate

    @property
    def own_loss(self) -> float | None:
        """By this position's search alone. It is negative if the move played is the better one."""
        played, rival = self.played, self.rival
        if played.score is None or rival is None:
            return None
        return gain(self.side, score_of(rival), played.score)

    def compare(self, following: Outlook) -> Comparison:
        searched, rival = self.played, self.rival
        played = replace(
            searched,
            score=following.score,
            winner=following.winner,
            line=(self.move, *following.line),
            margin=searched.margin if following.margin is None else following.margin,
        )
        if rival and not rival.winner and not played.winner:
            rival = replace(rival, score=self._rivals_score(score_of(rival), following.score))
        comparison = Comparison(self.side, played, rival or played, self.analysis, {}, self.after)
        is_own_choice = self.analysis.best == self.move and not played.winner
        if loss_of(comparison) < (_SLACK / 2 if is_own_choice else _ROUNDING):
            return replace(comparison, best=played)
        return comparison

    def _rivals_score(self, searched: float, following: float) -> float:
        """What later turns teach about the move played mostly holds for its rival too. So the
        rival moves along as far as it must for the loss to stay near that of one search."""
        if (own := self.own_loss) is None:
            return searched
        least = min(_LEAST_OF_OWN_LOSS * own, own)
        most = max(_MOST_OF_OWN_LOSS * own, min(own + _SLACK, _SLACK))
        loss = min(max(gain(self.side, searched, following), least), most)
        chance = min(max(self.side.share(following) + loss, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        return self.side.share(chance)

    def hidden_loss(self, comparison: Comparison) -> float:
        """How much worse the later turns find the move played than this position's search does."""
        searched = self.played.score
        return 0 if searched is None else gain(self.side, searched, score_of(comparison.played))

    def outlook(self, comparison: Comparison) -> Outlook:
        """That the best move found is lost does not prove the position lost."""
        best = comparison.best
        is_proven = best.winner in (Winner.of(self.side), self.analysis.winner)
        winner = best.winner if is_proven else None
        return Outlook(score_of(best), winner, best.line, self.analysis.margin)

    def losses(self, comparison: Comparison) -> list[float]:
        """The loss by each way of measuring it."""
        if comparison.played.winner and comparison.best.winner:
            return [loss_of(comparison)]
        others = (each for each in (self.own_loss, self.earlier_loss) if each is not None)
        losses = [loss_of(comparison), *(max(each, 0) for each in others)]
        if not grade(losses[0]) and self.own_loss is not None:
            losses.append(max(self.own_loss + self.hidden_loss(comparison), 0))
        return losses

    def is_sure(self, comparison: Comparison) -> bool:
        played, best = comparison.played, comparison.best
        if played.winner and best.winner:
            return True
        loss, *others = self.losses(comparison)
        if grade(loss) and not best.winner and best.move not in self.after and loss < 2 * BLUNDER:
            return False
        if loss >= BLUNDER and min(others, default=loss) < _STEADY_BLUNDER:
            return False
        return all(abs(grade(each) - grade(loss)) <= 1 for each in others)


class Line:
    """The turns of a game, searched from the last to the first and then again where in doubt."""

    def __init__(
        self, searcher: Searcher, positions: Sequence[Position], opening_turns: int = 0
    ) -> None:
        self._searcher, self._positions, self._opening_turns = searcher, positions, opening_turns
        self._turns: list[_Turn] = []
        self._end: Analysis

    def judge(
        self, reserve: float, on_progress: Callable[[float], object]
    ) -> tuple[list[list[Judgement]], list[Outlook]]:
        """`reserve` is the effort for second looks."""
        searcher, count = self._searcher, len(self._positions) - 1
        self._end = searcher.search(self._positions[-1])
        for index in reversed(range(count)):
            position = self._positions[index]
            ((side, move),) = position.read_turn(self._positions[index + 1].history[-1]).items()
            analysis = searcher.search(position, 1, Focus(_CANDIDATES, ({side: move},)))
            self._turns.insert(0, _Turn(side, move, analysis, index < self._opening_turns))
            on_progress(len(self._turns) / (count + reserve))
        deadline = searcher.spent + reserve
        while (doubted := self._most_in_doubt(left := deadline - searcher.spent)) is not None:
            on_progress(1 - left / (count + reserve))
            self._look_again(doubted)
        comparisons, outlooks = self._back_up()
        return [[self._judgement(*each)] for each in enumerate(comparisons)], outlooks

    def _back_up(self) -> tuple[list[Comparison], list[Outlook]]:
        comparisons, outlooks = [], [outlook_of(self._end)]
        for turn in reversed(self._turns):
            comparisons.append(turn.compare(outlooks[-1]))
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
        turn, played, best = self._turns[index], comparison.played, comparison.best
        if played.winner is Winner.of(turn.side) or (played.winner and turn.analysis.winner):
            return 0
        expected = self._turns[index - 1].played if index else played
        if expected.winner and not turn.analysis.winner:  # The proof is at hand, but not its move.
            return math.inf
        losses = turn.losses(comparison)
        if turn.is_opening or not (grade(max(losses)) or best.winner):
            # If the turn before expected more of this one, its search may have missed a move.
            missed = gain(turn.side, expected.score or score_of(best), score_of(best))
            openness = 4 * score_of(best) * (1 - score_of(best))
            return 0 if turn.is_opening else 0.5 if missed >= INACCURACY else 0.15 * openness
        if not turn.is_sure(comparison) or not (best.winner or best.move in turn.after):
            return 1
        # Near the end of the game, a longer search may well turn an estimate into a proof.
        return 0.3 if min(losses) >= 2 * BLUNDER and not played.winner else 0.6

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
        if (rival := turn.rival) and not rival.winner:
            after = position.after({turn.side: rival.move})
            turn.after[rival.move] = searcher.search(after, effort * _RIVALS_SHARE)
            effort *= 1 - _RIVALS_SHARE
            asked.append(rival.move)
        turn.earlier_loss = turn.own_loss
        focus = Focus(_CANDIDATES, tuple({turn.side: move} for move in asked))
        turn.analysis = searcher.search(position, effort, focus)

    def _judgement(self, index: int, comparison: Comparison) -> Judgement:
        turn, played, best = self._turns[index], comparison.played, comparison.best
        following = self._turns[index + 1].analysis if turn is not self._turns[-1] else self._end
        comparison = replace(comparison, after={**turn.after, turn.move: following})
        lost = best.winner is Winner.of(turn.side) and played.winner is Winner.of(turn.side.other)
        number = len(self._positions[index + 1].history)
        return Judgement.of(number, comparison, turn.is_opening, lost, turn.is_sure(comparison))
