"""How much of a game between strong players is luck?"""

from __future__ import annotations

from pathlib import Path

from ..figures import Figures, from_row
from ..lab import Lab
from ..prose import Section, by_sign, code, common_sign, number, percent
from .games import GAME

_MOSTLY = 0.5


def measure(lab: Lab) -> Figures:
    engines = [f"auto:nodes={nodes}" for nodes in lab.size((1000, 250), (10, 5))]
    figures = Figures(engines[0])
    for engine in engines:
        (summary,) = lab.variants([GAME], engine, lab.size(200, 2), "openings", "ladder").as_json()
        for name in ("luck", "chaos", "good_moves", "branching", "draw_share"):
            figures.add(name, engine, from_row(summary, name))
    return figures


def section(figures: Figures, plots: Path) -> Section:
    strong, weaker = figures.subjects("luck")
    luck, chaos, good, legal, draws = (figures.get(name, strong) for name in figures.measures())
    second = figures.get("luck", weaker)
    sign = common_sign(each.against(_MOSTLY) for each in (luck, second))
    answer = (
        f"**{by_sign(sign, 'Holds between equals', 'Contradicted', 'Unclear')}.** Between equally "
        f"strong players, {number(luck, '.0%')} of the variance of the results is luck, and "
        f"{number(second, '.0%')} at a second budget."
    )
    blocks = [
        f"In self-play of {code(strong)}, luck is {percent(luck)} of the variance of the results, "
        f"and in that of {code(weaker)} it is {percent(second)}. "
        "It is [what the meeting of two secret moves adds](../docs/variants.md#luck) to "
        "what each was worth against a sound mix. The rest is the players' errors, and those of "
        "the value that judges them. So the share grows as both players improve, and says nothing "
        "of a match between unequal ones: the next section has those.",
        f"Of a side's {number(legal, sized=False)} moves in a turn, {number(good, sized=False)} "
        f"are within 2 points of the best, and {percent(chaos, sized=False)} change which tanks "
        f"outlive the steps that were already there. Draws are {percent(draws, sized=False)}.",
    ]
    return Section("How much is luck?", "Chance rules", answer, blocks)
