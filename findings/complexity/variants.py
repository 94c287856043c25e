"""What does each option change, and which variant makes the best game?"""

from __future__ import annotations

from pathlib import Path

import solver

from ..estimates import Estimate, by_sign, from_row
from ..figures import Figures
from ..lab import Lab
from ..plots import Plot, dots
from ..prose import Section, code, elo, listed, number, percent, points, table
from .games import GAME, self_play, strong_engine

DEFAULT, NO_HEAD_ON, WALLS = "default", "headon=neither", "walls=b2+c3"
_OTHERS = (
    "mutual=continue",
    "mutual=continue,headon=neither",
    "pivot=yes",
    "follow=no",
    "start=b1U+c1U+c4D+b4D",
    "turns=20",
)
DRAWS, TURNS, REACH = "draws", "turns", "reach of skill"
_RUNGS = ("greedy over random", "auto over greedy")


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    variants = (NO_HEAD_ON, WALLS, *lab.size(_OTHERS, ()))
    names = {solver.Game(f"{GAME}:{variant}").spec: variant for variant in variants}
    summaries = [
        *self_play(lab, figures.engine).table("summary"),
        *lab.tournament([figures.engine], list(names), lab.size(120, 2)).table("summary"),
    ]
    names = {GAME: DEFAULT} | names
    for row in summaries:
        won = from_row(row, "decisive")
        draws = Estimate(1 - won.value, 1 - won.high, 1 - won.low, won.n, won.unit)
        figures.add(DRAWS, names[row["game"]], draws)
        figures.add(TURNS, names[row["game"]], from_row(row, "turns"))
    matches = (
        (["greedy", "random"], lab.size(1000, 4)),
        ([figures.engine, "greedy"], lab.size(200, 4)),
    )
    for rung, (engines, games) in zip(_RUNGS, matches, strict=True):
        for row in lab.tournament(engines, list(names), games).table("pairings"):
            figures.add(rung, names[row["game"]], from_row(row, "elo"))
    for variant in names.values():
        lower, upper = (figures.get(rung, variant) for rung in _RUNGS)
        figures.add(REACH, variant, lower + upper)
    return figures


def recommended(figures: Figures) -> list[str]:
    """The best variant, and then those that the data cannot tell from it."""
    draws = {variant: figures.get(DRAWS, variant) for variant in figures.subjects(DRAWS)}
    fewest = min(draws.values(), key=lambda each: each.value)
    reach = {
        variant: figures.get(REACH, variant)
        for variant, each in draws.items()
        if each.against(fewest) <= 0
    }
    ranked = sorted(reach, key=lambda variant: -reach[variant].value)
    return [variant for variant in ranked if reach[variant].against(reach[ranked[0]]) == 0]


def section(figures: Figures, plots: Path) -> Section:
    variants = figures.subjects(DRAWS)
    best, *equals = recommended(figures)
    answer = f"**{_name(best)}.** It draws {figures.get(DRAWS, best).value:.0%} of strong games"
    if best != DEFAULT:
        answer += f", against {figures.get(DRAWS, DEFAULT).value:.0%} by default"
    answer += "."
    if equals:
        answer += f" The data cannot tell it from {listed(map(_name, equals))}."
    plot = Plot(3, sharey=True)
    titles = {DRAWS: "Draws", TURNS: "Turns in a game", REACH: "Reach of skill, in Elo"}
    for panel, (name, title) in zip(plot.panels, titles.items(), strict=True):
        dots(panel, {each: figures.get(name, each) for each in variants}, title, name == DRAWS)
        panel.axvline(figures.get(name, DEFAULT).value, color="grey", linewidth=0.7)
    lower, upper = (figures.get(rung, DEFAULT).n for rung in _RUNGS)
    blocks = [
        f"Draws and length are from self-play of {code(figures.engine)}. The *reach of skill* is "
        f"the Elo of `greedy` over `random` ({lower:,} games) plus that of the same `auto` over "
        f"`greedy` ({upper:,} games). The recommendation takes the variants with the fewest draws, "
        "or not measurably more, and of those the one where skill reaches furthest. Grey lines in "
        "the plot mark the default.",
        table(
            ("Variant", "Games", "Draws", "Turns", "Reach of skill", "Measurable change"),
            (
                (
                    _name(variant),
                    figures.get(DRAWS, variant).n,
                    percent(figures.get(DRAWS, variant), sized=False),
                    number(figures.get(TURNS, variant), sized=False),
                    elo(figures.get(REACH, variant), sized=False),
                    "" if variant == DEFAULT else _changes(figures, variant),
                )
                for variant in variants
            ),
        ),
        plot.save(plots / "complexity-variants.png", "Draws, length and skill in each variant"),
        f"{_judged(figures, NO_HEAD_ON)} {_judged(figures, WALLS)}",
        "Draws pull a score towards a half, so a variant with fewer of them gains some reach for "
        "that reason alone.",
    ]
    return Section("Which variant is best?", "Which variant makes the best game?", answer, blocks)


def _name(variant: str) -> str:
    return "The default" if variant == DEFAULT else code(variant)


def _change(figures: Figures, name: str, variant: str) -> Estimate:
    return figures.get(name, variant) - figures.get(name, DEFAULT)


def _changes(figures: Figures, variant: str) -> str:
    words = {
        DRAWS: ("more draws", "fewer draws"),
        TURNS: ("longer", "shorter"),
        REACH: ("more skill", "less skill"),
    }
    found = (
        by_sign(_change(figures, name, variant).against(0), *pair, "")
        for name, pair in words.items()
    )
    return ", ".join(filter(None, found)) or "none"


def _judged(figures: Figures, variant: str) -> str:
    draws, reach = _change(figures, DRAWS, variant), _change(figures, REACH, variant)
    signs = {-draws.against(0), reach.against(0)} - {0}
    verdict = "is better in one way and worse in another"
    if len(signs) < 2:
        verdict = by_sign(
            sum(signs),
            "makes a better game",
            "makes a worse game",
            "is not measurably better or worse",
        )
    return (
        f"{code(variant)} {verdict}: draws "
        f"change by {points(draws)} and the reach of skill by {elo(reach)}."
    )
