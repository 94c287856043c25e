"""How often does one insertion turn a quiet replay into the loss of both tanks?"""

from __future__ import annotations

from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import solver
from solver.stats.samples import mean, share, share_of_turns

from ..figures import Figures
from ..lab import Lab
from ..plots import Plot, curves
from ..prose import Section, code, percent, table
from .games import by_turn, move_lists, strong_engine, turns_of

_POSSIBLE, _AT_RANDOM, _PLAYED = (
    "some insertion does it",
    "a random one does",
    "the turn played did",
)
_TITLES = {
    _POSSIBLE: "Some insertion costs a side both tanks",
    _AT_RANDOM: "A random insertion does",
    _PLAYED: "The turn that was played did",
}


class QuietTurn(NamedTuple):
    deadly_share: float
    ended: bool


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    for engine in ("random", figures.engine):
        games = lab.map(quiet_turns, move_lists(lab, engine)[:2000])
        for name, read in (
            (_POSSIBLE, lambda turn: turn.deadly_share > 0),
            (_AT_RANDOM, lambda turn: turn.deadly_share),
            (_PLAYED, lambda turn: turn.ended),
        ):
            figures.add(name, engine, share_of_turns(map(read, game.values()) for game in games))
            for number, turns in by_turn(games).items():
                values = list(map(read, turns))
                found = mean(values).as_share() if name == _AT_RANDOM else share(values)
                figures.add(name, engine, found, number)
    return figures


def quiet_turns(moves: str) -> dict[int, QuietTurn]:
    """The turns that began with a replay in which no tank was lost."""
    random = Random(moves)
    turns = {}
    for number, before, after in turns_of(moves):
        if _fewest_tanks(before) == 2:
            side, other = random.sample(before.movers, 2)
            appended = f"{random.choice('12')}{random.choice('UDLR')}@{number}"
            results = (
                before.play({side: move, other: appended}) for move in before.legal_moves(side)
            )
            deadly = fmean(not _fewest_tanks(each) for each in results)
            turns[number] = QuietTurn(deadly, not _fewest_tanks(after))
    return turns


def _fewest_tanks(position: solver.Position) -> int:
    counts = position.counts()
    return min(int(counts["white_tanks"]), int(counts["black_tanks"]))


def section(figures: Figures, plots: Path) -> Section:
    engines, names = figures.subjects(_POSSIBLE), list(_TITLES)
    possible, at_random, _ = (figures.get(name, figures.engine) for name in names)
    verdict = "It can happen" if possible.against(0) > 0 else "Not seen"
    answer = (
        f"**{verdict}.** In strong games, {possible.value:.0%} of quiet positions are one "
        f"insertion from a side's losing both tanks, and {at_random.value:.1%} of insertions do it."
    )
    if usual := _first_usual_turn(figures):
        answer += f" By turn {usual}, most quiet positions are that close."
    plot = Plot(3)
    for panel, name in zip(plot.panels, names, strict=True):
        lines = {engine: figures.series(name, engine) for engine in engines}
        curves(panel, lines, _TITLES[name], "turn", shares=True)
        panel.set_ylim(bottom=0)
    blocks = [
        "A position is *quiet* if its replay loses no tank. In each quiet position of the "
        "self-play games, one side tries every insertion while the other only adds a random order "
        "at the end of its list. The question is whether either side then loses both tanks.",
        table(
            ("Quiet positions of", *_TITLES.values()),
            (
                (code(engine), *(percent(figures.get(name, engine)) for name in names))
                for engine in engines
            ),
        ),
        plot.save(
            plots / "complexity-chaos.png", "From a quiet replay to both tanks lost, by turn"
        ),
        _growth(figures),
    ]
    question = "It is chaotic: one insertion turns a quiet replay into the loss of both tanks"
    return Section("How chaotic is Complexity?", question, answer, blocks)


def _first_usual_turn(figures: Figures) -> str | None:
    series = figures.series(_POSSIBLE, figures.engine)
    return next((turn for turn, each in series.items() if each.against(0.5) > 0), None)


def _growth(figures: Figures) -> str:
    series = figures.series(_POSSIBLE, figures.engine)
    seen = [turn for turn, each in series.items() if each.value]
    if not seen:
        return "No such insertion was found in the strong games."
    text = f"In the strong games, the first such insertion was found at turn {seen[0]}."
    if not (usual := _first_usual_turn(figures)):
        return f"{text} At no turn did measurably more than half of the quiet positions have one."
    return (
        f"{text} Turn {usual} is the first at which measurably more than half of the quiet "
        f"positions have one: {percent(series[usual])}."
    )
