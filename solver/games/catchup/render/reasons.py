"""Why a turn was worse than the best one, in facts that can be checked on the board."""

from __future__ import annotations

from collections.abc import Iterator

from solver.core.game import Move, Side
from solver.core.renderer import Comparison

from ..cells import Cells
from ..rules import CatchupPosition


def reasons(comparison: Comparison) -> Iterator[str]:
    position, side = comparison.analysis.position, comparison.side
    assert isinstance(position, CatchupPosition)
    played, best = comparison.played.move, comparison.best.move
    opponent = side.other.label
    if position.gives_three(played) and not position.gives_three(best):
        yield f"It gave {opponent} three stones, which {best} does not."
    if (placed := len(played.split(","))) < len(best.split(",")):
        yield f"It placed only {placed} of {position.layout.stones} stones."
    after = position.after({side: played})
    if len(comparison.played.line) > 1:
        yield _reply(after, Move(comparison.played.line[1]), best)
    elif not after.movers:
        yield f"It ended the game with {_standing(after, side)}."
    if join := _join(position, side, best):
        if join != _join(position, side, played):
            yield f"{best} would have joined {side.label}'s {join}."
    elif (cut := _join(position, side.other, best)) and cut != _join(position, side.other, played):
        yield f"{best} would have taken the cells that join {opponent}'s {cut}."


def _reply(position: CatchupPosition, reply: Move, best: Move) -> str:
    (side,) = position.movers
    shared = [name for name in reply.split(",") if name in best.split(",")]
    if not (join := _join(position, side, reply)):
        taken = f", taking {' and '.join(shared)} itself" if shared and reply != best else ""
        return f"{side.label} punishes it with {reply}{taken}."
    rest = Move(",".join(name for name in reply.split(",") if name not in shared))
    if shared and (not rest or _join(position, side, rest) != join):
        return f"It let {side.label} join {join}, with {reply}."
    return f"{side.label} punishes it with {reply}, which joins {join}."


def _standing(position: CatchupPosition, side: Side) -> str:
    mine, theirs = (", ".join(map(str, position.groups(each))) for each in (side, side.other))
    return f"groups of {mine} against {theirs or 'none'}"


def _join(position: CatchupPosition, side: Side, move: Move) -> str | None:
    """The largest joining of groups that stones of `side` on the cells of `move` bring about."""
    cells = position.game.cells
    stones = set(cells.names(position.stones_of(side)))
    before = _groups(stones, cells)
    for group in _groups(stones | set(move.split(",")), cells):
        if len(parts := [len(part) for part in before if part <= group]) > 1:
            sizes = f"{', '.join(map(str, parts[:-1]))} and {parts[-1]}"
            return f"groups of {sizes} into one of {len(group)}"
    return None


def _groups(stones: set[str], cells: Cells) -> list[set[str]]:
    """Largest first."""
    groups: list[set[str]] = []
    for stone in sorted(stones):
        touched = [group for group in groups if not group.isdisjoint(cells.neighbours[stone])]
        groups = [group for group in groups if group not in touched] + [{stone}.union(*touched)]
    return sorted(groups, key=len, reverse=True)
