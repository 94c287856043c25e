"""Which level a player's moves resemble, and which level would have found a move."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from statistics import fmean

from solver.core.engine import Analysis, Control, Engine, Focus, Limit
from solver.core.game import Game, Move, Position, Side
from solver.core.levels import DEFAULT_LEVEL, LOWEST_LEVEL, TOP_LEVEL, at_level
from solver.core.seeds import derive_seed
from solver.games.level_data import level_data
from solver.games.registry import GAMES, create_engine, read_engine, without_book
from solver.records.record import Record
from solver.stats.match import Z_95, Estimate

from .searcher import for_the_whole_game, outlook_of, scored
from .verdicts import GivenAway, gain, score_of

_VOTES_THAT_DECIDE = 3  # A majority of five.
_FEWEST_MOVES = 4
_WIDEST_INTERVAL = 6.0  # Levels. A wider one says nothing.
_STYLE = 0.18  # How much players of one strength but of different styles differ, in log losses.
_LEAST_SPREAD = 0.03  # The fit itself is no surer.
_ROUT = 10  # With a larger margin, the game no longer asks for good moves.
_EASY_LEAD, _LEAST_EASY_LOSS = 3, 1.0  # In stones. The loss is that of a middling level.
_GRID = [step / 20 for step in range(20 * LOWEST_LEVEL, 20 * TOP_LEVEL + 1)]


def quick_engine(text: str, game: Game) -> tuple[Engine, Limit]:
    """An engine with little memory and no book, and the limit that its spec gives."""
    spec = read_engine(f"{text}{',' if ':' in text else ':'}memory=4", game)
    return create_engine(without_book(spec, game), game), spec.limit(Limit(), math.inf)


class LevelSampler:
    """Asks the levels themselves what they would play."""

    def __init__(self, game: Game) -> None:
        kind = GAMES[game.name]
        specs = kind.levels[: kind.level_traits.quick_levels]
        self.highest = len(specs)
        self._engine = cache(lambda level: quick_engine(specs[level - 1], game))

    def move(self, position: Position, side: Side, level: int, sample: int = 0) -> Move:
        engine, limit = self._engine(level)
        engine.new_game(derive_seed(position, sample))
        move = engine.search(position, side, limit, Control()).best
        assert move is not None
        return move

    def lowest_level(
        self, position: Position, side: Side, will_do: Callable[[Move], bool]
    ) -> int | None:
        """The lowest quick level that usually plays a move that will do, found by bisection."""
        will_do = cache(will_do)

        def usually_does(level: int) -> bool:
            votes = [0, 0]
            while max(votes) < _VOTES_THAT_DECIDE:
                votes[will_do(self.move(position, side, level, sum(votes)))] += 1
            return votes[True] > votes[False]

        level = 1 + bisect_left(range(1, self.highest + 1), True, key=usually_does)
        return level if level <= self.highest else None


def given_away(record: Record) -> dict[Side, dict[int, GivenAway]]:
    """By side and turn number, the loss of each move that tells of skill: in stones of margin, or
    in the expected result where both move at once. Noise can make a loss negative."""
    game = record.positions[0].game
    traits = GAMES[game.name].level_traits
    engine, limit = quick_engine(traits.judge, game)

    def search(position: Position, *asked: dict[Side, Move]) -> Analysis:
        engine.new_game(0)
        found = engine.search(position, position.movers[0], limit, Control(), Focus(1, asked))
        return for_the_whole_game(found)

    margin = cache(lambda position: search(position).margin or 0.0)
    losses: dict[Side, dict[int, GivenAway]] = {side: {} for side in Side}
    for number in range(record.opening_turns + 1, len(record.positions)):
        before, after = record.positions[number - 1 : number + 1]
        moves = record.moves(number - 1)
        if not traits.tells_skill(before):
            continue
        if len(moves) > 1:
            analysis = search(before, moves)
            for side, move in moves.items():
                played = next(each for each in scored(analysis, side) if each.move == move)
                loss = gain(side, outlook_of(analysis).score, score_of(played))
                losses[side][number] = GivenAway(loss)
        elif after.movers and abs(margin(before)) < _ROUT:
            (side,) = moves
            is_easy = side.sign * margin(before) >= _EASY_LEAD
            losses[side][number] = GivenAway(gain(side, margin(before), margin(after)), is_easy)
    return losses


def evidence(moves: Iterable[GivenAway]) -> list[float]:
    """The losses that tell a side's level in one game. Far ahead of a beginner, every level seems
    to give nothing away. So easy moves only make up the number, and never count as good."""
    losses: list[float] = []
    for amount, is_easy in moves:
        if not is_easy:
            losses.append(amount)
        elif len(losses) < _FEWEST_MOVES:
            losses.append(max(amount, _LEAST_EASY_LOSS))
    return losses


def skills_of(game: Game, losses: dict[Side, dict[int, GivenAway]]) -> dict[Side, Estimate | None]:
    """Each side's level by what its moves gave away in one game."""
    return {
        side: estimate_skill([(game, loss) for loss in evidence(own.values())])
        for side, own in losses.items()
    }


def skills_in(record: Record) -> dict[Side, Estimate | None]:
    return skills_of(record.positions[0].game, given_away(record))


def estimate_skill(moves: Sequence[tuple[Game, float]]) -> Estimate | None:
    """A level from each move's rules and loss. The interval holds each level whose moves might well
    give away this much on average. None if the moves cannot tell."""
    if len(moves) < _FEWEST_MOVES:
        return None
    counts = Counter(game for game, _ in moves)
    # Losses are skewed, and vary more the larger they are. Their logarithm does neither.
    offset = at_level(level_data(moves[0][0].name).skill.means, 5) / 2
    expected = {level: _expected(counts, level, offset) for level in _GRID}
    found = math.log(max(fmean(loss for _, loss in moves), 0) + offset)
    # Somebody can be weaker than the lowest level, or stronger than the highest.
    found = min(max(found, expected[TOP_LEVEL][0]), expected[LOWEST_LEVEL][0])
    gaps = {level: (abs(found - mean), spread) for level, (mean, spread) in expected.items()}
    odds = {level: math.exp(-((gap / spread) ** 2) / 2) for level, (gap, spread) in gaps.items()}
    middle = sum(level * weight for level, weight in odds.items()) / sum(odds.values())
    likely = [middle]
    likely += (at for at, (gap, spread) in gaps.items() if gap <= Z_95 * math.hypot(spread, _STYLE))
    low, high = math.floor(10 * min(likely)) / 10, math.ceil(10 * max(likely)) / 10
    return Estimate(round(middle, 1), low, high) if high - low <= _WIDEST_INTERVAL else None


def _expected(counts: Counter[Game], level: float, offset: float) -> tuple[float, float]:
    """The mean and standard deviation of a level's log loss, over so many moves of each game."""
    total = variance = 0.0
    for game, moves in counts.items():
        fit = level_data(game.name).skill
        lowest, top = fit.variants.get(game.spec, (1, 1))
        factor = lowest + (top - lowest) * (level - LOWEST_LEVEL) / (TOP_LEVEL - LOWEST_LEVEL)
        total += moves * factor * at_level(fit.means, level)
        variance += moves * (factor * at_level(fit.deviations, level)) ** 2
    total += counts.total() * offset
    return math.log(total / counts.total()), max(math.sqrt(variance) / total, _LEAST_SPREAD)


def levels_by_game(
    records: Iterable[tuple[Record, Mapping[Side, Estimate | None]]],
) -> dict[str, int]:
    """From records with their sides' skills, one level for all that have the same game's name, so
    that their losses compare."""
    skills: dict[str, list[Estimate | None]] = {}
    for record, own in records:
        skills.setdefault(record.positions[0].game.name, []).extend(own.values())
    return {name: common_level(each) for name, each in skills.items()}


def common_level(skills: Iterable[Estimate | None]) -> int:
    """The whole level nearest to the mean of those that are known."""
    levels = [each.value for each in skills if each] or [DEFAULT_LEVEL]
    return int(fmean(levels) + 0.5)
