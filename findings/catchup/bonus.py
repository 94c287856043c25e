"""What is the bonus stone worth, and does strong play time its growth around it?"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from random import Random

import solver
from solver.stats.samples import mean, share_of_turns

from ..figures import Figures
from ..lab import SEED, Lab
from ..prose import Section, by_sign, code, percent, points, table
from .games import Turn, self_play, spec_of, whites_chance

_PHASES = ("first third", "second third", "last third")
_WORTH = "worth of the third stone"
_COSTLY, _FREE = "declines growth that gives the bonus", "declines growth that does not"


def measure(lab: Lab) -> Figures:
    figures = Figures(f"auto:nodes={lab.size(1000, 10)}")
    games, random = self_play(lab, "standard"), Random(SEED)
    for phase in _PHASES:
        doubtful = [
            [turn for turn in game.turns if turn.in_doubt and _phase(turn) == phase]
            for game in games
        ]
        with_bonus = ([turn for turn in turns if turn.allowed == 3] for turns in doubtful)
        sample = [str(random.choice(turns).position) for turns in with_bonus if turns][:120]
        figures.add(_WORTH, phase, mean(lab.map(partial(third_stone, figures.engine), sample)))
        for name, costly in ((_COSTLY, True), (_FREE, False)):
            declined = (
                [not turn.grew for turn in turns if turn.growth_gives_bonus is costly]
                for turns in doubtful
            )
            figures.add(name, phase, share_of_turns(declined))
    return figures


def _phase(turn: Turn) -> str:
    return _PHASES[int(len(_PHASES) * turn.filled)]


def third_stone(engine: str, position: str) -> float:
    """The mover's chance with three stones, less its chance in the same position with two."""
    starts = [with_stones(position, stones) for stones in (3, 2)]
    three, two = (whites_chance(solver.analyze(each, engine, seed=SEED, top=1)) for each in starts)
    return three - two if starts[0].movers == ("white",) else two - three


def with_stones(position: str, stones: int) -> solver.Position:
    rows, mover, _ = position.split()
    return solver.Position(f"{rows} {mover} {stones}", spec_of("standard"))


def section(figures: Figures, plots: Path) -> Section:
    worth = {phase: figures.get(_WORTH, phase) for phase in _PHASES}
    early, late = worth[_PHASES[0]], worth[_PHASES[-1]]
    helps = all(each.against(0) > 0 for each in worth.values())
    verdict = "It helps throughout the game" if helps else "It may not always help"
    timing = by_sign(
        late.against(early),
        "It is worth more late than early.",
        "It is worth more early than late.",
        f"The {late.n} games that were still in doubt late cannot tell whether timing matters.",
    )
    answer = f"**{verdict},** in the engine's judgement. {timing}"
    rows = []
    for phase in _PHASES:
        costly, free = figures.get(_COSTLY, phase), figures.get(_FREE, phase)
        avoids = by_sign(costly.against(free), "Yes", "No, the reverse", "Not measurably")
        rows.append(
            (phase.capitalize(), points(worth[phase]), percent(costly), percent(free), avoids)
        )
    blocks = [
        "No rule turns the bonus off, but a position can. From the standard games above, one "
        "position with a bonus was taken for each game and third of the board, among those still "
        f"in doubt. {code(figures.engine)} judged it with three stones to place, and again with "
        "two. The intervals cover the choice of positions, not the engine's misjudgement; the "
        "next section checks the first figure by playing the games out.",
        table(
            (
                "Board filled",
                _WORTH.capitalize(),
                _COSTLY.capitalize(),
                _FREE.capitalize(),
                "Holds back more when it costs?",
            ),
            rows,
        ),
        "The last three columns are observed, not controlled: growth is free mostly for the side "
        "that trails, which may have other reasons to grow.",
    ]
    question = "Does the bonus help, and does timing matter?"
    return Section("What is the bonus worth?", question, answer, blocks)
