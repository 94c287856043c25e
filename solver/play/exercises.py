"""Exercises, which are puzzles and past lessons, and the answer to each try at one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from solver.analysis.review.reviewer import Reviewer
from solver.analysis.review.wording import comment
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Limit
from solver.core.game import Move, Position, Side, Winner, write_turn
from solver.games.catchup.orientations import orientations, shape
from solver.games.catchup.rules import CatchupPosition
from solver.games.registry import read_engine, read_game

from .puzzles import Puzzle, PuzzleFinder

_JUDGE, _JUDGES_LIMIT = "auto:memory=32", Limit(0.15, 20_000)
_PLAIN_WIN_SHARE = 0.5  # A win is plain once this share of the turns keeps it.


class Exercise(Struct):
    """A puzzle or a lesson. Studies store it, so fields may be added but keep their meaning."""

    kind: Literal["puzzle", "lesson"]
    game: str
    position: str
    side: Side
    level: float
    """A puzzle's level, or that of a lesson's chances."""
    answers: list[Move]
    """A puzzle's winning turns, or a lesson's better move."""
    played: Move | None = None
    """A lesson's fault."""

    @staticmethod
    def of(puzzle: Puzzle) -> Exercise:
        position, answers = puzzle.position, list(puzzle.solutions)
        (side,) = position.movers
        return Exercise("puzzle", position.game.spec, str(position), side, puzzle.level, answers)

    def start(self) -> Position:
        return read_game(self.game).read_position(self.position)

    def key(self) -> str:
        """An id that is the same for the exercise and all its mirror images."""
        if isinstance(start := self.start(), CatchupPosition):
            return shape(start)
        return f"{self.game} {start} {self.side.value}"

    def turned(self, times: int) -> Exercise:
        """The exercise rotated or flipped, another way for each `times`, if the game allows."""
        if not isinstance(start := self.start(), CatchupPosition):
            return self
        images = orientations(start, [*self.answers, *filter(None, [self.played])])
        position, moves = images[times % len(images)]
        played = moves.pop() if self.played else None
        return structs.replace(self, position=str(position), answers=moves, played=played)


class Response(NamedTuple):
    outcome: Literal["wrong", "going on", "solved"]
    text: str
    turns: Sequence[str]
    """The try and what follows it, to put on the board."""


class Referee:
    """Judges tries at exercises. Calls must not overlap, since they share its engines."""

    def __init__(self) -> None:
        self.finder = cache(PuzzleFinder)

    def respond(self, exercise: Exercise, position: Position, move: Move) -> Response:
        """Judges `move` in `position`, which is the exercise's own or, in a puzzle, a later one."""
        if exercise.kind == "lesson":
            return _judge_lesson(exercise, position, move)
        side, finder = exercise.side, self.finder(position.game)
        after = position.after({side: move})
        if finder.solve(after).winner is not Winner.of(side):
            end = finder.played_out(after)
            line = end.history[len(position.history) :]
            how = f" to {line[1]}" if line[1:] else ""
            return Response("wrong", f"{move} loses{how}. {_result_text(end, side.other)}", line)
        if not after.movers:
            return Response("solved", f"{move} wins. {_result_text(after, side)}", [move])
        reply = finder.strongest_turn(after)
        after = after.after({side.other: reply})
        text = f"{move} wins. {side.other.label}'s hardest reply is {reply}."
        if after.movers and len(finder.winning_turns(after) or ()) < _PLAIN_WIN_SHARE * len(
            after.legal_moves()
        ):
            return Response("going on", f"{text} Keep the win.", [move, reply])
        end = finder.played_out(after)
        line = end.history[len(position.history) :]
        return Response("solved", f"{text} The rest is plain. {_result_text(end, side)}", line)

    def reveal(self, exercise: Exercise, position: Position) -> Response:
        """The answer, for somebody who has given up."""
        if exercise.kind == "lesson":
            (move,) = exercise.answers
            turns = [move] if len(position.movers) == 1 else []
            return Response("solved", f"The answer is {move}.", turns)
        finder = self.finder(position.game)
        wins = finder.winning_turns(position) or []
        end = finder.played_out(position)
        first, *_ = line = end.history[len(position.history) :]
        others = [each for each in wins if each != first]
        also = f" So does {' or '.join(others)}." if 0 < len(others) < 3 else ""
        return Response("solved", f"{first} wins.{also} {_result_text(end, exercise.side)}", line)


def _result_text(end: Position, winner: Side) -> str:
    """The groups that decide the game: the largest ones, down to the first that differ."""
    assert isinstance(end, CatchupPosition)
    own, other = end.groups(winner), end.groups(winner.other)
    count = next(n for n in range(1, len(own) + 1) if own[:n] != other[:n])
    what = "groups" if count > 1 else "a group"
    sizes = (_listed_sizes(groups[:count]) for groups in (own, other))
    return "{} ends with {} of {}, against {}.".format(winner.label, what, *sizes)


def _listed_sizes(groups: Sequence[int]) -> str:
    *others, last = map(str, groups or [0])
    return f"{', '.join(others)} and {last}" if others else last


def _judge_lesson(lesson: Exercise, position: Position, move: Move) -> Response:
    """Judges a try by a short search, which never overrules the review on its two moves."""
    side, is_alone = lesson.side, len(position.movers) == 1
    if move in lesson.answers:
        return Response("solved", f"{move} is the answer.", [move] if is_alone else [])
    spec = read_engine(_JUDGE, position.game)
    with RunningAnalysis.open(spec, position.game, _JUDGES_LIMIT, seed=0) as running:
        tried = Reviewer(running).judge(position, side, move, lesson.level, lesson.answers[0])
    if move != lesson.played and not tried.is_fault:
        return Response("solved", comment(tried), [move] if is_alone else [])
    text = "That is the move from the game." if move == lesson.played else comment(tried)
    punishment = tried.reasons[-1] if tried.reasons and tried.reasons[-1].reply else None
    turns = list(tried.comparison.played.line[:4]) if is_alone else []
    if punishment and punishment.reply and not is_alone:
        turns = [write_turn({side: move, side.other: punishment.reply})]
    return Response("wrong", f"{text} {punishment.text}" if punishment else text, turns)
