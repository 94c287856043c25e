"""An analysis of a Complexity position as JSON, CSV rows or text."""

from __future__ import annotations

import math
from collections.abc import Sequence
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
        "strategies": {side.value: list(map(_move_as_json, _mix(analysis, side))) for side in Side},
        "candidates": {
            side.value: list(map(_move_as_json, analysis.candidates.get(side, ()))) for side in Side
        },
        "unfinished": certificate and certificate.unfinished,
        "nodes": analysis.nodes or 0,
        "seconds": analysis.seconds,
        "estimate": analysis.estimate if position.movers else analysis.score,
        "score_error": certificate and certificate.score_error,
        "mix_loss": certificate
        and dict(zip(("white", "black"), certificate.mix_losses, strict=True)),
    }


def _move_as_json(each: Candidate) -> dict[str, Any]:
    return {
        "move": each.move,
        "probability": each.probability,
        "score": each.score,
        "estimate": each.estimate,
    }


def _mix(analysis: Analysis, side: Side) -> Sequence[Candidate]:
    """The moves of the side's mixed strategy, as candidates."""
    strategy = analysis.strategies.get(side, {})
    return analysis.mixes.get(side) or [
        Candidate(move, probability=probability) for move, probability in strategy.items()
    ]


def as_rows(analysis: Analysis) -> list[dict[str, Any]]:
    whole = as_json(analysis)
    head = {key: whole[key] for key in ("game", "position")}
    tail = {key: whole[key] for key in ("winner", "horizon", "gap")}
    bare = {"move": analysis.best, "probability": None}
    moves: list[tuple[str | None, int | None, dict[str, Any]]] = [
        (side, rank, candidate)
        for side, candidates in whole["candidates"].items()
        for rank, candidate in enumerate(candidates, start=1)
    ]
    return [
        head
        | {"side": side, "rank": rank}
        | {key: move[key] for key in ("move", "probability", "score")}
        | tail
        | {"estimate": move["estimate"]}
        for side, rank, move in moves or [(None, None, whole | bare)]
    ]


def as_text(analysis: Analysis, colour: bool) -> str:
    position = complexity_position(analysis.position)
    lines = [paint(position.game.title, Style.BOLD, colour), str(position), ""]
    lines += [*draw_lists(position, colour), "", *draw_replay(position, colour), ""]
    if not position.movers:
        return "\n".join([*lines, paint(_result_sentence(position), Style.BOLD, colour)])
    white, black = position.tanks_left
    lines += [
        f"Tanks left after the replay: White {white}, Black {black}. "
        f"Turn {position.turn + 1} of at most {position.game.turns} is next.",
        "",
        *_summary_lines(analysis, colour),
        "",
    ]
    for side in Side:
        if moves := _moves_shown(analysis, side):
            lines += [*_move_table(moves, side, _estimated_horizon(analysis)), ""]
    work = counted(analysis.nodes or 0, "node")
    lines += [*analysis.notes, f"{work} in {analysis.seconds:.2f} s"]
    return "\n".join(lines)


def _result_sentence(position: ComplexityPosition) -> str:
    assert position.ending
    assert position.winner
    win = f"{position.winner.value.capitalize()} has won"
    return f"The game is over: {_ENDINGS.get(position.ending, win)}."


def _next_turns_phrase(horizon: int) -> str:
    return "the next turn" if horizon == 1 else f"the next {horizon} turns"


def _estimated_horizon(analysis: Analysis) -> int | None:
    """The horizon, if the analysis also estimates what lies past it."""
    if analysis.estimate is None or analysis.certificate is None:
        return None
    horizon = analysis.certificate.horizon
    return horizon if horizon < complexity_position(analysis.position).turns_left else None


def _summary_lines(analysis: Analysis, colour: bool) -> list[str]:
    if analysis.estimate is None or analysis.winner or not _estimated_horizon(analysis):
        return [paint(_verdict_text(analysis), Style.BOLD, colour), *_accuracy_notes(analysis)]
    scores = f"White scores {analysis.estimate:.1%} and Black {1 - analysis.estimate:.1%}"
    return [
        paint(f"In the whole game with best play, {scores} (an estimate).", Style.BOLD, colour),
        "The estimate is learned, and not certified.",
        "",
        _verdict_text(analysis),
        *_accuracy_notes(analysis),
    ]


def _verdict_text(analysis: Analysis) -> str:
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
    return f"Over {_next_turns_phrase(analysis.certificate.horizon)}, {scores}."


def _accuracy_notes(analysis: Analysis) -> list[str]:
    """Sentences on how exact the score and the strategies are, by the certificate."""
    certificate = analysis.certificate
    if certificate is None:
        return ["These odds are not certified: they may be far from perfect play."]
    horizon, gap = certificate.horizon, certificate.gap
    if analysis.winner is not None:
        return [f"Horizon {horizon}: the result is forced, whatever lies past it."]
    exactness = (
        f"Before rounding, that is exact to within {_format_points(certificate.score_error)}."
    )
    lines = [exactness if certificate.score_error else "Before rounding, that is exact."]
    if horizon == complexity_position(analysis.position).turns_left:
        lines.append(f"Horizon {horizon} is the rest of the game. A draw counts as half a win.")
    else:
        lines += [
            f"At horizon {horizon}, a draw or a game that is still open counts as half a win.",
            f"With the odds below, it is still open {certificate.unfinished:.1%} of the time.",
        ]
    lines += _describe_mix_loss(analysis, certificate)
    if analysis.estimate is None and _moves_tie(analysis, gap):
        lines.append("Nothing is decided within the horizon: the best moves tie.")
    return lines


def _format_points(bound: float) -> str:
    """A bound in percentage points, rounded up."""
    decimals = 1 if bound > 0.001 else 2
    return (
        f"{math.ceil(bound * 10 ** (decimals + 2)) / 10**decimals:.{decimals}f} percentage points"
    )


def _describe_mix_loss(analysis: Analysis, certificate: Certificate) -> list[str]:
    if not (loss := max(certificate.mix_losses)):
        return ["With these odds, each side gets that score whatever the other plays."]
    lines = [f"Against the best replies, these odds lose a side at most {_format_points(loss)}."]
    if _estimated_horizon(analysis):
        lines.append(
            "They suit the whole game. For these turns' equilibrium, use the engine regret."
        )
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
    return candidates + [each for each in _mix(analysis, side) if each.move not in listed]


def _move_table(moves: list[Candidate], side: Side, horizon: int | None) -> list[str]:
    """The table of a side's moves. With a `horizon`, it has estimates as well as scores."""
    headings = [f"{side.label} scores"]
    if horizon:
        headings = [f"{side.label}'s estimate", f"Over {counted(horizon, 'turn')}"]
    rows = [[f"{side.label}'s move", "Play it", *headings]]
    for each in moves:
        odds = f"{each.probability:.1%}" if each.probability >= 0.0005 else "<0.1%"
        scores = [each.estimate, each.score] if horizon else [each.score]
        shown = ["" if score is None else f"{side.share(score):.1%}" for score in scores]
        rows.append([each.move + " *" * each.asked, odds if each.probability else "0%", *shown])
    lines = table(rows, "<>" + ">" * len(headings))
    if any(each.asked for each in moves):
        lines.append("* The move that was played or asked about.")
    return lines
