"""Counts over the games of each variant, taken in one pass and in any order.

A game that repeats another is no new evidence. It counts in the scores, but every interval is that
of as many games as are distinct.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from solver.core.game import Game, Side, Winner
from solver.records.games_csv import Reason
from solver.stats.match import Estimate, share_estimate
from solver.stats.ratings import Pair, Ratings, fit_ratings
from solver.stats.samples import share_of_groups

from .games_csv import GameRow, game_of_spec

FORFEITED_DRAW = "double forfeit"


def opening_line(record: GameRow, chosen_turns: int = 0) -> tuple[str, ...]:
    """A game's given opening and `chosen_turns` more, or without one, a turn of each side."""
    turns = (
        record.opening_turns + chosen_turns if record.opening_turns or record.start_position else 2
    )
    return record.start_position, *record.moves.split()[:turns]


def repeat_key(record: GameRow) -> int | None:
    """A key that repeated games share. None for a forfeit, which is a new fault each time."""
    return record.fingerprint if record.reason is Reason.RULES else None


@dataclass
class Results:
    """Wins, draws and losses from one point of view: White's, or an engine's."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0
    repeats: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float | None:
        return (self.wins + self.draws / 2) / self.games if self.games else None

    @property
    def distinct_games(self) -> int:
        return self.games - self.repeats

    @property
    def weight(self) -> float:
        """The share of the games that are distinct, which is what each counts for as evidence."""
        return self.distinct_games / self.games

    def add(self, points: float, by_fault: bool, is_repeat: bool) -> None:
        self.repeats += is_repeat
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0
        self.forfeits += by_fault and points < 1


class Tally:
    """One variant's counts. Add every game before asking for a figure."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.white = Results()
        self.engines: defaultdict[str, Results] = defaultdict(Results)
        self.meetings: defaultdict[tuple[str, str], Results] = defaultdict(Results)
        """The first engine's results against the second, in both orders."""
        self.draw_causes: Counter[str] = Counter()
        self.forfeits: Counter[Reason] = Counter()
        self.lengths: Counter[int] = Counter()
        self.first_id = math.inf
        self._whole_pairs: Counter[Pair] = Counter()
        self._half_pairs: dict[tuple[int, str, str], tuple[Pair, int | None]] = {}
        self._seen: set[int | None] = set()
        self._lines: dict[tuple[str, ...], tuple[float, int]] = {}
        """In self-play, White's points and the games in each opening line."""
        self._twins = 0  # Pairs of self-play whose two games are the same.

    def add(self, record: GameRow) -> None:
        score, by_fault = record.winner.score, record.reason is not Reason.RULES
        key = repeat_key(record)
        is_repeat = key is not None and key in self._seen
        self._seen.add(key)
        self.white.add(score, by_fault, is_repeat)
        for side in Side:
            name, opponent = record.player(side), record.player(side.other)
            self.engines[name].add(side.share(score), by_fault, is_repeat)
            self.meetings[name, opponent].add(side.share(score), by_fault, is_repeat)
        if by_fault:
            self.forfeits[record.reason] += 1
        if record.winner is Winner.DRAW:
            cause = FORFEITED_DRAW if by_fault else record.positions()[-1].ending
            self.draw_causes[cause or "other"] += 1
        self.lengths[record.turns] += 1
        self.first_id = min(self.first_id, record.game_id)
        self._add_to_pair(record, key)
        if record.white == record.black and not self._is_simultaneous:
            points, games = self._lines.get(line := opening_line(record), (0, 0))
            self._lines[line] = points + score, games + 1

    @cached_property
    def _is_simultaneous(self) -> bool:
        """Whether both sides move at once. Engines then mix their moves, and favour no line."""
        return len(self.game.start().movers) > 1

    def _add_to_pair(self, record: GameRow, key: int | None) -> None:
        if record.game_id % 2:
            half = Pair(record.white, record.black, record.winner.score, None)
        else:
            half = Pair(record.black, record.white, None, record.winner.score)
        place = (record.game_id + 1) // 2, half.first, half.second
        if place not in self._half_pairs:
            self._half_pairs[place] = half, key
        else:
            other, other_key = self._half_pairs.pop(place)
            self._twins += key is not None and key == other_key
            odd, even = (half, other) if record.game_id % 2 else (other, half)
            self._whole_pairs[odd._replace(second_as_white=even.second_as_white)] += 1

    @property
    def games(self) -> int:
        return self.white.games

    @property
    def repeats(self) -> int:
        """Games that the same engines had already played, move for move."""
        return self.white.repeats

    @property
    def distinct_games(self) -> int:
        return self.white.distinct_games

    @cached_property
    def pairs(self) -> Counter[Pair]:
        """How many pairs of games ended in each way, counting those that lack a game."""
        return self._whole_pairs + Counter(half for half, _ in self._half_pairs.values())

    @cached_property
    def ratings(self) -> Ratings | None:
        """The engines' ratings, or None unless different engines have met."""
        pairs = {
            pair: count * self.meetings[pair.first, pair.second].weight
            for pair, count in self.pairs.items()
            if pair.first != pair.second
        }
        return fit_ratings(pairs) if pairs else None

    @cached_property
    def pairings(self) -> dict[tuple[str, str], list[int]]:
        """For each two engines, the whole pairs in which the first scored 0, ½, 1, 1½ and 2."""
        counts: dict[tuple[str, str], list[int]] = {}
        for (first, second, as_white, as_black), count in self.pairs.items():
            row = counts.setdefault((first, second), [0] * 5)
            if as_white is not None and as_black is not None:
                row[round(2 * (as_white + 1 - as_black))] += count
        return dict(sorted(counts.items()))

    @property
    def lines(self) -> int:
        """How many opening lines White's score rests on. It is 0 where it rests on pairs."""
        return len(self._lines) if len(self.engines) == 1 else 0

    def white_score(self) -> Estimate:
        """White's score, with Wilson's interval sized by the spread of the lines or pairs."""
        if self.lines:
            return share_of_groups(self._lines.values(), self.distinct_games)
        mean = self.white.score
        assert mean is not None
        squares = 0.0
        for pair, count in self.pairs.items():
            results = (pair.first_as_white, pair.second_as_white)
            squares += count * sum(result - mean for result in results if result is not None) ** 2
        # The spread of the pairs already allows for twins.
        weight = self.distinct_games / (self.games - self._twins)
        # One more game of the widest spread keeps the interval open when all pairs are alike.
        variance = squares / weight / self.games**2 + 0.25 / self.distinct_games**2
        return share_estimate(mean, mean * (1 - mean) / variance or self.distinct_games)

    def decisive_share(self) -> Estimate:
        return share_estimate(1 - self.white.draws / self.games, self.distinct_games)

    def length(self) -> Estimate:
        """The mean number of turns in a game, with its interval."""
        mean = sum(turns * count for turns, count in self.lengths.items()) / self.games
        squares = sum(count * (turns - mean) ** 2 for turns, count in self.lengths.items())
        variance = squares / self.games / max(self.distinct_games - 1, 1)
        return Estimate.around(mean, math.sqrt(variance))


class Tallies:
    """A tally for each variant that has a game."""

    def __init__(self, records: Iterable[GameRow] = ()) -> None:
        self._by_spec: dict[str, Tally] = {}
        for record in records:
            self.add(record)

    def add(self, record: GameRow) -> None:
        if record.game not in self._by_spec:
            self._by_spec[record.game] = Tally(game_of_spec(record.game))
        self._by_spec[record.game].add(record)

    def in_order(self) -> list[Tally]:
        return sorted(self._by_spec.values(), key=lambda tally: tally.first_id)
