"""Many reviews as one row for each player: results, level, and where the chances went."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from solver.core.game import Side, Winner
from solver.io.terminal import printable, table
from solver.records.record import shown_name

from .text import wrapped
from .verdicts import FAULTS, GameReview, Judgement

_PHASES = ("opening", "middle", "endgame")  # The thirds of a game's turns.
_COUNTED = ("inaccuracies", "mistakes", "blunders")
_KINDS_SHOWN = 5


@dataclass
class _Player:
    name: str
    game: str
    results: Counter[str] = field(default_factory=Counter)
    levels: list[float] = field(default_factory=list)
    moves: list[tuple[str, Judgement]] = field(default_factory=list)
    """Each with its phase."""

    def add(self, review: GameReview, side: Side) -> None:
        words = {Winner.of(side): "wins", Winner.of(side.other): "losses", Winner.DRAW: "draws"}
        winner = review.record.winner
        self.results[words[winner] if winner else "unfinished"] += 1
        self.levels += filter(None, [review.levels[side]])
        for each in review.chosen_by(side):
            self.moves.append(
                (_PHASES[len(_PHASES) * (each.number - 1) // len(review.turns)], each)
            )

    def row(self) -> dict[str, Any]:
        games, moves = self.results.total(), [each for _, each in self.moves]
        by_kind: dict[str, float] = defaultdict(float)
        for each in moves:
            if each.practical.verdict in FAULTS:
                by_kind[each.explanation[0].kind] += each.practical.loss / len(moves)
        return {
            "player": self.name,
            "game": self.game,
            "games": games,
            **{key: self.results[key] for key in ("wins", "draws", "losses", "unfinished")},
            "level": round(fmean(self.levels), 1) if self.levels else None,
            "moves": len(moves),
            "loss": _mean(each.practical.loss for each in moves),
            "best_play_loss": _mean(each.loss for each in moves),
            **{
                key: sum(each.practical.verdict is fault for each in moves)
                for key, fault in zip(_COUNTED, FAULTS, strict=True)
            },
            "loss_by_phase": {
                phase: _mean(each.practical.loss for at, each in self.moves if at == phase)
                for phase in _PHASES
            },
            "loss_by_kind": dict(sorted(by_kind.items(), key=lambda each: -each[1])),
        }


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def summary_as_json(reviews: Iterable[GameReview]) -> list[dict[str, Any]]:
    """The player with the most games comes first. Each game's levels are a scale of their own,
    so somebody who plays two of them has two rows."""
    players: dict[tuple[str, str], _Player] = {}
    for review in reviews:
        game = review.record.positions[0].game.name
        for side, name in review.record.players.items():
            players.setdefault((name.casefold(), game), _Player(name, game)).add(review, side)
    return sorted((each.row() for each in players.values()), key=lambda row: -row["games"])


def summary_as_rows(summary: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    kinds = sorted({kind for row in summary for kind in row["loss_by_kind"]})
    return [
        {key: value for key, value in row.items() if not isinstance(value, dict)}
        | {"player": printable(row["player"])}
        | {f"loss_{phase}": loss for phase, loss in row["loss_by_phase"].items()}
        | {f"loss_{kind.replace(' ', '_')}": row["loss_by_kind"].get(kind, 0) for kind in kinds}
        for row in summary
    ]


def summary_as_text(summary: Sequence[Mapping[str, Any]]) -> str:
    several_games = len({row["game"] for row in summary}) > 1
    phases = map(str.capitalize, _PHASES)
    rows = [["Player", "Games", "Won", "Drawn", "Lost", "Level", "Loss", *phases, "Blunders"]]
    kinds = []
    for row in summary:
        name = shown_name(row["player"]) + f" ({row['game']})" * several_games
        counts = (str(row[key]) for key in ("games", "wins", "draws", "losses"))
        level = "-" if row["level"] is None else f"{row['level']:.1f}"
        losses = (row["loss"], *row["loss_by_phase"].values())
        shown = ("-" if each is None else f"{each:.1%}" for each in losses)
        rows.append([name, *counts, level, *shown, str(row["blunders"])])
        if worst := list(row["loss_by_kind"].items())[:_KINDS_SHOWN]:
            kinds.append([name, ", ".join(f"{kind} {loss:.1%}" for kind, loss in worst)])
    note = (
        "Loss is the practical chance given up in a move, on average. The phases are the thirds of "
        "a game. Levels are this program's engines, from 1 to 8, and not rated people."
    )
    by_kind = ["Loss by kind of fault", *table(kinds, "<<"), ""] if kinds else []
    return "\n".join([*table(rows, "<>>>>>>>>>>"), "", *by_kind, *wrapped(note)])
