"""What the engine tells a person who plays: how it stands, and what a move is worth."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from solver.analysis.review.reviewer import Reviewer
from solver.analysis.review.searcher import Searcher, outlook_of
from solver.analysis.review.verdicts import Judgement
from solver.analysis.review.wording import best_play, chance, findable, lead
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Analysis, Focus
from solver.core.game import Move, Position, Side
from solver.core.renderer import percent
from solver.io.terminal import table
from solver.records.record import describe_result

_MOVES_SHOWN = 5
_TURNS_OF_A_LINE = 3
_EFFORT = 4  # In limits of a turn, which is about what judging a move takes.


class Coach:
    def __init__(self, running: RunningAnalysis, level: int) -> None:
        """The practical chances are those between two players of `level`."""
        self._running, self._searcher, self._level = running, Searcher(running), level

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self._running)

    def judge(self, position: Position, side: Side, move: Move) -> Judgement:
        return self._reviewer.judge(position, side, move, self._level)

    def evaluation(self, position: Position, side: Side) -> list[str]:
        """The chances, and a table of the side's best moves."""
        analysis = self._searcher.search(position, _EFFORT, Focus(_MOVES_SHOWN))
        model, level = self._reviewer.model, self._level
        rows = [["Move", f"Level {level}", "Best play", "Margin", "Play it"]]
        for each in analysis.candidates.get(side, ()):
            at_level = ""
            if level in model.levels:
                at_level = percent(side.share(model.chance_after(position, side, each.move, level)))
            margin = "" if each.margin is None else lead(each.margin, side)
            odds = percent(each.probability) if each.probability else ""
            rows.append([each.move, at_level, chance(each, side), margin, odds])
        filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
        moves = (
            table(list(zip(*filled, strict=True)), "<>>>>"[: len(filled)], "  ") if filled else []
        )
        return [self._standing(analysis, side), *moves]

    def trial(self, position: Position, side: Side, moves: Mapping[Side, Move]) -> list[str]:
        """How it would stand after a whole turn. Nothing, while a secret reply is open."""
        if len(moves) < len(position.movers):
            return []
        after = position.after(moves)
        if after.winner:
            return [f"That ends the game. {describe_result(after.winner, None)}."]
        analysis = self._searcher.search(after, _EFFORT)
        line = outlook_of(analysis).line[:_TURNS_OF_A_LINE]
        return [self._standing(analysis, side), *[f"Expected next: {' '.join(line)}"] * bool(line)]

    def _standing(self, analysis: Analysis, side: Side) -> str:
        outlook, model = outlook_of(analysis), self._reviewer.model
        text = f"{side.label}'s chance: "
        if self._level in model.levels:
            practical = percent(side.share(model.chance(analysis.position, self._level)))
            text += f"{practical} between level {self._level} players, "
        text += f"{chance(outlook, side)} with best play."
        if outlook.margin is not None:
            text += f" Expected finish: {lead(outlook.margin, side)}."
        return text


def explanation(fault: Judgement) -> str:
    """The better move and why, for somebody who has given up finding it."""
    reasons = " ".join(reason.text for reason in fault.explanation)
    return f"Better was {fault.advice}. {reasons} {best_play(fault)} {findable(fault)}".rstrip()
