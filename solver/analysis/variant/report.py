"""Variants side by side: their figures, the measurable differences, and what to bear in mind."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from solver.core.game import Game
from solver.core.specs import split_spec
from solver.games.registry import GAMES
from solver.io.terminal import counted
from solver.stats.samples import SampleEstimate

from .figures import Figures, read_figures
from .game_stats import DECIDED
from .plan import Plan

Unit = Literal["share", "count", "elo"]
_LOPSIDED_SCORE = 0.98
_SEARCH_EDGE = 0.05  # A search that is nearer than this to 50% favours neither side.


class Measure(NamedTuple):
    key: str
    label: str
    unit: Unit
    meaning: str


MEASURES = (
    Measure(
        "white_score",
        "White's score",
        "share",
        "The share of the points in self-play. Games down one opening line count as little more "
        "than one, and the interval is widened towards any second budget's score",
    ),
    Measure("draw_share", "Draws", "share", "The share of games that are drawn"),
    Measure("turns", "Turns", "count", "The mean length of a game"),
    Measure("branching", "Moves to choose from", "count", "The mean number of legal moves"),
    Measure("lead_changes", "Lead changes", "count", "How often in a game the lead changes hands"),
    Measure("comebacks", "Comebacks", "share", "How often the side that trails at half-time wins"),
    Measure(
        "decided_at",
        "Decided at",
        "share",
        f"How much of a won game is played until the winner's chance stays above {DECIDED:.0%}",
    ),
    Measure(
        "skill",
        "Skill, in Elo",
        "elo",
        "The rating of the ladder's top above random play, from the games that had a winner",
    ),
    Measure(
        "luck",
        "Luck",
        "share",
        "The share of the results' variance that comes from how secret moves happened to meet",
    ),
    Measure(
        "chaos",
        "Chaos",
        "share",
        "The share of a side's moves that change which tanks outlive the steps already there",
    ),
    Measure(
        "good_moves",
        "Good moves",
        "count",
        "The mean number of moves within 2 points of the best, against a sound mix",
    ),
)


class Difference(NamedTuple):
    """A variant's figure, less the first variant's."""

    measure: Measure
    change: SampleEstimate
    measurable: bool


@dataclass(frozen=True)
class Report:
    plan: Plan
    folder: Path
    variants: Sequence[Figures]

    @staticmethod
    def read(plan: Plan, folder: Path) -> Report:
        return Report(plan, folder, [read_figures(plan, each, folder) for each in plan.variants])

    @cached_property
    def measures(self) -> list[Measure]:
        """The measures that at least one variant has a figure for."""
        return [m for m in MEASURES if any(each.estimates[m.key].n for each in self.variants)]

    @cached_property
    def shown_measures(self) -> list[Measure]:
        """Without draws and luck, where the rules allow neither."""
        traits = [GAMES[each.game.name].traits for each in self.variants]
        can_occur = {
            "draw_share": any(each.draw_causes for each in traits),
            "luck": any(each.judge for each in traits),
        }
        return [measure for measure in self.measures if can_occur.get(measure.key, True)]

    def label(self, game: Game) -> str:
        """A short name that tells `game` from the other variants."""
        specs = [split_spec(each.game.spec) for each in self.variants]
        name, options = split_spec(game.spec)
        if len(specs) == 1 or any(other != name for other, _ in specs):
            return game.spec
        own = (
            f"{key}={value}"
            for key, value in options.items()
            if any(others.get(key) != value for _, others in specs)
        )
        return ",".join(own) or "default"

    def differences(self, figures: Figures) -> list[Difference]:
        first = self.variants[0]
        if figures is first:
            return []
        comparisons = len(self.measures) * (len(self.variants) - 1)
        changes = {m: figures.estimates[m.key] - first.estimates[m.key] for m in self.measures}
        return [
            Difference(measure, change, change.against(0, comparisons) != 0)
            for measure, change in changes.items()
            if not math.isnan(change.value)
        ]

    def edge(self, figures: Figures) -> str | None:
        """The side that is ahead, if the games at two budgets and a search all say so.

        Beside a proof, it is enough that the games lean the same way.
        """
        if figures.search is None:
            return None
        value, scores = figures.search.start, [each.white_score for each in figures.budgets]
        sign = (value.score > 0.5 + _SEARCH_EDGE) - (value.score < 0.5 - _SEARCH_EDGE)
        if value.winner:
            holds = all(sign * (score.value - 0.5) > 0 for score in scores)
        else:
            signs = [score.against(0.5, len(self.variants)) for score in scores]
            holds = signs == [sign, sign]
        return {1: "white", -1: "black"}.get(sign) if holds else None

    def notes(self, figures: Figures) -> Iterator[str]:
        """Caveats on a variant's figures: repeated games, forfeits, and too steep a ladder."""
        played = [
            ("self-play", figures.games, figures.distinct_games),
            (
                "the openings",
                sum(each.games for each in figures.openings),
                sum(each.white_score.n for each in figures.openings),
            ),
            (
                "the ladder",
                sum(rung.games for rung in figures.ladder),
                sum(rung.gain.n for rung in figures.ladder),
            ),
        ]
        for part, games, distinct in played:
            if distinct < games:
                yield (
                    f"Of the {games:,} games of {part}, {distinct:,} "
                    f"{'is' if distinct == 1 else 'are'} distinct; a repeat adds no evidence."
                )
        if figures.forfeits:
            yield (
                f"The engine forfeited {counted(figures.forfeits, 'game')}. "
                "The ladder counts forfeits as losses, and the other figures leave them out."
            )
        if lopsided := sum(rung.score.value >= _LOPSIDED_SCORE for rung in figures.ladder):
            yield (
                f"The ladder has {counted(lopsided, 'step')} too steep to measure well, "
                "so skill may go further than shown."
            )
