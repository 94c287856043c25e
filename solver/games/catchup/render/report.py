"""An analysis of a Catchup position as JSON, CSV rows or text."""

from __future__ import annotations

from typing import Any

from solver.core.engine import Analysis, Candidate
from solver.core.game import Side
from solver.io.terminal import Style, counted, paint, table

from ..rules import CatchupPosition
from .text import draw_board

_TURNS_SHOWN_OF_A_LINE = 5


def as_json(analysis: Analysis) -> dict[str, Any]:
    position = _position(analysis)
    return {
        "game": position.game.spec,
        "position": str(position),
        "to_move": position.movers[0].value if position.movers else None,
        "stones": position.layout.stones,
        "groups": {side.value: position.groups(side) for side in Side},
        "over": not position.movers,
        "best": analysis.best,
        "score": analysis.score,
        "winner": analysis.winner and analysis.winner.value,
        "candidates": [
            {
                "move": candidate.move,
                "score": candidate.score,
                "winner": candidate.winner and candidate.winner.value,
                "visits": candidate.visits,
                "gives_three": position.gives_three(candidate.move),
                "line": list(candidate.line or (candidate.move,)),
            }
            for candidate in _candidates(analysis)
        ],
        "heat": dict(analysis.heat),
        "nodes": analysis.nodes or 0,
        "seconds": analysis.seconds,
    }


def as_rows(analysis: Analysis) -> list[dict[str, Any]]:
    whole = as_json(analysis)
    shared = {key: whole[key] for key in ("game", "position", "to_move")}
    if whole["over"]:
        result = {"score": whole["score"], "winner": whole["winner"]}
        blank = dict.fromkeys(("visits", "gives_three", "line"))
        return [shared | {"rank": None, "move": None} | result | blank]
    return [
        shared | {"rank": rank} | candidate | {"line": " ".join(candidate["line"])}
        for rank, candidate in enumerate(whole["candidates"], start=1)
    ]


def as_text(analysis: Analysis, colour: bool) -> str:
    position = _position(analysis)
    lines = [paint(position.game.title, Style.BOLD, colour), str(position), ""]
    lines += [*draw_board(position, colour, analysis.best), ""]
    for side in Side:
        groups = ", ".join(map(str, position.groups(side))) or "none"
        lines.append(f"{side.label}'s groups: {groups}")
    if not position.movers:
        assert analysis.winner is not None
        result = f"The game is over: {analysis.winner.value.capitalize()} has won."
        return "\n".join([*lines, paint(result, Style.BOLD, colour)])
    _, _, side, stones = position.layout
    allowance = f"up to {stones} stones" if stones > 1 else "1 stone"
    lines += [f"{side.label} to move, placing {allowance}.", ""]
    lines += [paint(_verdict(analysis, side), Style.BOLD, colour), ""]
    lines += [*_candidate_table(analysis, side), ""]
    work = counted(analysis.nodes or 0, "node")
    lines += [*analysis.notes, f"{work} in {analysis.seconds:.2f} s"]
    return "\n".join(lines)


def _position(analysis: Analysis) -> CatchupPosition:
    assert isinstance(analysis.position, CatchupPosition)
    return analysis.position


def _candidates(analysis: Analysis) -> tuple[Candidate, ...]:
    if analysis.best is None:
        return ()
    bare_move = Candidate(analysis.best, analysis.score, analysis.winner)
    return analysis.candidates.get(analysis.position.movers[0]) or (bare_move,)


def _verdict(analysis: Analysis, side: Side) -> str:
    if analysis.winner is None:
        if analysis.score is None:
            return f"The engine plays {analysis.best}, and gives no win chance."
        chance = _percent(side.share(analysis.score))
        return f"Best turn: {analysis.best}. {side.label}'s win chance is {chance} (an estimate)."
    if analysis.winner.value == side.value:
        return f"Proven: {side.label} wins, with {analysis.best}."
    return f"Proven: {side.other.label} wins. {side.label}'s best try is {analysis.best}."


def _percent(chance: float) -> str:
    return f"{min(max(chance, 0.001), 0.999):.1%}"  # Only a proof is 0% or 100%.


def _candidate_table(analysis: Analysis, side: Side) -> list[str]:
    position = _position(analysis)
    rows = [("", "Turn", f"{side.label}'s chance", "Visits", "Gives three", "Expected next")]
    for rank, candidate in enumerate(_candidates(analysis), start=1):
        if candidate.winner is not None:
            chance = "proven win" if candidate.winner.value == side.value else "proven loss"
        elif candidate.score is None:
            chance = "not searched"
        else:
            chance = _percent(side.share(candidate.score))
        rows.append(
            (
                str(rank),
                candidate.move,
                chance,
                f"{candidate.visits:,}",
                "yes" if position.gives_three(candidate.move) else "no",
                " ".join(candidate.line[1:_TURNS_SHOWN_OF_A_LINE]),
            )
        )
    return table(rows, "><>><<")
