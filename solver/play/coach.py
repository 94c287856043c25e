"""What the engine tells a person who plays: how it stands, and what a move is worth."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from solver.analysis.review.chances import Chances
from solver.analysis.review.reviewer import Reviewer
from solver.analysis.review.searcher import Searcher, for_the_whole_game, outlook_of, scored
from solver.analysis.review.verdicts import Judgement, Outlook
from solver.analysis.review.wording import findable, lead, share, with_best_play
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Analysis, Candidate, Focus
from solver.core.game import Move, Position, Side
from solver.core.renderer import percent
from solver.io.terminal import table
from solver.records.record import describe_result

_MOVES_SHOWN, _OTHER_HINTS = 5, 2
_TURNS_OF_A_LINE = 3
_EFFORT = 4  # In limits of a turn, which is about what judging a move takes.


class Coach:
    def __init__(self, running: RunningAnalysis, level: float) -> None:
        """The chances are those between two players of `level`."""
        self._running, self._searcher = running, Searcher(running)
        self._chances = Chances(running.game, level)

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self._running)

    def judge(self, position: Position, side: Side, move: Move) -> Judgement:
        return self._reviewer.judge(position, side, move, self._chances.level)

    def hint(self, analysis: Analysis, side: Side) -> str:
        """The move that `analysis` advises, and the next best."""
        assert analysis.best is not None
        if len(strategy := analysis.strategies.get(side, {})) > 1:
            mix = ", ".join(f"{move} ({percent(odds)})" for move, odds in strategy.items())
            return f"Hint: choose by chance among {mix}."
        analysis = for_the_whole_game(analysis)

        def chance(of: Candidate | Outlook) -> str:
            if of.winner:
                return with_best_play(of, side)
            return share(side, self._chances.of(of, analysis.position))

        others = [each for each in scored(analysis, side) if each.move != analysis.best]
        also = ", ".join(f"{each.move} ({chance(each)})" for each in others[:_OTHER_HINTS])
        title = "Hint, from the opening book" if analysis.book else "Hint"
        text = f"{title}: {analysis.best} ({side.label}'s chance: {chance(outlook_of(analysis))})."
        return f"{text} Next best: {also}." if also else text

    def evaluation(self, position: Position, side: Side) -> list[str]:
        """The chances, and a table of the side's best moves."""
        analysis = self._searcher.search(position, _EFFORT, Focus(_MOVES_SHOWN))
        rows = [["Move", "Chance", "Best play", "Margin", "Play it"]]
        for each in analysis.candidates.get(side, ()):
            chance = "" if each.score is None else share(side, self._chances.of(each, position))
            margin = "" if each.margin is None else lead(each.margin, side)
            odds = percent(each.probability) if each.probability else ""
            rows.append([each.move, chance, with_best_play(each, side), margin, odds])
        filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
        moves = (
            table(list(zip(*filled, strict=True)), "<>>>>"[: len(filled)], "  ") if filled else []
        )
        return [self._describe_chances(analysis, side), *moves]

    def trial(self, position: Position, side: Side, moves: Mapping[Side, Move]) -> list[str]:
        """Lines on the chances after a whole turn. Empty while a secret reply is missing."""
        if len(moves) < len(position.movers):
            return []
        after = position.after(moves)
        if after.winner:
            return [f"That ends the game. {describe_result(after.winner, None)}."]
        analysis = self._searcher.search(after, _EFFORT)
        line = outlook_of(analysis).line[:_TURNS_OF_A_LINE]
        expected = [f"Expected next: {' '.join(line)}"] if line else []
        return [self._describe_chances(analysis, side), *expected]

    def _describe_chances(self, analysis: Analysis, side: Side) -> str:
        outlook = outlook_of(analysis)
        chance = share(side, self._chances.of(outlook, analysis.position))
        text = (
            f"{side.label}'s chance: {chance} between level {self._chances.level:g} players, "
            f"{with_best_play(outlook, side)} with best play."
        )
        if outlook.margin is not None:
            text += f" Expected finish: {lead(outlook.margin, side)}."
        return text + " This is from the opening book." * analysis.book


def explanation(fault: Judgement) -> str:
    """The better move and why, for somebody who has given up finding it."""
    reasons = " ".join(reason.text for reason in fault.reasons)
    return f"Better was {fault.advice}. {reasons} {findable(fault)}".rstrip()
