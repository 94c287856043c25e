"""Who wins on the small boards?"""

from __future__ import annotations

from itertools import product
from pathlib import Path

import solver
from solver.stats.samples import exact

from ..figures import Figures, read_csv
from ..lab import SEED, Lab
from ..plots import Plot
from ..prose import Section, code, listed, table
from . import board
from .games import RULES

_SCORE = "White's score after the opening"
_PROVEN_WIN = "a winning opening, by the stored proof"
_SIZE_4 = Path(__file__).parents[2] / "results/proofs/catchup-4/proof.csv"
_WINS, _LOSES = "#92c5de", "#f0f0f0"


def measure(lab: Lab) -> Figures:
    figures = Figures("auto")
    for size, rules in product(lab.size((2, 3), (2,)), RULES):
        game = solver.Game(f"catchup:size={size},rules={rules}")
        analysis = solver.analyze(game.start(), nodes=10**10, seed=SEED, top="all")
        for candidate in sorted(analysis.candidates["white"], key=lambda each: each.move):
            if candidate.winner is None:
                raise solver.Failure(f"{candidate.move} was not proven in {game.spec}")
            figures.add(
                _SCORE, f"{size} {rules}", exact(candidate.winner == "white"), candidate.move
            )
    # A proof has rows only for the winner, so the start has one only if White wins.
    turns = {row["position"]: row["turn"] for row in read_csv(_SIZE_4)}
    figures.add(_PROVEN_WIN, turns[str(solver.Game("catchup:size=4").start())], exact(True))
    return figures


def section(figures: Figures, plots: Path) -> Section:
    winning: dict[int, dict[str, list[str]]] = {}
    for subject in figures.subjects(_SCORE):
        size, rules = subject.split()
        cells = [cell for cell, each in figures.series(_SCORE, subject).items() if each.value]
        winning.setdefault(int(size), {})[rules] = cells
    plot = Plot(len(RULES), len(winning), height=2.3 * len(winning))
    panels, rows = iter(plot.panels), []
    for side, by_rules in winning.items():
        for rules, cells in by_rules.items():
            winner = "White" if cells else "Black"
            faces = {cell: (_WINS if cell in cells else _LOSES, cell) for cell in board.cells(side)}
            board.draw(next(panels), side, faces, f"Size {side}, {rules}: {winner} wins")
            rows.append((side, code(rules), winner, listed(map(code, cells))))
    (opening,) = figures.subjects(_PROVEN_WIN)
    size_4 = f"White wins size 4 under `standard` with {code(opening)}"
    blocks = [
        "Every opening is solved exactly, so all of this is proven. Winning openings are blue.",
        plot.save(plots / "catchup-small.png", "The winning openings on the small boards"),
        table(("Size", "Rules", "Winner", "White's winning openings"), rows),
        f"{size_4}, by [a proof of its own](../docs/proofs.md#size-4), which leaves the other "
        "openings unsolved.",
    ]
    answer = " ".join(_winners(size, by_rules) for size, by_rules in winning.items())
    title = "Who wins the small boards?"
    return Section(title, title, f"**Proven.** {answer} {size_4}.", blocks)


def _winners(size: int, winning: dict[str, list[str]]) -> str:
    white = [code(rules) for rules, cells in winning.items() if cells]
    black = [code(rules) for rules, cells in winning.items() if not cells]
    if white and black:
        return f"White wins size {size} under {listed(white)}, and Black under {listed(black)}."
    return f"{'White' if white else 'Black'} wins size {size} under every rule."
