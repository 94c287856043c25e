"""Two surprising findings, measured again by other methods."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

import solver
from solver.stats.samples import SampleEstimate, mean, share, share_of_turns

from ..figures import Figures
from ..lab import SEED, Lab
from ..prose import Section, code, percent, points, table
from .bonus import third_stone, with_stones
from .games import Record, Turn, records_of, spec_of, strong_engine, whites_chance

_RULES = ("standard", "classic")
_WORTH, _JUDGED = "worth of the third stone", "the engine's estimate"
_PLAYED, _GAIN, _BETTER, _ONLY = (
    "Turns in doubt at which it placed fewer than it might",
    "What leaving out a stone gains, at best",
    "Positions in which that gains over 5 points",
    "Won endgames in which only a short turn wins",
)
_CLEARLY = 0.05
_ENDGAME = range(6, 17)  # Empty cells.


def measure(lab: Lab) -> Figures:
    figures = Figures(strong_engine(lab))
    judge = f"auto:nodes={lab.size(1000, 10)}"
    for rules in _RULES:
        count = lab.size(400 if rules == "standard" else 100, 2)
        games = records_of(lab.tournament([figures.engine], spec_of(rules), count))
        if rules == "standard":
            early = _one_a_game(games, lambda turn: turn.allowed == 3 and turn.filled < 1 / 3)
            positions = [str(turn.position) for turn in early]
            figures.add(_WORTH, _JUDGED, mean(lab.map(partial(third_stone, judge), positions)))
            for engine in (f"auto:nodes={lab.size(100, 5)}", f"mcts:nodes={lab.size(500, 5)}"):
                figures.add(_WORTH, engine, _played_out(lab, engine, positions))
        doubtful = ([t for t in game.turns if t.in_doubt and t.allowed > 1] for game in games)
        short = ([turn.placed < turn.allowed for turn in turns] for turns in doubtful)
        figures.add(_PLAYED, rules, share_of_turns(short))
        full = _one_a_game(games, lambda turn: turn.placed == turn.allowed > 1)
        gains = lab.map(partial(gain_by_holding_back, judge), full)
        figures.add(_GAIN, rules, mean(gains))
        figures.add(_BETTER, rules, share(gain > _CLEARLY for gain in gains))
        figures.add(_ONLY, rules, share_of_turns(lab.map(_endgames_won_only_short, games)))
    return figures


def _one_a_game(games: Sequence[Record], wanted: Callable[[Turn], bool]) -> list[Turn]:
    """Among the turns in doubt, and no position twice."""
    random = Random(SEED)
    eligible = ([turn for turn in game.turns if turn.in_doubt and wanted(turn)] for game in games)
    drawn = (random.choice(turns) for turns in eligible if turns)
    return list({turn.position: turn for turn in drawn}.values())


def _played_out(lab: Lab, engine: str, positions: Sequence[str]) -> SampleEstimate:
    """The mover's wins in a pair of games with three stones, less those in a pair with two."""
    if not positions:
        return mean(())
    starts = [with_stones(position, stones) for position in positions for stones in (3, 2)]
    played = lab.tournament([engine], spec_of("standard"), 2 * len(starts), openings=starts)
    results = iter(row["white_score"] for row in played.table())
    gains = []
    for start in starts[::2]:
        three, two = (fmean((next(results), next(results))) for _ in range(2))
        gains.append(three - two if start.movers == ("white",) else two - three)
    return mean(gains)


def gain_by_holding_back(engine: str, turn: Turn) -> float:
    """The mover's chance after the best of the turns with a stone less, against the turn played."""

    def chance_after(cells: Sequence[str]) -> float:
        chance = whites_chance(turn.position.play(",".join(cells)), engine)
        return chance if turn.position.movers == ("white",) else 1 - chance

    cells = turn.move.split(",")
    return max(map(chance_after, combinations(cells, len(cells) - 1))) - chance_after(cells)


def _endgames_won_only_short(game: Record) -> list[bool]:
    found = (only_a_short_turn_wins(turn.position) for turn in game.turns if turn.empty in _ENDGAME)
    return [each for each in found if each is not None]


def only_a_short_turn_wins(position: solver.Position) -> bool | None:
    """By a proof of every legal turn. None if the mover is lost."""
    (mover,) = position.movers
    analysis = solver.analyze(position, "alphabeta:memory=16", nodes=10**10, seed=SEED, top="all")
    candidates = analysis.candidates[mover]
    if any(each.winner is None for each in candidates):
        raise solver.Failure(f"not every turn was proven in {position}")
    stones = [len(each.move.split(",")) for each in candidates if each.winner == str(mover)]
    return max(stones) < int(position.counts()["stones_to_place"]) if stones else None


def section(figures: Figures, plots: Path) -> Section:
    judged = figures.get(_WORTH, _JUDGED)
    _, strong, plain = figures.subjects(_WORTH)
    played, only = figures.get(_WORTH, strong), figures.get(_ONLY, "standard")
    weak = figures.get(_WORTH, plain)
    counts = all(each.against(0) > 0 for each in (judged, played, weak))
    worth = "The third stone counts, by every method" if counts else "The third stone is in doubt"
    answer = (
        f"**{worth}.** What it is worth depends on who has it: early in the game, "
        f"{100 * played.value:.0f} points in games of {code(strong)} and {100 * weak.value:.0f} in "
        f"those of {code(plain)}. Under the standard rules, a win needs fewer stones than are "
        f"allowed in {only.value:.1%} of won endgames (at most {only.high:.1%})."
    )
    forms = {_PLAYED: percent, _GAIN: points, _BETTER: percent, _ONLY: percent}
    blocks = [
        "Two findings above rest on the engine's own judgement: the worth of the third stone, and "
        "that strong play hardly ever places fewer stones than it may. Both were measured again, "
        f"in new games of {code(figures.engine)}.",
        "**The third stone.** An estimate can be too sure of itself, so positions with a bonus in "
        "the first third of the game were also played to the end, twice with three stones and "
        "twice with two. `mcts` has no model, and so cannot share a model's blind spots. A weaker "
        "player makes less of any edge.",
        table(
            ("Measured by", "Worth of the third stone"),
            (
                (_JUDGED.capitalize(), points(judged)),
                *((f"Games of {code(e)}", points(figures.get(_WORTH, e))) for e in (strong, plain)),
            ),
        ),
        "**Placing fewer stones.** A model that has learned to place them all might never try "
        "anything else. So in one position a game, each stone of the turn played was left out in "
        "turn, and the result got a search of its own. And in every position with "
        f"{_ENDGAME[0]} to {_ENDGAME[-1]} empty cells, `alphabeta` proved every legal turn. A "
        "*short* turn has fewer stones than are allowed.",
        table(
            ("", *map(code, _RULES)),
            ((name, *(form(figures.get(name, r)) for r in _RULES)) for name, form in forms.items()),
        ),
    ]
    question = "Do the surprising findings hold up?"
    return Section(question, question, answer, blocks)
