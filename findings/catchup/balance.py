"""Who is ahead on Catchup's usual board, and what are the main lines?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from matplotlib import colormaps
from matplotlib.typing import ColorType

import solver
from solver.stats.samples import SampleEstimate

from ..figures import Figures
from ..lab import Lab
from ..plots import Plot
from ..prose import Section, code, listed, table
from . import board
from .games import SIZE, spec_of, whites_chance

_SEARCHED, _LINE = "White's chance", "White's chance on the main line"
_BOOK = "book"
_MAIN_LINES = 3


def measure(lab: Lab) -> Figures:
    figures, openings = Figures("auto"), list(board.alike(SIZE))
    for nodes in lab.size((30_000, 300_000, 3_000_000), (10, 20)):
        for cell, chance in zip(
            openings, lab.map(partial(_searched, nodes), openings), strict=True
        ):
            figures.add(_SEARCHED, cell, _without_sample(chance), nodes)
    from_book = solver.analyze(solver.Game(spec_of("standard")).start(), nodes=1, top=len(openings))
    for place, each in enumerate(from_book.candidates["white"]):
        assert each.score is not None
        figures.add(_SEARCHED, each.move, _without_sample(each.score), _BOOK)
        if place < _MAIN_LINES:
            figures.add(_LINE, " ".join(_in_the_book(each.line)), _without_sample(each.score))
    return figures


def _in_the_book(line: Sequence[str]) -> Iterator[str]:
    """The rest of a line is what one search expected, and its last turns are little more than
    guesses."""
    position = solver.Game(spec_of("standard")).start()
    for turn in line:
        if not solver.analyze(position, nodes=1, top=1).as_json()["book"]:
            return
        yield turn
        position = position.play(turn)


def _searched(nodes: int, cell: str) -> float:
    return whites_chance(solver.Position(cell, spec_of("standard")), f"auto:nodes={nodes}")


def _without_sample(value: float) -> SampleEstimate:
    return SampleEstimate(value, value, value, 0)


def section(figures: Figures, plots: Path) -> Section:
    classes = board.alike(SIZE)
    chances = {
        cell: {at: each.value for at, each in figures.series(_SEARCHED, cell).items()}
        for cell in classes
    }
    order = sorted(classes, key=lambda cell: -chances[cell][_BOOK])
    best, searches = order[0], list(chances[order[0]])
    for_white = [cell for cell in order if min(chances[cell].values()) > 0.5]
    disputed = [cell for cell in order if max(chances[cell].values()) >= 0.5]
    verdict = (
        "White is ahead, by every search"
        if for_white
        else f"The searches disagree after {listed(map(code, disputed))}; otherwise Black is ahead"
        if disputed
        else "Black is ahead after every first move, by every search"
    )
    low, high = min(chances[best].values()), max(chances[best].values())
    spread = max(max(each.values()) - min(each.values()) for each in chances.values())
    answer = (
        f"**{verdict}.** After the book's first move, {code(best)}, they give White from "
        f"{low:.0%} to {high:.0%}. They differ among themselves by up to {100 * spread:.0f} points"
        + (f", so {code(best)} may well be level." if low - spread < 0.5 < high + spread else ".")
    )
    blocks = [
        "Self-play cannot answer this, since an engine's games follow its favourite lines, which "
        "change with its budget. So each of the 9 distinct first moves at size 5, under the "
        "standard rules, was searched at several budgets, and looked up in the "
        "[opening book](../docs/book.md), which goes deepest. The figures are White's chance. They "
        "have no interval, and even where they agree, "
        "[a longer search](../docs/book.md#the-shipped-book) may overturn them.",
        table(
            ("First move", "Cells like it", *map(_heading, searches)),
            (
                (code(cell), len(classes[cell]), *(f"{chances[cell][at]:.0%}" for at in searches))
                for cell in order
            ),
        ),
        "The book's main lines:",
        "\n".join(f"- {code(line)}" for line in figures.subjects(_LINE)),
        _plot(chances, figures.subjects(_LINE)[0], plots),
    ]
    return Section("Is Catchup balanced?", "Is it balanced?", answer, blocks)


def _heading(search: str) -> str:
    return "The book" if search == _BOOK else f"{int(search):,} nodes"


def _plot(chances: dict[str, dict[str, float]], line: str, plots: Path) -> str:
    plot, faces = Plot(2, height=4.6), dict[str, tuple[ColorType, str]]()
    for opening, members in board.alike(SIZE).items():
        value = chances[opening][_BOOK]
        colour = colormaps["RdBu"](min(max(value, 0.2), 0.8))
        faces |= {cell: (colour, f"{cell}\n{value:.0%}") for cell in members}
    board.draw(plot.panels[0], SIZE, faces, "White's chance after each first move")
    faces = dict.fromkeys(faces, ("wheat", ""))
    for number, turn in enumerate(line.split(), start=1):
        stone = "white" if number % 2 else "darkgrey"
        faces |= dict.fromkeys(turn.split(","), (stone, str(number)))
    board.draw(plot.panels[1], SIZE, faces, "The main line, by turn")
    return plot.save(plots / "catchup-openings.png", "The first moves, and the main line")
