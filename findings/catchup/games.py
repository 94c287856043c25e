"""The self-play games that Catchup's studies share, turn by turn."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import solver

from ..lab import SEED, Lab
from . import board

SIZE = 5
RULES = ("standard", "classic", "lead")
IN_DOUBT = 0.05
"""Nearer to 0 or 1 than this, many turns are equally good, and the choice says little."""


@dataclass(frozen=True)
class Turn:
    position: solver.Position
    move: str
    score: float | None
    """White's chance, as the mover saw it. None for a turn that was handed to it."""

    @cached_property
    def empty(self) -> int:
        return len(board.empty_cells(self.position))

    @property
    def filled(self) -> float:
        """The share of the board, before the turn."""
        return 1 - self.empty / len(board.cells(SIZE))

    @property
    def in_doubt(self) -> bool:
        return self.score is not None and IN_DOUBT < self.score < 1 - IN_DOUBT

    @cached_property
    def allowed(self) -> int:
        return _allowed(self.position)

    @property
    def placed(self) -> int:
        return len(self.move.split(","))

    @cached_property
    def grew(self) -> bool:
        (mover,) = self.position.movers
        return _largest(self.position.play(self.move), mover) > _largest(self.position, mover)

    @cached_property
    def lead(self) -> int:
        """White's score less Black's, after the turn."""
        after = self.position.play(self.move)
        return _largest(after, "white") - _largest(after, "black")

    @cached_property
    def growth_gives_bonus(self) -> bool | None:
        return growth_gives_bonus(self.position)


@dataclass(frozen=True)
class Record:
    turns: tuple[Turn, ...]
    white_won: bool


def strong_engine(lab: Lab) -> str:
    return f"auto:nodes={lab.size(300, 10)}"


def spec_of(rules: str) -> str:
    return f"catchup:size={SIZE},rules={rules}"


@cache
def report(lab: Lab, rules: str) -> solver.VariantReport:
    games = lab.size(400 if rules == "standard" else 200, 2)
    return lab.variants([spec_of(rules)], strong_engine(lab), games, "ladder", "openings")


@cache
def self_play(lab: Lab, rules: str) -> list[Record]:
    return records_of(report(lab, rules).games(spec_of(rules)))


def records_of(tournament: solver.Tournament) -> list[Record]:
    """Its distinct games."""
    records = []
    for row in {row["moves"]: row for row in tournament.table()}.values():
        position, turns = solver.Game(row["game"]).start(), []
        for move, score in zip(row["moves"].split(), row["move_scores"].split(), strict=True):
            turns.append(Turn(position, move, None if score == "?" else float(score)))
            position = position.play(move)
        records.append(Record(tuple(turns), row["winner"] == "white"))
    return records


def whites_chance(position: solver.Position, engine: str) -> float:
    """By a search alone, since the book's figures cannot be compared with a short search's."""
    score = solver.analyze(position, f"{engine},book=none", seed=SEED, top=1).score
    assert score is not None
    return score


def _largest(position: solver.Position, side: str) -> int:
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
