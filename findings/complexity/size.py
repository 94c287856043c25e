"""Does Complexity outgrow the classic games?"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import solver
from solver.stats.samples import SampleEstimate, exact, mean, mean_per_turn, share

from ..figures import Figures
from ..lab import Lab
from ..plots import COLOURS, Plot, curves
from ..prose import Section, code, listed, number, percent, table
from .games import GAME, move_lists, strong_engine

# Their customary branching and length in plies.
RIVALS = {"draughts": (2.8, 70), "Othello": (10, 58), "chess": (35, 80), "Go": (250, 150)}
_DEFAULT_LIMIT, _HIGHEST_LIMIT = 50, 100


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    choices = [_distinct_moves(orders) for orders in range(_HIGHEST_LIMIT)]
    digits = digits_by_length(choices)
    for turn, count in enumerate(choices, start=1):
        figures.add("distinct moves", "rules", exact(count), turn)
        figures.add("log10 tree", "rules", exact(digits[turn]), turn)
    for engine in ("random", "greedy", figures.engine):
        lengths = [len(moves.split()) for moves in move_lists(lab, engine)]
        length = mean(lengths)
        figures.add("turns", engine, length)
        figures.add("distinct moves", engine, mean_per_turn(choices[:each] for each in lengths))
        figures.add("log10 tree", engine, _digits_at(digits, length))
        for turn in range(1, _DEFAULT_LIMIT + 1):
            figures.add("reaches turn", engine, share(each >= turn for each in lengths), turn)
    return figures


def _distinct_moves(orders: int) -> int:
    """The count depends on the length alone, so tanks that push against the edge will do."""
    lists = "/".join(",".join([order] * orders) or "-" for order in ("1D", "1U"))
    return len(solver.Position(lists, f"{GAME}:turns={_HIGHEST_LIMIT}").legal_moves("white"))


def digits_by_length(choices: Sequence[int]) -> list[float]:
    """log10 of the product of both sides' choices, for games of 0, 1, 2... turns."""
    return list(accumulate((2 * math.log10(count) for count in choices), initial=0.0))


def _digits_at(digits: Sequence[float], length: SampleEstimate) -> SampleEstimate:
    def at(turns: float) -> float:
        whole, part = divmod(min(max(turns, 0), len(digits) - 2), 1)
        return digits[int(whole)] * (1 - part) + digits[int(whole) + 1] * part

    return replace(length, value=at(length.value), low=at(length.low), high=at(length.high))


def _size_of(rival: str) -> float:
    branching, length = RIVALS[rival]
    return length * math.log10(branching)


def turns_to_pass(digits: Sequence[float], rival: str) -> int:
    return next(turns for turns, size in enumerate(digits) if size > _size_of(rival))


def section(figures: Figures, plots: Path) -> Section:
    choices = [int(each.value) for each in figures.series("distinct moves", "rules").values()]
    claimed = [8 * turn for turn in range(1, len(choices) + 1)]
    digits = digits_by_length(choices)
    strong = figures.get("log10 tree", figures.engine)
    trees = [figures.get("log10 tree", engine) for engine in figures.subjects("turns")]
    passed, level = (
        [rival for rival in RIVALS if strong.against(_size_of(rival)) == sign] for sign in (1, 0)
    )
    missed = [r for r in RIVALS if all(tree.against(_size_of(r)) < 0 for tree in trees)]
    verdict = "Holds" if passed == list(RIVALS) else "Unclear"
    if missed:
        verdict = f"Contradicted for {listed(missed)}, by every engine's games"
    answer = (
        f"**{verdict}.** Strong games last {figures.get('turns', figures.engine).value:.1f} turns, "
        f"which outgrows {listed(passed, 'none of them')} and is level with {listed(level)}. "
        "Passing chess would take "
        f"{turns_to_pass(digits, 'chess')} turns, and Go {turns_to_pass(digits, 'Go')}."
    )
    first = choices[:3]
    blocks = [
        "The count of 8, 16, 24 is of insertions. "
        "Inserting an order beside an equal one gives the same list, so the distinct moves are "
        f"{listed(map(str, first))}, or {listed(str(each**2) for each in first)} jointly (proven). "
        "The tree below is the product of the joint choices over a game of the mean length.",
        table(
            ("Self-play of", "Games", "Turns", "Moves to choose from", "Tree, as a power of 10"),
            (
                (
                    code(engine),
                    f"{figures.get('turns', engine).n:,}",
                    *(
                        number(figures.get(each, engine), sized=False)
                        for each in ("turns", "distinct moves", "log10 tree")
                    ),
                )
                for engine in figures.subjects("turns")
            ),
        ),
        _plot(figures, plots),
        "The other games' sizes are their customary estimates, taken as given. The turns needed "
        "to pass those figures are proven.",
        _rivals_table(figures, digits, digits_by_length(claimed)),
        _whole_tree(figures, digits[_DEFAULT_LIMIT]),
    ]
    question = "Its choices grow 8, 16, 24 a turn, so it outgrows Othello, draughts, chess and Go"
    return Section("How big is Complexity?", question, answer, blocks)


def _rivals_table(figures: Figures, digits: Sequence[float], claimed: Sequence[float]) -> str:
    reaching = figures.series("reaches turn", figures.engine)
    rows = []
    for rival, (branching, length) in RIVALS.items():
        turns = turns_to_pass(digits, rival)
        lasting = percent(reaching[str(turns)]) if str(turns) in reaching else "Past the turn limit"
        size = f"10<sup>{_size_of(rival):.0f}</sup>"
        needed = turns, turns_to_pass(claimed, rival), lasting
        rows.append((rival.capitalize(), branching, length, size, *needed))
    header = ("Turns needed", "By the inventor's count", "Strong games that long")
    return table(("Game", "Branching", "Plies", "Tree", *header), rows)


def _whole_tree(figures: Figures, most: float) -> str:
    """Knuth's estimate, in which the games that reach the last turn outweigh all the others."""
    lasting = figures.get("reaches turn", "random", _DEFAULT_LIMIT)
    beyond = [rival for rival in RIVALS if _size_of(rival) > most]
    text = (
        "Counting every legal game, however long, is kinder to the claim, though unfair to the "
        f"other games, whose figures are for a typical length. Within the {_DEFAULT_LIMIT} turns "
        "of the default limit there are at most "
        f"10<sup>{math.ceil(most)}</sup> (proven), which is below {listed(beyond, 'no rival')}."
    )
    if not lasting.value:
        return text
    value, low, high = (most + math.log10(x) for x in (lasting.value, lasting.low, lasting.high))
    size = replace(lasting, value=value, low=low, high=high)
    below = [rival for rival in RIVALS if size.against(_size_of(rival)) > 0]
    return (
        f"{text} The share of random games that last so long puts the power at {number(size)}, "
        f"which is above {listed(below, 'no rival')}."
    )


def _plot(figures: Figures, plots: Path) -> str:
    plot = Plot(2)
    lasting, growth = plot.panels
    engines = figures.subjects("turns")
    lines = {engine: figures.series("reaches turn", engine) for engine in engines}
    curves(lasting, lines, "Games that reach each turn", "turn", shares=True)
    sizes = [each.value for each in figures.series("log10 tree", "rules").values()]
    growth.plot(range(1, len(sizes) + 1), sizes, color="black")
    growth.set_title("Tree size as a power of 10; dots at the mean lengths", fontsize=11)
    growth.set(xlabel="turns in a game", xlim=(0, 90), ylim=(0, 400))
    growth.grid(False)
    for rival in RIVALS:
        growth.axhline(_size_of(rival), color="grey", linewidth=0.7)
        growth.text(90, _size_of(rival) + 3, rival, ha="right", fontsize=9)
    for engine, colour in zip(engines, COLOURS, strict=False):
        place = figures.get("turns", engine).value, figures.get("log10 tree", engine).value
        growth.plot(*place, "o", color=colour)
    return plot.save(plots / "complexity-size.png", "Game lengths, and tree size by length")
