"""The course of one game: who led, how many moves there were, and when it was decided."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from solver.core.game import Winner
from solver.games.registry import GAMES
from solver.records.games_csv import UNKNOWN
from solver.tournament.games_csv import GameRow

DECIDED = 0.9
"""A game is decided once the engine gives the winner this expected result, and never less again."""


@dataclass(frozen=True, slots=True)
class GameStats:
    key: int
    """Equal for games that repeat each other."""
    winner: Winner
    ending: str | None
    choices: tuple[float, ...]
    """In each turn, a mover's number of legal moves."""
    leads: tuple[int, ...]
    """After each turn: 1 if White leads on the board, -1 if Black does, and else 0."""
    scores: tuple[float | None, ...]
    """Before each turn, White's expected result as the movers saw it."""
    chaos: tuple[float, ...] = ()
    """In each turn, the share of the moves that upset the past, in a game that has such moves."""

    @staticmethod
    def of(row: GameRow) -> GameStats:
        positions = row.positions()
        traits = GAMES[positions[0].game.name].traits
        scores = [_mean_score_of_movers(turn) for turn in row.move_scores.split()]
        return GameStats(
            row.fingerprint,
            row.winner,
            positions[-1].ending,
            tuple(fmean(traits.move_count(p, side) for side in p.movers) for p in positions[:-1]),
            tuple((lead > 0) - (lead < 0) for lead in map(traits.lead, positions[1:])),
            tuple(scores) if len(scores) == row.turns else (None,) * row.turns,
            tuple(map(traits.chaos, positions[:-1])) if traits.chaos else (),
        )

    @property
    def turns(self) -> int:
        return len(self.leads)

    @property
    def lead_changes(self) -> int:
        """How often the lead passed to the other side. A tie in between is no change."""
        return sum(one != other for one, other in pairwise(filter(None, self.leads)))

    def trailer_won(self, progress: float) -> bool | None:
        """Whether the side that trailed after this share of the turns won. None if neither did."""
        lead = self.leads[max(round(progress * self.turns), 1) - 1]
        return self.winner is (Winner.BLACK if lead > 0 else Winner.WHITE) if lead else None

    @property
    def decided_at(self) -> float | None:
        """The share of the turns before it was decided. None for a draw, or without scores."""
        if self.winner is Winner.DRAW or all(score is None for score in self.scores):
            return None
        played = self.turns
        for index, score in reversed(list(enumerate(self.scores))):
            if score is not None:
                if (score if self.winner is Winner.WHITE else 1 - score) < DECIDED:
                    break
                played = index
        return played / self.turns


def _mean_score_of_movers(turn: str) -> float | None:
    try:
        known = [float(score) for score in turn.split("/") if score != UNKNOWN]
    except ValueError:  # A spreadsheet has rewritten it.
        return None
    return fmean(known) if known else None
