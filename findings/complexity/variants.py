"""Which rules give the most skill and the least luck, and which window makes the best game?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from matplotlib.ticker import PercentFormatter

from solver.stats.samples import SampleEstimate

from ..figures import Figures, from_row
from ..lab import Lab
from ..plots import COLOURS, Plot
from ..prose import Section, code, elo, listed, number, points, table
from .games import GAME

DEFAULT = "default"
_NO_HEAD_ON, _WALLS, _START = "headon=neither", "walls=b2+c3", "start=b1U+c1U+c4D+b4D"
_SEARCHED = (
    DEFAULT,
    _NO_HEAD_ON,
    *(f"{_NO_HEAD_ON},window={window}" for window in (1, 2, 3, 4, 5, 6, 8, 12)),
    *(f"window={window}" for window in (4, 6, 8, 12)),
    "mutual=continue,window=6",
    *(f"{board},{_NO_HEAD_ON},window=6" for board in (_WALLS, _START)),
    f"{_WALLS},{_NO_HEAD_ON},window=12",
)
SEARCH, CHECK = "search", "check"
DRAWS, LUCK, SKILL = "draw_share", "luck", "skill"
_MEASURES = (DRAWS, "turns", "chaos", "good_moves", LUCK, SKILL)
_FINALISTS = 5
_FACTOR = 4  # The check's nodes over the search's.


def measure(lab: Lab) -> Figures:
    nodes = lab.size(80, 5)
    figures = Figures(f"auto:nodes={nodes}")
    variants = lab.size(_SEARCHED, (DEFAULT, f"{_NO_HEAD_ON},window=6"))
    report = lab.variants(list(map(_spec, variants)), figures.engine, lab.size(160, 2), "openings")
    for variant, summary in zip(variants, report.as_json(), strict=True):
        _add(figures, variant, summary, SEARCH)
    training = ("--generations", lab.size(3, 1), "--games", lab.size(100, 2), "--nodes", 150)
    for variant in dict.fromkeys([*finalists(figures), DEFAULT]):
        engine = f"auto:nodes={_FACTOR * nodes}"
        with TemporaryDirectory() as folder:
            if variant != DEFAULT:  # The shipped value was trained for the default.
                engine += f",model={lab.train(_spec(variant), Path(folder), *training)}"
            report = lab.variants([_spec(variant)], engine, lab.size(400, 2), "openings")
            _add(figures, variant, report.as_json()[0], CHECK)
    return figures


def _spec(variant: str) -> str:
    return GAME if variant == DEFAULT else f"{GAME}:{variant}"


def _add(figures: Figures, variant: str, summary: Mapping[str, Any], stage: str) -> None:
    for name in _MEASURES:
        found = from_row(summary, name)
        if name == SKILL:
            found = replace(found, n=sum(rung["distinct_games"] for rung in summary["ladder"]))
        figures.add(name, variant, found, stage)


def _measured(figures: Figures, stage: str) -> list[str]:
    return [each for each in figures.subjects(LUCK) if stage in figures.series(LUCK, each)]


def _playable(figures: Figures, stage: str) -> list[str]:
    """The variants that keep the insertion, and draw no measurably more than the default."""
    usual = figures.get(DRAWS, DEFAULT, stage)
    return [
        variant
        for variant in _measured(figures, stage)
        if not variant.endswith("window=1")
        and figures.get(DRAWS, variant, stage).against(usual) <= 0
    ]


def _merits(figures: Figures, variant: str, stage: str) -> tuple[float, float]:
    return figures.get(SKILL, variant, stage).value, -figures.get(LUCK, variant, stage).value


def frontier(figures: Figures) -> list[str]:
    """The playable variants that no other beats in both skill and luck, the least luck first."""
    merits = {each: _merits(figures, each, SEARCH) for each in _playable(figures, SEARCH)}
    unbeaten = (
        variant
        for variant, (skill, merit) in merits.items()
        if not any(other[0] > skill and other[1] > merit for other in merits.values())
    )
    return sorted(unbeaten, key=lambda variant: -merits[variant][1])


def finalists(figures: Figures) -> list[str]:
    """The playable variants that the fewest others beat, counting skill and luck alike."""
    merits = {each: _merits(figures, each, SEARCH) for each in _playable(figures, SEARCH)}

    def defeats(variant: str) -> int:
        return sum(other[i] > merits[variant][i] for other in merits.values() for i in (0, 1))

    return sorted(merits, key=defeats)[:_FINALISTS]


def recommended(figures: Figures) -> list[str]:
    """Of the checked variants with no measurably less skill than the most, the one with the least
    luck, and then those whose luck cannot be told from it."""
    checked = _playable(figures, CHECK)
    skill, luck = ({v: figures.get(name, v, CHECK) for v in checked} for name in (SKILL, LUCK))
    most = max(skill.values(), key=lambda each: each.value)
    ranked = sorted(
        (v for v in checked if skill[v].against(most) == 0), key=lambda v: luck[v].value
    )
    return [variant for variant in ranked if luck[variant].against(luck[ranked[0]]) == 0]


def section(figures: Figures, plots: Path) -> Section:
    best, *equals = recommended(figures)
    luck, usual = (figures.get(LUCK, each, CHECK) for each in (best, DEFAULT))
    answer = f"{_verdict(figures, best)} {luck.value:.0%} ({luck.low:.0%} to {luck.high:.0%})"
    if best != DEFAULT:
        answer += f", against {usual.value:.0%} ({usual.low:.0%} to {usual.high:.0%}) by default"
    draws, usual = (figures.get(DRAWS, each, CHECK) for each in (best, DEFAULT))
    answer += f". It draws {draws.value:.0%} of its games, and the default {usual.value:.0%}."
    if equals:
        answer += f" The data cannot tell it from {listed(map(_name, equals))}."
    drawn = [v for v in _measured(figures, SEARCH) if v not in _playable(figures, SEARCH)]
    blocks = [
        f"Each variant had [a report](../docs/variants.md) with {code(figures.engine)}. Skill is "
        "the height of its ladder in decisive games, so fewer draws add nothing to it. A variant "
        "is *playable* if it keeps the insertion and draws no measurably more than the default, "
        f"which rules out {len(drawn)} of these {len(_measured(figures, SEARCH))}.",
        _table(figures, _measured(figures, SEARCH), SEARCH),
        _plot(figures, plots),
        f"The frontier, where no playable variant has both more skill and less luck, holds "
        f"{listed(map(_name, frontier(figures)))}. The intervals are wide, and the best of many "
        f"samples is flattered by chance. So the best {_FINALISTS} played fresh games with "
        f"{_FACTOR} times the nodes, each with a value trained for it, and so did the default.",
        _table(figures, _measured(figures, CHECK), CHECK),
        "The recommendation is the variant with the least luck, among those that are still "
        "playable and have no measurably less skill than the most."
        + _against_default(figures, best),
        "What the value cannot explain counts as the players' errors and not as luck, so a variant "
        "with a rougher value shows somewhat less luck for that reason alone.",
    ]
    question = "Which window makes the best game?"
    return Section("Which variant is best?", question, answer, blocks)


def _verdict(figures: Figures, variant: str) -> str:
    luck, usual = (figures.series(LUCK, each) for each in (variant, DEFAULT))
    if all(luck[stage].against(usual[stage]) < 0 for stage in (SEARCH, CHECK)):
        return f"**{_name(variant)} has less luck than the default, at both budgets.** Its luck is"
    return f"**None has less luck at both budgets.** The least, that of {_name(variant)}, is"


def _name(variant: str) -> str:
    return "the default" if variant == DEFAULT else code(variant)


def _against_default(figures: Figures, variant: str) -> str:
    if variant == DEFAULT:
        return ""
    luck, skill, chaos = (
        figures.get(name, variant, CHECK) - figures.get(name, DEFAULT, CHECK)
        for name in (LUCK, SKILL, "chaos")
    )
    return (
        f" From the default to {code(variant)}, luck changes by {points(luck, sized=False)}, "
        f"chaos by {points(chaos, sized=False)} and skill by {elo(skill, sized=False)} Elo."
    )


def _is_unknown(luck: SampleEstimate) -> bool:
    """As when nearly every game is drawn."""
    return (luck.low, luck.high) == (0, 1)


def _table(figures: Figures, variants: Sequence[str], stage: str) -> str:
    def row(variant: str) -> list[object]:
        draws, turns, chaos, good, luck, skill = (figures.get(m, variant, stage) for m in _MEASURES)
        shares = [number(each, ".0%", sized=False) for each in (draws, chaos)]
        shares.append("unknown" if _is_unknown(luck) else number(luck, ".0%", sized=False))
        means = (f"{each.value:.0f}" for each in (turns, good))
        return [_name(variant), draws.n, *means, *shares, elo(skill, sized=False)]

    header = ("Variant", "Games", "Turns", "Good moves", "Draws", "Chaos", "Luck", "Skill")
    return table(header, map(row, variants))


def _plot(figures: Figures, plots: Path) -> str:
    plot = Plot(1, height=5.5)
    (panel,) = plot.panels
    playable, variants = _playable(figures, SEARCH), _measured(figures, SEARCH)
    for index, variant in enumerate(variants, start=1):
        luck, skill = (figures.get(name, variant, SEARCH) for name in (LUCK, SKILL))
        if _is_unknown(luck):
            continue
        colour = COLOURS[0] if variant in playable else "grey"
        if variant in playable:
            panel.plot([luck.low, luck.high], [skill.value] * 2, color=colour, alpha=0.25)
            panel.plot([luck.value] * 2, [skill.low, skill.high], color=colour, alpha=0.25)
        face = colour if variant in playable else "white"
        panel.plot(luck.value, skill.value, "o", color=colour, markerfacecolor=face)
        place = (luck.value, skill.value)
        panel.annotate(str(index), place, (4, 4), textcoords="offset points", fontsize=9)
    edge = [_merits(figures, variant, SEARCH) for variant in frontier(figures)]
    panel.plot([-merit for _, merit in edge], [skill for skill, _ in edge], "o-", color=COLOURS[1])
    key = "\n".join(f"{index}  {variant}" for index, variant in enumerate(variants, start=1))
    panel.text(1.02, 1, key, transform=panel.transAxes, va="top", fontsize=8, linespacing=1.8)
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panel.set(xlabel="luck", ylabel="skill, in Elo")
    panel.set_title("The frontier, in orange. Hollow dots are not playable", fontsize=11)
    return plot.save(plots / "complexity-variants.png", "Skill against luck in each variant")
