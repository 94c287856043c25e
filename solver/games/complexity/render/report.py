"""An analysis of a Complexity position as JSON, CSV rows or text."""

from __future__ import annotations

import math
from typing import Any

from solver.core.engine import Analysis, Candidate, Certificate
from solver.core.game import Side, Winner
from solver.io.terminal import Style, counted, paint, table

from ..rules import ComplexityPosition, complexity_position
from .text import draw_lists, draw_replay

_ENDINGS = {
    "both sides out": "it is drawn, as both sides are out of tanks",
    "turn limit": "it is drawn at the turn limit",
}


def as_json(analysis: Analysis) -> dict[str, Any]:
    position = complexity_position(analysis.position)
    certificate = analysis.certificate if position.movers else Certificate(0, 0.0, 0.0)
    return {
        "game": position.game.spec,
        "position": str(position),
        "turn": position.turn,
        "over": not position.movers,
        "winner": analysis.winner and analysis.winner.value,
        "replay": [[tank and str(tank) for tank in step] for step in position.replay()],
        "horizon": certificate and certificate.horizon,
        "score": analysis.score,
        "gap": certificate and certificate.gap,
        "strategies": {
            side.value: [
                {"move": move, "probability": probability}
                for move, probability in analysis.strategies.get(side, {}).items()
            ]
            for side in Side
        },
        "candidates": {
            side.value: [
                {"move": each.move, "probability": each.probability, "score": each.score}
                for each in analysis.candidates.get(side, ())
            ]
            for side in Side
        },
        "unfinished": certificate and certificate.unfinished,
        "nodes": analysis.nodes or 0,
        "seconds": analysis.seconds,
    }


def as_rows(analysis: Analysis) -> list[dict[str, Any]]:
    whole = as_json(analysis)
    head = {key: whole[key] for key in ("game", "position")}
    tail = {key: whole[key] for key in ("winner", "horizon", "gap")}
    rows = [
        head | {"side": side, "rank": rank} | candidate | tail
        for side, candidates in whole["candidates"].items()
        for rank, candidate in enumerate(candidates, start=1)
    ]
    bare = {"side": None, "rank": None, "move": analysis.best, "probability": None}
    return rows or [head | bare | {"score": analysis.score} | tail]


def as_text(analysis: Analysis, colour: bool) -> str:
    position = complexity_position(analysis.position)
    lines = [paint(position.game.title, Style.BOLD, colour), str(position), ""]
    lines += [*draw_lists(position, colour), "", *draw_replay(position, colour), ""]
    if not position.movers:
        return "\n".join([*lines, paint(_result(position), Style.BOLD, colour)])
    white, black = position.tanks_left
    lines += [
        f"Tanks left after the replay: White {white}, Black {black}. "
        f"Turn {position.turn + 1} of at most {position.game.turns} is next.",
        "",
        paint(_verdict(analysis), Style.BOLD, colour),
        *_explanation(analysis),
        "",
    ]
    for side in Side:
        if moves := _moves_shown(analysis, side):
            lines += [*_move_table(moves, side), ""]
    work = counted(analysis.nodes or 0, "node")
    lines += [*analysis.notes, f"{work} in {analysis.seconds:.2f} s"]
    return "\n".join(lines)


def _result(position: ComplexityPosition) -> str:
    assert position.ending
    assert position.winner
    win = f"{position.winner.value.capitalize()} has won"
    return f"The game is over: {_ENDINGS.get(position.ending, win)}."


def _next_turns(horizon: int) -> str:
    return "the next turn" if horizon == 1 else f"the next {horizon} turns"


def _verdict(analysis: Analysis) -> str:
    if analysis.winner is Winner.DRAW:
        return "Proven: a draw. Each side can make sure that it does not lose."
    if analysis.winner is not None:
        return f"Proven: {analysis.winner.value.capitalize()} wins, whatever the opponent does."
    if analysis.score is None:
        return "The engine gives no score." + (
            "" if analysis.strategies else f" It plays {analysis.best} for White."
        )
    scores = f"White scores {analysis.score:.1%} and Black {1 - analysis.score:.1%}"
    if analysis.certificate is None:
        return f"{scores} (an estimate)."
    return f"Over {_next_turns(analysis.certificate.horizon)}, {scores}."


def _explanation(analysis: Analysis) -> list[str]:
    certificate = analysis.certificate
    if certificate is None:
        return ["These odds are not certified: they may be far from perfect play."]
    horizon, gap = certificate.horizon, certificate.gap
    if analysis.winner is not None:
        return [f"Horizon {horizon}: the result is forced, whatever lies past it."]
    if horizon == complexity_position(analysis.position).turns_left:
        lines = [f"Horizon {horizon}: that is the rest of the game. A draw counts as half a win."]
    else:
        lines = [
            f"Horizon {horizon}: a draw, or a game still open by then, counts as half a win.",
            f"If both follow the solution, it is still open {certificate.unfinished:.1%} "
            "of the time.",
        ]
    if gap:
        shown = f"{math.ceil(gap * 1e6) / 1e6:.6f}".rstrip("0").rstrip(".")  # A bound rounds up.
        lines.append(f"Gap {shown}: within the horizon, no other play gains a side more than that.")
    else:
        lines.append("Gap 0: within the horizon, neither side can gain by playing otherwise.")
    if _moves_tie(analysis, gap):
        lines.append("Nothing is decided within the horizon: the best moves tie.")
    return lines


def _moves_tie(analysis: Analysis, gap: float) -> bool:
    """Whether each side has a safe move, and another that does as well."""
    pure = all(len(strategy) == 1 for strategy in analysis.strategies.values())
    leaders = [each.score for side in Side for each in analysis.candidates.get(side, ())[:2]]
    level = all(score is not None and abs(score - 0.5) <= gap for score in leaders)
    return pure and level and len(leaders) == 4


def _moves_shown(analysis: Analysis, side: Side) -> list[Candidate]:
    """The candidates, and then the rest of the strategy, so that the odds add up."""
    candidates = list(analysis.candidates.get(side, ()))
    listed = {candidate.move for candidate in candidates}
    return candidates + [
        Candidate(move, probability=probability)
        for move, probability in analysis.strategies.get(side, {}).items()
        if move not in listed
    ]


def _move_table(moves: list[Candidate], side: Side) -> list[str]:
    rows = [(f"{side.label}'s move", "Play it", f"{side.label} scores")]
    for each in moves:
        odds = f"{each.probability:.1%}" if each.probability >= 0.0005 else "<0.1%"
        score = "" if each.score is None else f"{side.share(each.score):.1%}"
        rows.append((each.move, odds if each.probability else "-", score))
    return table(rows, "<>>")
