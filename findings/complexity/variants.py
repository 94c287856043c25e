"""What does each option change, and which variant makes the best game?"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from solver.stats.samples import SampleEstimate

from ..figures import Figures, from_row
from ..lab import Lab
from ..plots import Plot, dots
from ..prose import Section, by_sign, code, elo, listed, number, percent, points, table
from .games import GAME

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
_OVER = " over "


def measure(lab: Lab) -> Figures:
    figures = Figures(f"auto:nodes={lab.size(300, 5)}")
    variants = (NO_HEAD_ON, WALLS, *lab.size(_OTHERS, ()))
    specs = {DEFAULT: GAME} | {variant: f"{GAME}:{variant}" for variant in variants}
    report = lab.variants(list(specs.values()), figures.engine, lab.size(200, 2), "openings")
    for name, summary in zip(specs, report.as_json(), strict=True):
        figures.add(DRAWS, name, from_row(summary, "draw_share"))
        figures.add(TURNS, name, from_row(summary, "turns"))
        for rung in summary["ladder"]:
            figures.add(rung["engine"] + _OVER + rung["opponent"], name, from_row(rung, "gain"))
        games = sum(rung["distinct_games"] for rung in summary["ladder"])
        figures.add(REACH, name, replace(from_row(summary, "skill"), n=games))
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
    steps = (
        f"{_OVER.join(map(code, step.split(_OVER)))} ({figures.get(step, DEFAULT).n:,} games)"
        for step in figures.measures()
        if _OVER in step
    )
    blocks = [
        f"Draws and length are from self-play of {code(figures.engine)}. The *reach of skill* adds "
        f"up the Elo of {listed(steps)}. "
        "The recommendation takes the variants with the fewest draws, "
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


def _change(figures: Figures, name: str, variant: str) -> SampleEstimate:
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
