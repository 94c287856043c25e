"""The self-play games that Catchup's studies share.

A tournament would repeat a game when its engine has no chance in it, and random openings are not
strong play. So these games draw their first turns from the engine's own candidates.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property, partial
from random import Random

import solver

from ..lab import SEED, Lab
from . import board

SIZE = 5
RULES = ("standard", "classic", "lead")
VARIED_TURNS, VARIED_AMONG = 8, 5
IN_DOUBT = 0.05
"""Nearer to 0 or 1 than this, many turns are equally good, and the choice says little."""


@dataclass(frozen=True)
class Turn:
    rules: str
    position: str
    mover: solver.Side
    filled: float
    """The share of the board, before the turn."""
    score: float
    """White's chance, as the mover saw it."""
    allowed: int
    placed: int
    grew: bool
    lead: int
    """White's score less Black's, after the turn."""

    @property
    def in_doubt(self) -> bool:
        return IN_DOUBT < self.score < 1 - IN_DOUBT

    @cached_property
    def growth_gives_bonus(self) -> bool | None:
        return growth_gives_bonus(solver.Position(self.position, spec_of(self.rules)))


@dataclass(frozen=True)
class Record:
    turns: tuple[Turn, ...]
    white_won: bool


def strong_engine(lab: Lab) -> str:
    return f"auto:nodes={lab.size(300, 30)}"


def spec_of(rules: str) -> str:
    return f"catchup:size={SIZE},rules={rules}"


@cache
def self_play(lab: Lab, rules: str) -> list[Record]:
    return play_games(lab, rules, lab.size(400 if rules == "standard" else 200, 2))


def play_games(lab: Lab, rules: str, games: int, opening: str | None = None) -> list[Record]:
    return lab.map(partial(play_game, strong_engine(lab), rules, opening), range(games))


def play_game(engine: str, rules: str, opening: str | None, index: int) -> Record:
    random = Random(f"{SEED} {rules} {opening} {index}")
    position = solver.Game(spec_of(rules)).start()
    turns: list[Turn] = []
    while position.movers:
        (mover,) = position.movers
        varied = len(turns) < VARIED_TURNS
        top = VARIED_AMONG if varied else 1
        analysis = solver.analyze(position, engine, seed=random.randrange(10**9), top=top)
        assert analysis.best
        move = analysis.best
        if opening and not turns:
            move = opening
        elif varied:
            candidates = analysis.candidates[mover]
            move = random.choices(candidates, [each.visits or 1 for each in candidates])[0].move
        after = position.play(move)
        turns.append(
            Turn(
                rules,
                str(position),
                mover,
                1 - len(board.empty_cells(position)) / len(board.cells(SIZE)),
                whites_chance(analysis),
                _allowed(position),
                len(move.split(",")),
                _largest(after, mover) > _largest(position, mover),
                _largest(after, "white") - _largest(after, "black"),
            )
        )
        position = after
    return Record(tuple(turns), position.winner == "white")


def whites_chance(analysis: solver.Analysis) -> float:
    assert analysis.score is not None
    return analysis.score


def _largest(position: solver.Position, side: solver.Side) -> int:
    return max(int(position.counts()[f"{side}_largest"]), 1)


def _allowed(position: solver.Position) -> int:
    return int(position.counts()["stones_to_place"])


def growth_gives_bonus(position: solver.Position) -> bool | None:
    """Whether every stone that grows the mover's score does. None if no single stone grows it."""
    (mover,) = position.movers
    before = _largest(position, mover)
    afters = map(position.play, board.empty_cells(position))
    grown = [after for after in afters if _largest(after, mover) > before]
    return all(_allowed(after) == 3 for after in grown) if grown else None
