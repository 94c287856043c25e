"""Catchup puzzles: positions with one to three winning turns, in which the natural turn loses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random
from threading import Event

from solver.analysis.review.skill import LevelSampler, quick_engine
from solver.core.engine import PLAY, Analysis, Control, Focus, Limit
from solver.core.errors import BadInput
from solver.core.game import Game, Move, Position, Side, Winner
from solver.core.levels import TOP_LEVEL
from solver.games.catchup.orientations import shape
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.games.registry import create_engine, read_engine
from solver.games.sparring import sparring_spec
from solver.records.record import Record

EMPTIES_IN_NEW_GAMES, EMPTIES_IN_RECORDS, MAX_EMPTIES = range(7, 16), range(5, 21), 24
_MAX_SOLUTIONS = 3
_TURNS_PER_SOLUTION = 8  # With fewer, a guess would do.
_FIRST_GLANCE = 2  # The level that plays what looks good, without any search.
_STRONG_AND_WEAK_PLAYERS, _AHEAD_CHANCE = ("net:nodes=20", sparring_spec(4)), 0.6
_PROOF_LIMIT = Limit(nodes=50_000_000)
_PLAY_LIMIT = Limit(nodes=200_000)
_TWO_OF_THREE_KEPT = 0.2
_GAMES_IN_VAIN = 500  # After so many games in a row without a new puzzle, there are no more.


@dataclass(frozen=True)
class Puzzle:
    position: CatchupPosition
    solutions: tuple[Move, ...]
    """Every winning turn."""
    level: int
    """The lowest that usually solves it."""
    played: Move | None = None
    """The turn that was played in the game that it comes from."""


class PuzzleFinder:
    def __init__(self, game: Game) -> None:
        if not isinstance(game, Catchup):
            raise BadInput(f"puzzles are for catchup, not {game.name}")
        self._game, self._sampler = game, LevelSampler(game)
        self._prover = create_engine(read_engine("alphabeta:memory=32", game), game)
        self._prover.new_game(0)
        self._opponents = [quick_engine(spec, game) for spec in _STRONG_AND_WEAK_PLAYERS]
        self._player = create_engine(read_engine("auto:memory=16", game), game)
        self._greedy, _ = quick_engine("greedy", game)

    def solve(self, position: Position, focus: Focus = PLAY) -> Analysis:
        if not position.movers:
            return Analysis.of_finished(position)
        return self._prover.search(position, position.movers[0], _PROOF_LIMIT, Control(), focus)

    def winning_turns(self, position: Position) -> list[Move] | None:
        """The turns that win, or None unless every turn is proven."""
        (side,) = position.movers
        turns = self.solve(position, Focus(None)).candidates[side]
        if not all(each.winner for each in turns):
            return None
        return sorted(each.move for each in turns if each.winner is Winner.of(side))

    def at(self, position: Position) -> Puzzle | None:
        """The puzzle that this position makes, or None if it makes none."""
        assert isinstance(position, CatchupPosition)
        if position.empty.bit_count() <= position.layout.stones + 2:  # Nothing is left to foresee.
            return None
        (side,) = position.movers
        self._greedy.new_game(0)
        greedy = self._greedy.search(position, side, Limit(), Control()).best
        natural = {greedy, self._sampler.move(position, side, _FIRST_GLANCE)}
        # Proving a few turns is cheap, and rules most positions out.
        found = self.solve(position, Focus(0, tuple({side: move} for move in natural if move)))
        wins = {each.move for each in found.candidates[side] if each.winner is Winner.of(side)}
        if not wins or wins & natural:
            return None
        solutions = self.winning_turns(position) or ()
        most = min(len(position.legal_moves()) // _TURNS_PER_SOLUTION, _MAX_SOLUTIONS)
        if not 1 <= len(solutions) <= most or not natural.isdisjoint(solutions):
            return None
        if any(self._is_won_by_small_groups(position.after({side: turn})) for turn in solutions):
            return None
        level = self._sampler.lowest_level(position, side, solutions.__contains__) or TOP_LEVEL
        return Puzzle(self._game.read_position(str(position)), tuple(solutions), level)

    def played_out(self, position: Position) -> Position:
        """The end of the game, after the winner's strongest turns and the loser's hardest ones."""
        while position.movers:
            position = position.after({position.movers[0]: self.strongest_turn(position)})
        return position

    def strongest_turn(self, position: Position) -> Move:
        """The turn that wins by the most or, in a lost position, that is hardest to answer."""
        self._player.new_game(0)
        move = self._player.search(position, position.movers[0], _PLAY_LIMIT, Control()).best
        assert move is not None
        return move

    def _is_won_by_small_groups(self, position: Position) -> bool:
        """Whether the two largest groups end level. Nobody can foresee a win by the third."""
        end = self.played_out(position)
        assert isinstance(end, CatchupPosition)
        return end.groups(Side.WHITE)[:2] == end.groups(Side.BLACK)[:2]

    def in_record(self, record: Record, empties: range, side: Side | None) -> Iterator[Puzzle]:
        """The puzzles in a game's positions. With a `side`, only those in which it is to move."""
        for index, position in enumerate(record.positions):
            assert isinstance(position, CatchupPosition)
            is_wanted = position.movers and side in (None, *position.movers)
            if (
                is_wanted
                and position.empty.bit_count() in empties
                and (puzzle := self.at(position))
            ):
                yield replace(puzzle, played=next(iter(record.turns[index:]), None))

    def in_new_games(
        self, empties: range, seed: int, stop: Event | None = None
    ) -> Iterator[Puzzle]:
        """Puzzles from games that it plays: at most one from each, so no two share a board."""
        if empties.start >= (cells := len(self._game.cells.bit)):
            raise BadInput(f"`empties`: this board has only {cells} cells")
        random, seen, in_vain = Random(seed), set(), 0
        while in_vain < _GAMES_IN_VAIN and not (stop and stop.is_set()):
            in_vain += 1
            positions = self._play_close_game(random.getrandbits(48), random.choice(empties))
            found = (self.at(each) for each in positions if each.empty.bit_count() in empties)
            puzzle = next(filter(None, found), None)
            if not puzzle or (_is_two_of_three(puzzle) and random.random() > _TWO_OF_THREE_KEPT):
                continue
            if shape(puzzle.position) not in seen:
                seen.add(shape(puzzle.position))
                in_vain = 0
                yield puzzle

    def _play_close_game(self, seed: int, empties: int) -> Iterator[CatchupPosition]:
        """The positions of a game from about so many empty cells on. Only close games hold
        puzzles, so the side that is ahead plays a low level, and the other a high one."""
        position = self._game.start()
        for engine, _ in self._opponents:
            engine.new_game(seed)
        while position.movers:
            if position.empty.bit_count() <= empties + 2:
                yield position
            (side,) = position.movers
            for engine, limit in self._opponents:
                found = engine.search(position, side, limit, Control())
                if position.history[1:] and side.share(found.score or 0) < _AHEAD_CHANCE:
                    break
            assert found.best is not None
            position = position.after({side: found.best})


def _is_two_of_three(puzzle: Puzzle) -> bool:
    """Whether the solutions take any two of three cells. Nearly half of all puzzles do."""
    turns = [set(move.split(",")) for move in puzzle.solutions]
    shared = set.intersection(*turns)
    varying = [turn - shared for turn in turns]
    return list(map(len, varying)) == [2, 2, 2] and len(set.union(*varying)) == 3


def missed_first(puzzles: Iterable[Puzzle]) -> Iterator[Puzzle]:
    """The puzzles without mirror images, first those in which a losing turn was played."""
    seen: set[str] = set()
    later: dict[str, Puzzle] = {}
    for puzzle in puzzles:
        key = shape(puzzle.position)
        if puzzle.played in (None, *puzzle.solutions):
            later.setdefault(key, puzzle)
        elif key not in seen:
            seen.add(key)
            yield puzzle
    yield from (puzzle for key, puzzle in later.items() if key not in seen)
