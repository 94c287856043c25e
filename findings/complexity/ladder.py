"""How far does skill go in Complexity?"""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path

from solver.stats.samples import score_estimate

from ..figures import Figures, from_row
from ..lab import Lab
from ..plots import Plot, dots
from ..prose import Section, by_sign, code, elo, number, percent, table
from .games import GAME, strong_engine


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    engines = [
        "random",
        "greedy",
        "regret:horizon=1",
        f"mcts:nodes={lab.size(2000, 50)}",
        *lab.size(["regret:horizon=2"], []),
        figures.engine,
    ]
    played = lab.tournament(engines, GAME, lab.size(160, 4))
    for row in played.table("standings"):
        figures.add("rating", row["engine"], from_row(row, "elo"))
    for row in played.table("pairings"):
        lead, score = from_row(row, "elo"), row["score"]
        figures.add("score against", row["engine"], score_estimate(lead, score), row["opponent"])
        figures.add(
            "score against", row["opponent"], score_estimate(-lead, 1 - score), row["engine"]
        )
    return figures


def section(figures: Figures, plots: Path) -> Section:
    ratings = {engine: figures.get("rating", engine) for engine in figures.subjects("rating")}
    steps = {
        upper: figures.get("score against", upper, lower) for upper, lower in pairwise(ratings)
    }
    over_chance, against_auto = (
        {each: figures.get("score against", each, rival) for each in ratings if each != rival}
        for rival in ("random", figures.engine)
    )
    best, simple = over_chance[figures.engine], against_auto["greedy"]
    clear = sum(step.against(0.5) > 0 for step in steps.values())
    answer = (
        f"**{by_sign(best.against(0.5), 'Yes', 'No', 'Unclear')}.** "
        f"`auto` scores {number(best, '.0%')} against `random`. "
        f"`greedy`, which looks one turn ahead, scores {number(simple, '.0%')} against `auto`."
    )
    plot = Plot(1, height=2.6)
    dots(plot.panels[0], ratings, "Elo rating")
    blocks = [
        f"The engines played a round robin of {best.n} games a pairing. Ratings average 0.",
        table(
            ("Engine", "Rating", "Against the next down", "Against `random`", "Against `auto`"),
            (
                (
                    code(engine),
                    elo(rating),
                    *(
                        percent(scores[engine], sized=False) if engine in scores else ""
                        for scores in (steps, over_chance, against_auto)
                    ),
                )
                for engine, rating in ratings.items()
            ),
        ),
        plot.save(plots / "complexity-ladder.png", "The rating ladder"),
        f"Of the {len(steps)} steps between neighbours, {clear} are measurable in their own match. "
        "One rating cannot fit every match: `greedy` is built to beat `random`, and an equilibrium "
        "sets no traps. The ladder shows what our engines can do on small budgets, not "
        "perfect play, nor what a person can work out at the table.",
    ]
    return Section(
        "How far does skill go?", "Does skill count against a weaker player?", answer, blocks
    )
