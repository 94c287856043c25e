"""Many reviews as a row for each player, or each player and period: results, level and losses."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from msgspec import Struct

from solver.core.game import Side, Winner
from solver.games.registry import GAMES, read_game
from solver.io.terminal import printable, table
from solver.records.record import shown_name
from solver.records.selection import name_key
from solver.stats.samples import mean, mean_per_turn

from .skill import estimate_skill, evidence
from .text import wrapped
from .verdicts import FAULTS, GameReview, GivenAway, Judgement, Verdict

PERIODS = ("month", "game")
UNDATED = "undated"
_PHASES = ("opening", "middle", "endgame")
_COUNTED = ("inaccuracies", "mistakes", "blunders")
_KINDS_SHOWN = 5
_OPEN = 0.2  # With a lower chance for either side, a move has too little to lose to be counted.
_ENOUGH_GAMES = 5  # From here on, the interval goes by how the games differ, and not the moves.


class MoveFigures(Struct, array_like=True):
    phase: str
    verdict: Verdict
    kind: str
    """Of a fault's first reason."""
    loss: float | None
    """None unless the game was open."""
    best_play_loss: float
    given_away: float | None
    is_easy: bool = False
    """These two are a `GivenAway`, for a move that tells of skill."""


class Performance(Struct):
    """One side of one reviewed game, as far as a summary needs it."""

    player: str
    game: str
    """Its spec."""
    date: str
    number: int
    result: str
    """`wins`, `draws`, `losses` or `unfinished`."""
    counts_margin: bool
    moves: list[MoveFigures]


def performance(review: GameReview, side: Side) -> Performance:
    record, start = review.record, review.record.positions[0]
    progress = GAMES[start.game.name].level_traits.progress

    def figures(move: Judgement) -> MoveFigures:
        return MoveFigures(
            _PHASES[min(int(len(_PHASES) * progress(move.position)), len(_PHASES) - 1)],
            move.verdict,
            move.reasons[0].kind if move.reasons else "",
            move.loss if _OPEN <= move.before <= 1 - _OPEN else None,
            move.by_best_play.loss,
            *review.given_away[side].get(move.number, (None, False)),
        )

    results = {Winner.of(side): "wins", Winner.of(side.other): "losses", Winner.DRAW: "draws"}
    return Performance(
        record.players[side],
        start.game.spec,
        record.date,
        record.number,
        results[record.winner] if record.winner else "unfinished",
        len(start.movers) == 1,
        list(map(figures, review.chosen_by(side))),
    )


def summary_as_json(games: Iterable[Performance], by: str | None = None) -> list[dict[str, Any]]:
    """The player with the most games comes first, and the periods are in the order of time. Each
    game's levels are a scale of their own, so somebody who plays two of them has rows for each."""
    players: dict[tuple[str, str], list[Performance]] = defaultdict(list)
    for each in games:
        players[name_key(each.player), read_game(each.game).name].append(each)
    rows = []
    for own in sorted(players.values(), key=len, reverse=True):
        periods: dict[str, list[Performance]] = defaultdict(list)
        for each in sorted(own, key=_day) if by else own:
            periods[{"month": _day(each)[:7], "game": str(each.number)}.get(by or "", "")] += [each]
        for period, played in periods.items():
            rows.append(_row(own[0].player, played) | ({"period": period} if by else {}))
    return rows


def _day(game: Performance) -> str:
    date = re.match(r"([0-9]{4})[-./](0[1-9]|1[0-2])(?:[-./]([0-9]{2}))?", game.date)
    return "-".join(date.groups("")) if date else UNDATED


def _row(player: str, games: Sequence[Performance]) -> dict[str, Any]:
    moves = [move for game in games for move in game.moves]
    in_open_games = [(move.kind, move.loss) for move in moves if move.loss is not None]
    results, verdicts = Counter(g.result for g in games), Counter(m.verdict for m in moves)
    given = [
        [GivenAway(m.given_away, m.is_easy) for m in game.moves if m.given_away is not None]
        for game in games
    ]
    losses = [[move.amount for move in own] for own in given]
    rules = [read_game(game.game) for game in games]
    sample = [(game, x) for game, own in zip(rules, given, strict=True) for x in evidence(own)]
    skill, by_move = estimate_skill(sample), mean(loss for own in losses for loss in own)
    margin = mean_per_turn(losses) if sum(map(bool, losses)) >= _ENOUGH_GAMES else by_move

    def stones(value: float) -> float | None:
        return max(value, 0) if games[0].counts_margin and math.isfinite(value) else None

    by_kind: dict[str, float] = defaultdict(float)
    for kind, loss in in_open_games:
        if kind:
            by_kind[kind] += loss / len(in_open_games)
    return {
        "player": player,
        "game": rules[0].name,
        "games": len(games),
        **{key: results[key] for key in ("wins", "draws", "losses", "unfinished")},
        "level": skill and skill.value,
        "moves": len(moves),
        "loss": _mean(move.loss for move in moves),
        "best_play_loss": _mean(move.best_play_loss for move in moves),
        **{key: verdicts[fault] for key, fault in zip(_COUNTED, FAULTS, strict=True)},
        "loss_by_phase": {
            phase: _mean(move.loss for move in moves if move.phase == phase) for phase in _PHASES
        },
        "loss_by_kind": dict(sorted(by_kind.items(), key=lambda each: -each[1])),
        "level_low": skill and skill.low,
        "level_high": skill and skill.high,
        "margin_loss": stones(margin.value),
        "margin_loss_low": stones(margin.low),
        "margin_loss_high": stones(margin.high),
        "faults_by_kind": dict(Counter(move.kind for move in moves if move.kind).most_common()),
    }


def _mean(values: Iterable[float | None]) -> float | None:
    listed = [value for value in values if value is not None]
    return fmean(listed) if listed else None


def summary_as_rows(summary: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    kinds = sorted({kind for row in summary for kind in row["loss_by_kind"]})
    rows = []
    for row in summary:
        flat: dict[str, Any] = {}
        for key, value in row.items():
            if key == "loss_by_phase":
                flat |= {f"loss_{phase}": loss for phase, loss in value.items()}
            elif key == "loss_by_kind":
                flat |= {f"loss_{kind.replace(' ', '_')}": value.get(kind, 0) for kind in kinds}
            elif not isinstance(value, dict):
                flat[key] = value
        rows.append(flat | {"player": printable(row["player"])})
    return rows


def summary_as_text(summary: Sequence[Mapping[str, Any]], level: Mapping[str, float]) -> str:
    """`level` has the level of the chances, by the name of the game."""
    rows = [["Player", "Period", "Games", "Won", "Drawn", "Lost", "Level", "Margin lost", "Loss"]]
    rows[0] += [*map(str.capitalize, _PHASES), "Blunders"]
    kinds = []
    for row in summary:
        name = shown_name(row["player"]) + (f" ({row['game']})" if len(level) > 1 else "")
        names = [name, row.get("period", "")]
        counts = (str(row[key]) for key in ("games", "wins", "draws", "losses"))
        measures = _with_interval(row, "level", 1), _with_interval(row, "margin_loss", 2)
        losses = (row["loss"], *row["loss_by_phase"].values())
        shown = ("-" if each is None else f"{each:.1%}" for each in losses)
        rows.append([*names, *counts, *measures, *shown, str(row["blunders"])])
        if worst := list(row["faults_by_kind"].items())[:_KINDS_SHOWN]:
            kinds.append([" ".join(names), ", ".join(f"{kind} {count}" for kind, count in worst)])
    if not any(row[1] for row in rows[1:]):
        rows = [[row[0], *row[2:]] for row in rows]
    levels = " and ".join(dict.fromkeys(f"{each:g}" for each in level.values()))
    note = (
        "Margin lost is in stones a move, until the board is two thirds full. Loss is the chance "
        f"that a move gives up while the game is open, between level {levels} players. Brackets "
        "hold 95% intervals. Levels are this program's engines, from 1 to 8, and not rated people."
    )
    by_kind = ["The commonest faults", *table(kinds, "<<"), ""] if kinds else []
    return "\n".join([*table(rows, "<".ljust(len(rows[0]), ">")), "", *by_kind, *wrapped(note)])


def _with_interval(row: Mapping[str, Any], key: str, digits: int) -> str:
    value, low, high = (row[key + ending] for ending in ("", "_low", "_high"))
    if value is None or low is None:
        return "-" if value is None else f"{value:.{digits}f}"
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
