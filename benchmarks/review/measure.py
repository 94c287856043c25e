"""Measures how far Catchup's reviews hold, for docs/review.md.

    python -m benchmarks.review.measure chances|levels|verdicts FOLDER [FLAG...]

The games are kept under FOLDER, and none of them is among those that the level model is fitted to.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev

from solver.analysis.review.level_model import LevelModel
from solver.analysis.review.reviewer import DEFAULT_SECONDS, Reviewer
from solver.analysis.review.searcher import outlook_of
from solver.analysis.review.verdicts import (
    FAULTS,
    MISTAKE,
    GameReview,
    Judgement,
    Verdict,
    gain,
    score_of,
)
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Focus, Limit
from solver.core.game import Side
from solver.games.registry import read_engine, read_game
from solver.records.record import Record
from solver.stats.match import share_estimate
from solver.training.levels.self_play import chosen_moves, self_play

GAME = read_game("catchup")
SEARCHED_A_GAME = 5  # The positions at which `chances` asks best play too.
LONGER = 20
STRONG = 8


def opened(limit: Limit, seed: int) -> RunningAnalysis:
    return RunningAnalysis.open(read_engine("auto", GAME), GAME, limit, threads=1, seed=seed)


def share(passed: Sequence[bool]) -> str:
    if not passed:
        return "none"
    found = share_estimate(fmean(passed), len(passed))
    return (
        f"{sum(passed)} of {len(passed)}, {found.value:.0%} ({found.low:.0%} to {found.high:.0%})"
    )


def result(record: Record) -> float:
    assert record.winner
    return record.winner.score


def chances(folder: Path, games: int, limit: Limit) -> None:
    model, random = LevelModel(GAME), Random(1)
    for level in (4, 6):
        tenths: list[list[float]] = [[] for _ in range(10)]
        practical, best_play = [], []
        with opened(limit, 1) as running:
            for record in self_play(folder, GAME, level, games):
                positions = record.positions[1:-1]
                given = {each: model.chance(each, level) for each in positions}
                for chance in given.values():
                    tenths[int(10 * chance)].append(result(record) - chance)
                sampled = random.sample(positions, SEARCHED_A_GAME)
                scores = [
                    outlook_of(running.search(each, focus=Focus(2, broad=True))).score
                    for each in sampled
                ]
                practical.append(fmean((given[each] - result(record)) ** 2 for each in sampled))
                best_play.append(fmean((score - result(record)) ** 2 for score in scores))
        print(f"Level {level}, {games} games. Results less chances, in points, by tenth:")
        print(" ", *(f"{100 * fmean(each):+.1f} ({len(each)})" for each in tenths if each))
        ratio = fmean(practical) / fmean(best_play)
        spread = stdev(own - ratio * other for own, other in zip(practical, best_play, strict=True))
        error = 1.96 * spread / fmean(best_play) / games**0.5
        print(
            f"  Brier score {fmean(practical):.4f}, against {fmean(best_play):.4f} by best play: "
            f"{1 - ratio:.1%} lower ({1 - ratio - error:.1%} to {1 - ratio + error:.1%})",
            flush=True,
        )


def levels(folder: Path, games: int, limit: Limit) -> None:
    model, close = LevelModel(GAME), []
    for level in range(3, 8):
        found = [
            model.level_of(side, chosen_moves(record, side)) or 0
            for record in self_play(folder, GAME, level, games)
            for side in Side
        ]
        within = [abs(each - level) <= 1 for each in found]
        print(f"Level {level}: mean {fmean(found):.1f}, within one: {share(within)}", flush=True)
        close += within
    print(f"All sides: {share(close)}")


@dataclass
class Checked:
    """A game's reviews under two seeds."""

    reviews: list[GameReview]
    seconds: list[float]
    confirmed: list[bool]
    """For each sure blunder of the first."""


def long_loss(judgement: Judgement, limit: Limit) -> float:
    """By a fresh engine, as somebody would check it."""
    longer = Limit(limit.time and LONGER * limit.time, limit.nodes and LONGER * limit.nodes)
    side, move = judgement.side, judgement.move
    with opened(longer, 3) as running:
        analysis = running.search(judgement.position, focus=Focus(2, ({side: move},)))
    played = next(each for each in analysis.candidates[side] if each.move == move)
    return gain(side, outlook_of(analysis).score, score_of(played))


def check(record: Record, limit: Limit) -> Checked:
    reviews, seconds = [], []
    for seed in (1, 2):
        started = time.perf_counter()
        with opened(limit, seed) as running:
            reviews.append(Reviewer(running).review(record))
        seconds.append(time.perf_counter() - started)
    blunders = [each for each in reviews[0].judgements if each.verdict is Verdict.BLUNDER]
    confirmed = [long_loss(each, limit) >= MISTAKE for each in blunders if each.sure]
    return Checked(reviews, seconds, confirmed)


def report(label: str, games: Sequence[Checked]) -> None:
    reviews = [review for game in games for review in game.reviews]
    faults = [each for review in reviews for each in review.judgements if each.verdict in FAULTS]
    gaps = [
        abs(score_of(turn.comparison.best) - score_of(before.comparison.played))
        for review in reviews
        for before, turn in pairwise(review.judgements)
    ]
    shared = []
    for game in games:
        first, second = ({each.number for each in review.lessons[:3]} for review in game.reviews)
        shared += [each in first & second for each in max(first, second, key=len)]
    seconds = [each for game in games for each in game.seconds]
    print(f"{label}: {len(games)} games, {median(seconds):.1f} s each, at most {max(seconds):.1f}")
    print(f"  Largest gap between a best score and the score before: {max(gaps):.3f}")
    print(f"  Sure blunders confirmed: {share([x for game in games for x in game.confirmed])}")
    print(f"  Faults that are unsure: {share([not each.sure for each in faults])}")
    print(f"  First three lessons that two seeds share: {share(shared)}", flush=True)


def verdicts(folder: Path, games: int, limit: Limit) -> None:
    checked = []
    for label, level in (("Weak", 5), ("Strong", STRONG)):
        checked.append([check(record, limit) for record in self_play(folder, GAME, level, games)])
        report(label, checked[-1])
    report("Together", checked[0] + checked[1])


def main() -> None:
    measures = {"chances": (chances, 300), "levels": (levels, 50), "verdicts": (verdicts, 20)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, help="for each level")
    parser.add_argument("--time", type=float, default=DEFAULT_SECONDS, help="seconds a turn")
    parser.add_argument("--nodes", type=int, help="a turn, in place of the time")
    asked = parser.parse_args()
    measure, games = measures[asked.measure]
    limit = Limit(nodes=asked.nodes) if asked.nodes else Limit(asked.time)
    measure(asked.folder / "measure", asked.games or games, limit)


if __name__ == "__main__":
    main()
