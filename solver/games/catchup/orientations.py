"""The twelve ways to turn and flip a position."""

from __future__ import annotations

from collections.abc import Sequence

from solver.core.game import Move

from .notation import write_layout
from .rules import CatchupPosition

_SYMMETRIES = range(12)


def orientations(
    position: CatchupPosition, moves: Sequence[Move] = ()
) -> list[tuple[CatchupPosition, list[Move]]]:
    """Each different image of a position and of `moves` in it, the position itself first."""
    game, layout = position.game, position.layout
    images: dict[CatchupPosition, list[Move]] = {}
    for symmetry in _SYMMETRIES:
        white, black, *turns = (
            game.board.mirrored(symmetry, cells)
            for cells in (layout.white, layout.black, *map(game.cells.of_move, moves))
        )
        text = write_layout(layout._replace(white=white, black=black), game.cells)
        images.setdefault(game.read_position(text), list(map(game.cells.write, turns)))
    return list(images.items())


def shape(position: CatchupPosition) -> str:
    """A key that is the same for all mirror images, and with the colours swapped."""
    mine, theirs, stones = position.state
    mirrored = position.game.board.mirrored
    least = min((mirrored(each, mine), mirrored(each, theirs)) for each in _SYMMETRIES)
    return "{} {:x} {:x} {}".format(position.game.spec, *least, stones)
