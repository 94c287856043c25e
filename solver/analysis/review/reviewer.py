"""Searches a game from its end to its start, and compares each move with the best one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from solver.analysis.running import RunningAnalysis
from solver.core.engine import Analysis, Candidate, Focus, Limit
from solver.core.errors import BadInput
from solver.core.game import Move, Position, Side, Winner
from solver.core.renderer import Comparison
from solver.records.record import Record

from .verdicts import Judgement, Outlook, Review, loss_of

_CANDIDATES = 5
_SUSPECT_LOSS = 0.05
_RESERVE = 45.0  # For searching again, in limits of a turn. Past it, those searches are shorter.
_SHORTER = 1 / 3
_SECOND_LOOK = 5  # In limits of a turn.
_CLOSE_CALLS, _CLOSE_LOOK = 5, 6  # How many get a long search, and its length in limits of a turn.
_CLOSE_LOSSES = (0.09, 0.5)
_TRUSTED_VISITS = 0.25  # Of the most that any alternative got.
_ALTERNATIVES_TRIED = 3
_ENGINES_OWN_ODDS = 0.05  # A move that a mixed strategy plays this often is the engine's own.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class _Turn:
    judgements: list[Judgement]
    """One for each mover."""
    before: Outlook
    following: Outlook
    """How the position after the turn stood in its own search."""

    @property
    def after(self) -> Outlook:
        first, *others = self.judgements
        return self.following if others else _outlook_of(first.comparison.played)

    @property
    def expects_more_of_the_reply(self) -> bool:
        """Then the next turn's search may have missed a better move, and with it a mistake."""
        replier = self.judgements[0].side.other
        drop = replier.share(self.after.score) - replier.share(self.following.score)
        return drop >= _SUSPECT_LOSS


class Judge:
    """Reviews one game. Going backwards, each search inherits what the later ones proved."""

    def __init__(
        self, running: RunningAnalysis, on_turn: Callable[[], object] = lambda: None
    ) -> None:
        """`on_turn` hears of each turn that is judged."""
        self._running, self._limit, self._on_turn = running, running.limit, on_turn
        self._reserve, self._close_looks = _RESERVE, _CLOSE_CALLS

    def review(self, record: Record, method: str) -> Review:
        following = self._outlook(record.positions[-1])
        turns: list[_Turn] = []  # The last one first.
        for index in reversed(range(len(record.turns))):
            turn = self._judge_turn(record, index, following)
            if turns and turn.expects_more_of_the_reply:
                effort = self._from_reserve(_SECOND_LOOK)
                turns[-1] = self._judge_turn(record, index + 1, turns[-1].following, effort)
                turn = self._judge_turn(record, index, turns[-1].before, self._from_reserve(1))
            turns.append(turn)
            following = turn.before
            self._on_turn()
        turns.reverse()
        outlooks = [following, *(turn.after for turn in turns)]
        return Review(record, [turn.judgements for turn in turns], outlooks, method)

    def _search(self, position: Position, focus: Focus, effort: float = 1) -> Analysis:
        time, nodes = self._limit.time, self._limit.nodes
        limit = Limit(time and time * effort, nodes and math.ceil(nodes * effort))
        return self._running.search(position, limit=limit, focus=replace(focus, broad=True))

    def _from_reserve(self, effort: float) -> float:
        self._reserve -= effort
        return effort if self._reserve >= 0 else effort * _SHORTER

    def _outlook(self, position: Position, effort: float = 1) -> Outlook:
        if position.winner:
            return Outlook(position.winner.score, position.winner)
        return _outlook_of_analysis(self._search(position, Focus(2), effort))

    def _judge_turn(
        self, record: Record, index: int, following: Outlook, first_effort: float = 1
    ) -> _Turn:
        position, moves = record.positions[index], record.moves(index)
        is_opening = index < record.opening_turns

        def compare(effort: float, *rivals: dict[Side, Move]) -> list[Comparison]:
            analysis = self._search(position, Focus(_CANDIDATES, (moves, *rivals)), effort)
            return [_compare(analysis, side, move, following) for side, move in moves.items()]

        comparisons = compare(first_effort)
        if not is_opening and any(map(_is_suspect, comparisons)):
            rivals = [{each.side: each.best.move} for each in comparisons if len(moves) == 1]
            for rival in rivals:  # The move played has had a search from the position after it.
                self._outlook(position.after(rival), self._from_reserve(1))
            comparisons = compare(self._from_reserve(3 - len(rivals)), *rivals)
        if len(moves) == 1:
            (first,) = comparisons
            if self._close_looks and not is_opening and _is_close_call(first, following):
                self._close_looks -= 1
                comparisons = compare(_CLOSE_LOOK, {first.side: first.best.move})
            comparison = self._with_tested_alternative(comparisons[0])
            if comparison is None:  # The position looks lost, which is worth proving.
                (comparison,) = compare(self._from_reserve(2))
                if not comparison.analysis.winner:
                    comparison = replace(comparison, best=comparison.played)
            gave_up_win = _can_win(comparison) and comparison.played.winner is _loss(comparison)
            judgement = Judgement(index + 1, comparison, is_opening, gave_up_win)
            return _Turn([judgement], _outlook_before(comparison), following)
        judgements = []
        for comparison in comparisons:
            escape = self._escape(comparison, moves[comparison.side.other], following)
            judgements.append(Judgement(index + 1, escape or comparison, is_opening, bool(escape)))
        return _Turn(judgements, _outlook_of_analysis(comparisons[0].analysis), following)

    def _with_tested_alternative(self, comparison: Comparison) -> Comparison | None:
        """A move proven lost was searched from the position after it. So must its betters be,
        or a position that was already lost would be blamed on it. None if they all lose."""
        if comparison.played.winner is not _loss(comparison) or comparison.best.winner:
            return comparison
        position, side = comparison.analysis.position, comparison.side
        for candidate in _alternatives(comparison)[:_ALTERNATIVES_TRIED]:
            after = self._outlook(position.after({side: candidate.move}), self._from_reserve(1))
            if after.winner is not _loss(comparison):
                return replace(comparison, best=_with_outlook(candidate, after))
        return None

    def _escape(self, comparison: Comparison, reply: Move, actual: Outlook) -> Comparison | None:
        """In a simultaneous turn, a proven win is kept only if it stands against every reply.
        Gives the comparison against a reply that escapes, if there is one."""
        analysis, side, played = comparison.analysis, comparison.side, comparison.played
        win = Winner.of(side)
        if analysis.winner is not win or played.probability >= _ENGINES_OWN_ODDS:
            return None

        def outlooks() -> Iterator[tuple[Move, Outlook]]:
            yield reply, actual
            for other in analysis.position.legal_moves(side.other):
                turn = {side: played.move, side.other: other}
                yield other, self._outlook(analysis.position.after(turn))

        for other, outlook in outlooks():
            if outlook.winner is not win:
                best = max(analysis.candidates[side], key=lambda each: each.probability)
                return replace(
                    comparison,
                    played=replace(played, score=outlook.score, winner=None),
                    best=replace(best, score=win.score, winner=win),
                    replies={other: 1.0},
                )
        return None


def _compare(analysis: Analysis, side: Side, move: Move, following: Outlook) -> Comparison:
    if len(analysis.position.movers) == 1:
        played, best = _sequential_pair(analysis, side, move, following)
    else:
        played, best = _simultaneous_pair(analysis, side, move)
    comparison = Comparison(side, played, best, analysis, analysis.strategies.get(side.other, {}))
    is_as_good = best.move == move or loss_of(comparison) < _ROUNDING
    return replace(comparison, best=played) if is_as_good else comparison


def _sequential_pair(
    analysis: Analysis, side: Side, move: Move, following: Outlook
) -> tuple[Candidate, Candidate]:
    assert analysis.best is not None
    whole = _outlook_of_analysis(analysis)
    listed = [each for each in analysis.candidates.get(side, ()) if each.score is not None]
    listed = listed or [Candidate(analysis.best, whole.score, whole.winner)]
    played = next((each for each in listed if each.move == move), Candidate(move))
    if analysis.winner is Winner.of(side.other):
        following = replace(following, score=whole.score, winner=whole.winner)
    # Without a winner, 0 or 1 says that every reply that was tried is proven to lose.
    if following.winner or following.score in (0, 1) or played.score is None:
        played = _with_outlook(played, following)
    elif following.line:  # The later search knows the reply better.
        played = replace(played, line=(move, *following.line))
    rival = _strongest([each for each in listed if each.move != move], side) or played
    is_close = _chance(rival, side) - _chance(played, side) < _SUSPECT_LOSS
    return played, played if analysis.best == move and is_close and not played.winner else rival


def _strongest(candidates: list[Candidate], side: Side) -> Candidate | None:
    """Not simply the engine's choice: that leans to the move played, which has the visits of the
    next turn's search as well."""
    hopeful = [each for each in candidates if each.winner is not Winner.of(side.other)]
    enough = _TRUSTED_VISITS * max((each.visits for each in hopeful), default=0)
    trusted = [each for each in hopeful if each.winner or each.visits >= enough]
    return max(trusted, key=lambda each: _chance(each, side), default=None)


def _chance(candidate: Candidate, side: Side) -> float:
    return side.share(_outlook_of(candidate).score)


def _simultaneous_pair(analysis: Analysis, side: Side, move: Move) -> tuple[Candidate, Candidate]:
    listed = [each for each in analysis.candidates.get(side, ()) if each.score is not None]
    played = next((each for each in listed if each.move == move), None)
    if played is None:
        raise _no_scores()
    if analysis.winner in (Winner.WHITE, Winner.BLACK):  # `Judge._escape` looks closer.
        played = replace(played, score=analysis.winner.score, winner=analysis.winner)
        return played, played
    return played, played if played.probability >= _ENGINES_OWN_ODDS else listed[0]


def _is_suspect(comparison: Comparison) -> bool:
    if comparison.played.winner and comparison.best.winner:
        return False
    return loss_of(comparison) >= _SUSPECT_LOSS or (comparison.differs and _can_win(comparison))


def _is_close_call(comparison: Comparison, following: Outlook) -> bool:
    """Whether more search could well change the verdict. The next turn's may see more loss."""
    if comparison.played.winner and comparison.best.winner:
        return False
    least, most = _CLOSE_LOSSES
    doubt = _chance(comparison.played, comparison.side) - comparison.side.share(following.score)
    loss = loss_of(comparison)
    return loss + max(doubt, 0) >= least and loss < most


def _can_win(comparison: Comparison) -> bool:
    return comparison.best.winner is Winner.of(comparison.side)


def _loss(comparison: Comparison) -> Winner:
    return Winner.of(comparison.side.other)


def _alternatives(comparison: Comparison) -> list[Candidate]:
    listed = comparison.analysis.candidates.get(comparison.side) or (comparison.best,)
    others = [each for each in listed if each.move != comparison.played.move and not each.winner]
    return sorted(others, key=lambda each: each.move != comparison.best.move)


def _with_outlook(candidate: Candidate, after: Outlook) -> Candidate:
    line = (candidate.move, *after.line)
    return replace(candidate, score=after.score, winner=after.winner, line=line)


def _outlook_of(candidate: Candidate) -> Outlook:
    assert candidate.score is not None
    return Outlook(candidate.score, candidate.winner, candidate.line)


def _outlook_before(comparison: Comparison) -> Outlook:
    """That the best move found is lost does not prove the position lost."""
    outlook = _outlook_of(comparison.best)
    return outlook if _can_win(comparison) else replace(outlook, winner=comparison.analysis.winner)


def _outlook_of_analysis(analysis: Analysis) -> Outlook:
    movers = analysis.position.movers
    listed = analysis.candidates.get(movers[0], ()) if len(movers) == 1 else ()
    if analysis.score is None:
        # Once every move that it tried is proven lost, an engine chooses one that it never scored.
        if lost := next((each for each in listed if each.winner), None):
            return Outlook(_outlook_of(lost).score)
        raise _no_scores()
    return Outlook(analysis.score, analysis.winner, listed[0].line if listed else ())


def _no_scores() -> BadInput:
    return BadInput(
        "the engine does not score moves within this limit, so it cannot review; "
        "use --engine auto, or a larger --time or --nodes"
    )
