"""Is Catchup balanced, and what is each opening worth?"""

from __future__ import annotations

from pathlib import Path
from statistics import fmean

from matplotlib import colormaps
from matplotlib.typing import ColorType

from solver.stats.samples import mean

from ..figures import Figures, from_row
from ..lab import Lab
from ..plots import Plot
from ..prose import Section, by_sign, code, listed, percent, table
from . import board
from .games import SIZE, records_of, report, self_play, spec_of, strong_engine

_FREE = "free choice"
_JUDGED_AT = 12
_WON, _JUDGED = "White wins", f"White's chance at turn {_JUDGED_AT}"


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    measured = report(lab, "standard")
    figures.add(_WON, _FREE, from_row(measured.table()[0], "white_score"))
    samples = {_FREE: self_play(lab, "standard")}
    opened = records_of(measured.games(spec_of("standard"), "openings"))
    for row in measured.table("openings"):
        figures.add(_WON, row["opening"], from_row(row, "white_score"))
        samples[row["opening"]] = [game for game in opened if game.turns[0].move == row["opening"]]
    for name, games in samples.items():
        # Each side's search flatters itself a little, so take one turn of each.
        pairs = (game.turns[_JUDGED_AT - 2 : _JUDGED_AT] for game in games)
        chances = (fmean(turn.score for turn in pair if turn.score is not None) for pair in pairs)
        figures.add(_JUDGED, name, mean(chances).as_share())
    return figures


def section(figures: Figures, plots: Path) -> Section:
    white = figures.get(_WON, _FREE)
    verdict = by_sign(
        white.against(0.5), "White is ahead", "Black is ahead", "No edge is measurable"
    )
    answer = (
        f"**{verdict}.** White wins {white.value:.0%} of strong games "
        f"({white.low:.0%} to {white.high:.0%})."
    )
    classes = board.alike(SIZE)
    blocks = [
        f"These are self-play games of {code(figures.engine)}, at size {SIZE} under the standard "
        "rules. So that they differ, the first turns are drawn among the engine's good ones. "
        "With a free choice of "
        f"opening, White wins {percent(white)}.",
        f"Symmetry leaves {len(classes)} distinct openings, and each was played in further games. "
        f"The engine's estimate at turn {_JUDGED_AT} varies less than the result does, but its "
        "interval covers only the luck of the sample, not the engine's misjudgement. On the "
        "boards, blue favours White and red Black.",
        _plot(figures, plots),
        table(
            ("Opening", "Cells like it", "Games", _WON, _JUDGED),
            (
                (
                    code(cell),
                    len(members),
                    figures.get(_WON, cell).n,
                    *(percent(figures.get(name, cell), sized=False) for name in (_WON, _JUDGED)),
                )
                for cell, members in classes.items()
            ),
        ),
        f"By results, {_ranking(figures, _WON)} By the estimate, {_ranking(figures, _JUDGED)}",
        "Read that ranking loosely. The best of several samples is flattered by luck, and the "
        "games of one opening follow a few favourite lines, which another budget would change.",
    ]
    return Section("Is Catchup balanced?", "Is it balanced?", answer, blocks)


def _ranking(figures: Figures, name: str) -> str:
    values = {cell: figures.get(name, cell) for cell in board.alike(SIZE)}
    best = max(values, key=lambda cell: values[cell].value)
    worse = [code(cell) for cell, each in values.items() if each.against(values[best]) < 0]
    if not worse:
        return f"{code(best)} does best, but no opening is measurably behind it."
    return f"{code(best)} does best, and is measurably ahead of {listed(worse)}."


def _plot(figures: Figures, plots: Path) -> str:
    plot = Plot(2, height=4.6)
    for panel, name in zip(plot.panels, (_WON, _JUDGED), strict=True):
        faces: dict[str, tuple[ColorType, str]] = {}
        for opening, members in board.alike(SIZE).items():
            value = figures.get(name, opening).value
            colour = colormaps["RdBu"](min(max(value, 0.2), 0.8))
            faces |= {cell: (colour, f"{cell}\n{value:.0%}") for cell in members}
        board.draw(panel, SIZE, faces, name)
    return plot.save(plots / "catchup-openings.png", "The value of each opening, on the board")
