"""The page's pictures."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from solver.stats.samples import SampleEstimate

# Okabe and Ito's, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
FEWEST = 20
"""A point with a smaller sample is left out of a curve. The CSV has it."""


class Plot:
    """A row, or rows, of panels. The first panel's lines make the legend."""

    def __init__(
        self, columns: int, rows: int = 1, height: float = 3.6, sharey: bool = False
    ) -> None:
        self.figure = Figure(figsize=(10, height), layout="constrained")
        grid = self.figure.add_gridspec(rows, columns)
        self.panels: list[Axes] = list(grid.subplots(squeeze=False, sharey=sharey).flat)
        for panel in self.panels:
            panel.set_prop_cycle(color=COLOURS)
            panel.spines[["top", "right"]].set_visible(False)
            panel.grid(alpha=0.25)

    def save(self, path: Path, description: str) -> str:
        """Returns the Markdown that shows it on the page, which lies one folder up."""
        lines, labels = self.panels[0].get_legend_handles_labels()
        if labels:
            self.figure.legend(
                lines, labels, loc="outside lower center", ncols=len(labels), frameon=False
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        self.figure.savefig(path, dpi=100, metadata={"Software": None})
        return f"![{description}]({path.parent.name}/{path.name})"


def curves(
    panel: Axes,
    lines: Mapping[str, Mapping[str, SampleEstimate]],
    title: str,
    across: str,
    shares: bool = False,
) -> None:
    """A line for each series, in a band that shows its intervals."""
    for label, series in lines.items():
        kept = {float(at): each for at, each in series.items() if each.proven or each.n >= FEWEST}
        places, values = list(kept), [each.value for each in kept.values()]
        (line,) = panel.plot(places, values, label=label, marker="o" if len(kept) < 12 else "")
        lows, highs = [each.low for each in kept.values()], [each.high for each in kept.values()]
        panel.fill_between(places, lows, highs, color=line.get_color(), alpha=0.18, linewidth=0)
    panel.set_title(title, fontsize=11)
    panel.set_xlabel(across)
    if shares:
        _in_percent(panel.yaxis)


def dots(panel: Axes, rows: Mapping[str, SampleEstimate], title: str, shares: bool = False) -> None:
    """A dot with its interval for each row, from the top down."""
    for place, each in enumerate(rows.values()):
        if math.isfinite(each.high - each.low):
            panel.plot([each.low, each.high], [place, place], color=COLOURS[0])
        panel.plot(each.value, place, "o", color=COLOURS[0])
    panel.set_yticks(range(len(rows)), list(rows))
    panel.set_ylim(len(rows) - 0.5, -0.5)
    panel.set_title(title, fontsize=11)
    if shares:
        _in_percent(panel.xaxis)


def _in_percent(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
