"""Measures how far reviews and levels hold, for docs/review.md and docs/play.md.

    python -m benchmarks.review rules|chances|skill|ladder FOLDER [--games N] [--game SPEC]

The games are kept under FOLDER, and none of them is among those that the levels are fitted to.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from itertools import cycle, islice, pairwise, permutations, product
from pathlib import Path
from random import Random
from statistics import fmean

from solver.analysis.review.chances import Chances
from solver.analysis.review.reviewer import Reviewer
from solver.analysis.review.searcher import Searcher, outlook_of
from solver.analysis.review.skill import estimate_skill, evidence, given_away
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Limit
from solver.core.game import Game, Side
from solver.games.registry import read_engine, read_game
from solver.games.sparring import sparring_spec
from solver.stats.match import share_estimate
from solver.training.levels.games import games_between, level_engine, match_score
from tests.review.story_rules import ENDINGS, breaches, varied_game

NODES, POSITIONS_A_GAME = 300, 3


def opened(game: Game) -> RunningAnalysis:
    return RunningAnalysis.open(
        read_engine("auto:memory=16", game), game, Limit(nodes=NODES), seed=1
    )


def with_interval(share: float, count: int) -> str:
    found = share_estimate(share, count)
    return f"{found.value:.1%} ({found.low:.0%} to {found.high:.0%}) of {count}"


def rules(folder: Path, game: Game, games: int = 300) -> None:
    """Whole, resigned, cut and set-up games of both kinds, against the rules of a review."""
    specs = ("catchup", "complexity", "catchup:size=4,rules=classic", "complexity:walls=b2+c3")
    found = 0
    for seed, (spec, ending) in enumerate(islice(cycle(product(specs, ENDINGS)), games), 1000):
        with opened(read_game(spec)) as running:
            review = Reviewer(running).review(varied_game(spec, ending, seed))
        for breach in breaches(review):
            found += 1
            print(f"{spec}, {ending}, seed {seed}: {breach}", flush=True)
    print(f"{found} breaches in {games} games")


def chances(folder: Path, game: Game, games: int = 1000) -> None:
    """The chances in a few positions of each game, against the results of self-play."""
    for level in (4, 6):
        model, spec = Chances(game, level), level_engine(game, level)
        tenths, errors, random = defaultdict(list), [], Random(level)
        with opened(game) as running:
            for record in games_between(folder, game, spec, spec, games):
                assert record.winner
                for position in random.choices(record.positions[:-1], k=POSITIONS_A_GAME):
                    chance = model.of(outlook_of(Searcher(running).search(position)), position)
                    errors.append(record.winner.score - chance)
                    tenths[int(10 * chance)].append(errors[-1])
        print(f"Level {level}, {games} games: Brier score {fmean(each**2 for each in errors):.4f}")
        gaps = (f"{100 * fmean(tenths[tenth]):+.1f}" for tenth in sorted(tenths))
        print("  Results less chances, in points, by tenth:", *gaps, flush=True)


def skill(folder: Path, game: Game, games: int = 8) -> None:
    """A round robin. Catchup's levels between 6 and 7 sample the policy, and are not fitted."""
    samples: dict[float, list[list[tuple[Game, float]]]] = defaultdict(list)
    levels = (1, 3, 5, 6.25, 6.5, 7) if game.name == "catchup" else (1, 3, 5, 7)
    for pair in permutations(levels, 2):
        white, black = map(sparring_spec, pair)
        for record in games_between(folder, game, white, black, games):
            found = given_away(record)
            for side, level in zip(Side, pair, strict=True):
                samples[level].append([(game, loss) for loss in evidence(found[side].values())])
    for level, own in sorted(samples.items()):
        skills = list(filter(None, map(estimate_skill, own)))
        held = fmean([each.low <= level <= each.high for each in skills] or [0])
        width = fmean([each.high - each.low for each in skills] or [0])
        moves = [move for each in own for move in each]
        loss = fmean(loss for _, loss in moves)
        print(f"Level {level}: gives away {loss:.3f}, in all {estimate_skill(moves)}")
        print(f"  {len(skills)} of {len(own)} sides get an interval, {width:.1f} wide on average")
        print(f"  It holds the level for {with_interval(held, max(len(skills), 1))}", flush=True)


def ladder(folder: Path, game: Game, games: int = 200) -> None:
    """Each quarter of a level against the one below."""
    for lower, upper in pairwise(quarters / 4 for quarters in range(12, 32)):
        score = match_score(folder, game, sparring_spec(upper), sparring_spec(lower), games)
        print(f"{upper:g} against {lower:g}: {with_interval(score, games)}", flush=True)


def main() -> None:
    measures = {measure.__name__: measure for measure in (rules, chances, skill, ladder)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, help="in all, for each level, or for each pairing")
    parser.add_argument("--game", default="catchup")
    args = parser.parse_args()
    counts = [args.games] if args.games else []
    measures[args.measure](args.folder / "measure", read_game(args.game), *counts)


if __name__ == "__main__":
    main()
