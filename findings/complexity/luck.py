"""How much of a game between strong players is luck?"""

from __future__ import annotations

from pathlib import Path

from ..figures import Figures, from_row
from ..lab import Lab
from ..prose import Section, by_sign, code, number, percent
from .games import GAME

RULES = "default"
_MOSTLY = 0.5


def measure(lab: Lab) -> Figures:
    figures = Figures(f"auto:nodes={lab.size(1000, 10)}")
    report = lab.variants([GAME], figures.engine, lab.size(200, 2), "openings", "ladder")
    (summary,) = report.as_json()
    for name in ("luck", "chaos", "good_moves", "branching", "draw_share"):
        figures.add(name, RULES, from_row(summary, name))
    return figures


def section(figures: Figures, plots: Path) -> Section:
    luck, chaos, good, legal, draws = (figures.get(name, RULES) for name in figures.measures())
    verdict = by_sign(luck.against(_MOSTLY), "Holds between equals", "Contradicted", "Unclear")
    answer = (
        f"**{verdict}.** Between equally strong players, {luck.value:.0%} of the variance of the "
        f"results is luck ({luck.low:.0%} to {luck.high:.0%})."
    )
    blocks = [
        f"In self-play of {code(figures.engine)}, luck is {percent(luck)} of the variance of the "
        "results. It is [what the meeting of two secret moves adds](../docs/variants.md#luck) to "
        "what each was worth against a sound mix. The rest is the players' errors, and those of "
        "the value that judges them. So the share grows as both players improve, and says nothing "
        "of a match between unequal ones: the next section has those.",
        f"Of a side's {number(legal, sized=False)} moves in a turn, {number(good, sized=False)} "
        f"are within 2 points of the best, and {percent(chaos, sized=False)} change which tanks "
        f"outlive the steps that were already there. Draws are {percent(draws, sized=False)}.",
    ]
    return Section("How much is luck?", "Chance rules", answer, blocks)
