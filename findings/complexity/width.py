"""How wide are Complexity's equilibria?"""

from __future__ import annotations

from pathlib import Path
from statistics import fmean

import solver
from solver.stats.samples import exact, mean, mean_per_turn, share_of_turns

from ..figures import Figures
from ..lab import SEED, Lab
from ..plots import Plot, curves
from ..prose import Section, code, number, percent, table
from .games import by_turn, move_lists, strong_engine, turns_of

_HORIZON = 2
_SOLVER = f"regret:horizon={_HORIZON}"
_SMALL = 0.01  # Odds or a loss below this count as none.
_LEGAL, _SAFE, _PLAYED = "legal moves", "moves as good as the best", "moves in the mix"
_MIXES, _COST = "mixes", "cost of a random move"


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    games = lab.map(_solved_turns, move_lists(lab, figures.engine)[: lab.size(400, 2)])
    for name in (_LEGAL, _SAFE, _PLAYED, _MIXES, _COST):
        pooled = share_of_turns if name in (_MIXES, _COST) else mean_per_turn
        figures.add(name, _SOLVER, pooled((turn[name] for turn in game.values()) for game in games))
        for at, turns in by_turn(games).items():
            found = mean(turn[name] for turn in turns)
            figures.add(name, _SOLVER, found.as_share() if name in (_MIXES, _COST) else found, at)
    gaps = (turn["gap"] for game in games for turn in game.values())
    figures.add("largest gap", _SOLVER, exact(max(gaps)))
    return figures


def _solved_turns(moves: str) -> dict[int, dict[str, float]]:
    return {number: width_of(position) for number, position, _ in turns_of(moves)}


def width_of(position: solver.Position) -> dict[str, float]:
    """The mean of both sides' figures."""
    analysis = solver.analyze(position, _SOLVER, nodes=10**9, seed=SEED, top="all")
    value, gap = analysis.score, analysis.gap
    assert value is not None
    assert gap is not None
    sides = []
    for side, candidates in analysis.candidates.items():
        losses = [abs(each.score - value) for each in candidates if each.score is not None]
        played = sum(odds >= _SMALL for odds in analysis.strategies[side].values())
        sides.append(
            {
                _LEGAL: len(candidates),
                _SAFE: sum(loss < _SMALL for loss in losses),
                _PLAYED: played,
                _MIXES: played > 1,
                _COST: fmean(losses),
            }
        )
    return {name: fmean(side[name] for side in sides) for name in sides[0]} | {"gap": gap}


def section(figures: Figures, plots: Path) -> Section:
    legal, safe, played, mixes, cost = (
        figures.get(name, _SOLVER) for name in (_LEGAL, _SAFE, _PLAYED, _MIXES, _COST)
    )
    answer = (
        f"Looking {_HORIZON} turns ahead, {safe.value:.0f} of a side's {legal.value:.0f} moves do "
        f"about as well as its best against the opponent's mix. The equilibrium found needs only "
        f"{played.value:.1f} of them. A random move gives away {100 * cost.value:.0f} points."
    )
    plot = Plot(2)
    lines = {name: figures.series(name, _SOLVER) for name in (_LEGAL, _SAFE, _PLAYED)}
    curves(plot.panels[0], lines, "A side's moves, on a log scale", "turn")
    plot.panels[1].set_prop_cycle(color=["black"])
    plot.panels[0].set(ylim=(0.9, 400), yscale="log")
    plot.panels[0].yaxis.set_major_formatter("{x:g}")
    costs = {_COST: figures.series(_COST, _SOLVER)}
    curves(plot.panels[1], costs, "Score given away by a random move", "turn", shares=True)
    blocks = [
        "If chance ruled, an equilibrium would spread over most of the moves, and any move would "
        f"do. Every position of {legal.n} games of {code(figures.engine)} was solved with "
        f"{code(_SOLVER)}. Each solution is proven for those {_HORIZON} turns, to within "
        f"{figures.get('largest gap', _SOLVER).value:.2g} of a win, and says nothing of later "
        "ones. Where there are several equilibria, these figures describe the one found. A move "
        "that does well against the opponent's mix need not be safe against another.",
        table(
            ("For a side, in a turn", "Mean"),
            (
                ("Legal moves", number(legal)),
                ("Moves that lose less than a point against the opponent's mix", number(safe)),
                (f"Moves played with odds of {_SMALL:.0%} or more", number(played)),
                ("Turns with more than one such move", percent(mixes)),
                ("Score given away by a random move", percent(cost)),
            ),
        ),
        plot.save(plots / "complexity-width.png", "The width of the equilibria, by turn"),
    ]
    question = "How wide are the equilibria?"
    return Section(question, question, answer, blocks)
