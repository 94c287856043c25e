"""What is the bonus stone worth, and does strong play time its growth around it?"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from random import Random

import solver
from solver.stats.samples import mean, share_of_turns

from ..figures import Figures
from ..lab import SEED, Lab
from ..prose import Section, by_sign, code, common_sign, percent, points, table
from .games import Turn, self_play, spec_of, strong_engine, whites_chance

_PHASES = ("first third", "second third", "last third")
_WORTH = "worth of the third stone"
_COSTLY, _FREE = "declines growth that gives the bonus", "declines growth that does not"


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    games, random = self_play(lab, "standard"), Random(SEED)
    for phase in _PHASES:
        in_phase = [[turn for turn in game.turns if _phase(turn) == phase] for game in games]
        with_bonus = ([turn for turn in turns if turn.allowed == 3] for turns in in_phase)
        sample = [str(random.choice(turns).position) for turns in with_bonus if turns]
        for judge in (f"auto:nodes={nodes}" for nodes in lab.size((500, 2000), (5, 10))):
            figures.add(_WORTH, phase, mean(lab.map(partial(third_stone, judge), sample)), judge)
        doubtful = [[turn for turn in turns if turn.in_doubt] for turns in in_phase]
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
    three, two = (whites_chance(each, engine) for each in starts)
    return three - two if starts[0].movers == ("white",) else two - three


def with_stones(position: str, stones: int) -> solver.Position:
    rows, mover, _ = position.split()
    return solver.Position(f"{rows} {mover} {stones}", spec_of("standard"))


def section(figures: Figures, plots: Path) -> Section:
    worth = {phase: figures.series(_WORTH, phase) for phase in _PHASES}
    early, _, late = worth.values()
    judges = list(early)
    verdict = by_sign(
        common_sign(late[judge].against(early[judge]) for judge in judges),
        "It gains more late than early, at both budgets",
        "It gains more early than late, at both budgets",
        "These games cannot tell whether timing matters",
    )
    answer = (
        f"**{verdict}.** In the engine's judgement, the third stones of its own games were worth "
        f"{100 * early[judges[-1]].value:.0f} points in the first third of the game, and "
        f"{100 * late[judges[-1]].value:.0f} in the last."
    )
    declines = []
    for phase in _PHASES:
        costly, free = figures.get(_COSTLY, phase), figures.get(_FREE, phase)
        avoids = by_sign(costly.against(free), "Yes", "No, the reverse", "Not measurably")
        declines.append((phase.capitalize(), percent(costly), percent(free), avoids))
    blocks = [
        "A third stone cannot hurt, since a player need not place it. To see what it gains, one "
        "position with a bonus was drawn from each standard game above and each third of the "
        "board. The engine judged it with three stones to place, and again with two. A game that "
        "is won or lost either way counts as no gain. The intervals cover the choice of positions, "
        "not the engine's misjudgement; the next section plays early positions out.",
        table(
            ("Board filled", *(f"Gain, by {code(judge)}" for judge in judges)),
            ((phase.capitalize(), *map(points, worth[phase].values())) for phase in _PHASES),
        ),
        "Does strong play avoid giving it? This counts turns that were in doubt. It is observed, "
        "not controlled: growth is free mostly for the side that trails, which may have other "
        "reasons to grow.",
        table(
            (
                "Board filled",
                _COSTLY.capitalize(),
                _FREE.capitalize(),
                "Holds back more when it costs?",
            ),
            declines,
        ),
    ]
    return Section("What is the bonus worth?", "When does the bonus matter?", answer, blocks)
