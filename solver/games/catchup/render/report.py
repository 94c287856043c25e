"""An analysis of a Catchup position as JSON, CSV rows or text."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from solver.core.engine import Analysis, Candidate
from solver.core.game import Side
from solver.io.terminal import Style, counted, paint, signed, table

from ..model import as_estimate
from ..rules import CatchupPosition
from ..solved import SOLVED
from .text import describe_margin, draw_board, draw_ownership

_TURNS_SHOWN_OF_A_LINE = 5
_OWNERSHIP_TITLE = (
    "Ownership: how often (%) the engine's main lines would leave a cell\n"
    "in White's largest group (+) or Black's (-)"
)


def as_json(analysis: Analysis) -> dict[str, Any]:
    position = _catchup_position(analysis)
    margin, ownership = _margin_and_ownership(analysis)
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
                "line": list(candidate.line),
                "margin": candidate.margin,
                "same_as": list(candidate.same_as),
                "asked": candidate.asked,
            }
            for candidate in _candidates_or_best(analysis)
        ],
        "heat": dict(analysis.heat),
        "nodes": analysis.nodes or 0,
        "seconds": analysis.seconds,
        "margin": margin,
        "ownership": dict(ownership) or None,
        "book": analysis.book,
    }


def _margin_and_ownership(analysis: Analysis) -> tuple[float | None, Mapping[str, float]]:
    """The engine's estimates of both or, in a finished game, their exact values."""
    position = _catchup_position(analysis)
    if position.movers:
        return analysis.margin, analysis.ownership
    white, black = (position.game.board.largest_groups(position.stones_of(side)) for side in Side)
    scores = [max(position.groups(side), default=1) for side in Side]
    bits = position.game.cells.bit.items()
    return scores[0] - scores[1], {
        name: bool(bit & white) - bool(bit & black) for name, bit in bits
    }


def as_rows(analysis: Analysis) -> list[dict[str, Any]]:
    whole = as_json(analysis)
    shared = {key: whole[key] for key in ("game", "position", "to_move")}
    if whole["over"]:
        result = {"score": whole["score"], "winner": whole["winner"]}
        blank = dict.fromkeys(("visits", "gives_three", "line"))
        last = {"margin": whole["margin"], "same_as": None, "asked": None}
        return [shared | {"rank": None, "move": None} | result | blank | last]
    return [
        shared
        | {"rank": rank}
        | candidate
        | {key: " ".join(candidate[key]) for key in ("line", "same_as")}
        for rank, candidate in enumerate(whole["candidates"], start=1)
    ]


def as_text(analysis: Analysis, colour: bool) -> str:
    position = _catchup_position(analysis)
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
    lines.append(paint(_verdict_text(analysis, side), Style.BOLD, colour))
    if analysis.margin is not None:
        lines.append(f"Expected at the end: {describe_margin(analysis.margin)}.")
    if not analysis.winner and position == position.game.start() and position.game.spec in SOLVED:
        lines.append(SOLVED[position.game.spec])
    lines += ["", *_candidate_table(analysis, side), ""]
    if analysis.ownership:
        lines += [_OWNERSHIP_TITLE, *draw_ownership(position, analysis.ownership, colour), ""]
    work = counted(analysis.nodes or 0, "node")
    lines += ["These turns are from the opening book, whose searches went deeper."] * analysis.book
    lines += [*analysis.notes, f"{work} in {analysis.seconds:.2f} s"]
    return "\n".join(lines)


def _catchup_position(analysis: Analysis) -> CatchupPosition:
    assert isinstance(analysis.position, CatchupPosition)
    return analysis.position


def _candidates_or_best(analysis: Analysis) -> tuple[Candidate, ...]:
    if analysis.best is None:
        return ()
    bare_move = Candidate(analysis.best, analysis.score, analysis.winner)
    return analysis.candidates.get(analysis.position.movers[0]) or (bare_move,)


def _verdict_text(analysis: Analysis, side: Side) -> str:
    if analysis.winner is None:
        if analysis.score is None:
            return f"The engine plays {analysis.best}, and gives no win chance."
        chance = f"{side.label}'s win chance is {_percent(side.share(analysis.score))}"
        return f"Best turn: {analysis.best}. With best play, {chance} (an estimate)."
    if analysis.winner.value == side.value:
        return f"Proven: {side.label} wins, with {analysis.best}."
    return f"Proven: {side.other.label} wins. {side.label}'s best try is {analysis.best}."


def _percent(chance: float) -> str:
    return f"{as_estimate(chance):.1%}"


def _candidate_table(analysis: Analysis, side: Side) -> list[str]:
    position, candidates = _catchup_position(analysis), _candidates_or_best(analysis)
    columns: dict[tuple[str, str], Callable[[Candidate], str]] = {
        ("Turn", "<"): lambda each: each.move + " *" * each.asked,
        (f"{side.label}'s chance", ">"): lambda each: _chance_text(each, side),
        (f"{side.label}'s margin", ">"): lambda each: (
            "" if each.margin is None else signed(side.sign * each.margin)
        ),
        ("Visits", ">"): lambda each: f"{each.visits:,}",
        ("Gives three", "<"): lambda each: "yes" if position.gives_three(each.move) else "no",
        ("Mirror images", "<"): _mirror_images_text,
    }
    cells = {column: list(map(write, candidates)) for column, write in columns.items()}
    cells = {column: texts for column, texts in cells.items() if any(texts)}
    cells["Expected next", "<"] = [" ".join(c.line[1:_TURNS_SHOWN_OF_A_LINE]) for c in candidates]
    rows = [("", *(heading for heading, _ in cells))]
    rows += zip(map(str, count(1)), *cells.values(), strict=False)
    lines = table(rows, ">" + "".join(align for _, align in cells))
    if any(each.asked for each in candidates):
        lines.append("* The turn that was played or asked about.")
    return lines


def _chance_text(candidate: Candidate, side: Side) -> str:
    if candidate.winner is not None:
        return "proven win" if candidate.winner.value == side.value else "proven loss"
    return "not searched" if candidate.score is None else _percent(side.share(candidate.score))


def _mirror_images_text(candidate: Candidate) -> str:
    images = candidate.same_as
    return " ".join(images) if len(images) < 3 else f"{images[0]} and {len(images) - 1} more"
