"""The level model against real games of its levels, and the lessons that rest on it."""

from dataclasses import replace
from statistics import fmean

import pytest

from solver.analysis.review.lessons import deciding_turn, lessons_of
from solver.analysis.review.level_model import LevelModel, quick_engine
from solver.analysis.review.verdicts import Judgement, Outlook, Practical
from solver.core.engine import Analysis, Candidate
from solver.core.game import Side
from solver.core.renderer import Comparison
from solver.games.game_loop import Player, play_game
from solver.games.registry import GAMES, read_game
from solver.records.record import Record
from tests.review.games import record_of, reviewed


def games(start, levels, count):
    specs = GAMES[start.game.name].levels
    players = {
        side: Player(*quick_engine(specs[level - 1], start.game))
        for side, level in zip(Side, levels, strict=True)
    }
    return [play_game(start, players, seed) for seed in range(count)]


@pytest.mark.parametrize(("spec", "level"), [("catchup", 3), ("catchup:size=4,rules=classic", 4)])
def test_practical_chances_match_quick_games(spec, level):
    game = read_game(spec)
    model, errors, blind = LevelModel(game), [], []
    for index, played in enumerate(games(game.start(), (level, level), 10)):
        position = Record.leading_to(played.position).positions[
            len(played.turns) // 4 + index % 5 * 2
        ]
        truth = fmean(each.winner.score for each in games(position, (level, level), 30))
        errors.append(abs(model.chance(position, level) - truth))
        blind.append(abs(0.5 - truth))
    assert fmean(errors) < min(0.12, 0.6 * fmean(blind))


@pytest.mark.parametrize(
    ("spec", "levels", "count"), [("catchup", (1, 5), 2), ("complexity", (3, 1), 12)]
)
def test_each_side_gets_its_own_level(spec, levels, count):
    game = read_game(spec)
    model = LevelModel(game)
    records = [Record.leading_to(each.position) for each in games(game.start(), levels, count)]
    for side, level in zip(Side, levels, strict=True):
        moves = [
            (position, record.moves(index)[side])
            for record in records
            for index, position in enumerate(record.positions)
            if side in position.movers
        ]
        assert model.level_of(side, moves) == pytest.approx(level, abs=1.01)


def test_the_lowest_level_is_the_first_that_usually_does_it():
    position = read_game("catchup").read_position(
        "...../....../...B.../......../....W..../......../...B.../....../..... w 2"
    )
    model = LevelModel(position.game)
    assert model.lowest_level(position, Side.WHITE, lambda move: True) == 1
    assert model.lowest_level(position, Side.WHITE, lambda move: False) is None
    # Only an engine that searches at all keeps off the rim.
    rim = {name for name, near in position.game.cells.neighbours.items() if len(near) < 6}
    assert model.lowest_level(position, Side.WHITE, lambda m: rim.isdisjoint(m.split(","))) > 1


def test_the_top_level_is_best_play():
    review = reviewed(record_of("game: catchup:size=3\na1 c3,b2 a2,e3 d2,c4"), level=8)
    assert review.lessons
    for each in review.judgements:
        assert (each.practical.loss, each.practical.best) == (each.loss, each.comparison.best.move)


def judged(number, best, played, practical=None, found_at=5):
    """Chances are White's, who moves in the odd turns. `practical` is before, best and played."""
    side = Side.WHITE if number % 2 else Side.BLACK

    def compared(best, played):
        pair = Candidate("a1", played), Candidate("a1" if best == played else "a2", best)
        return Comparison(side, *pair, Analysis(read_game().start(), "a2"), {})

    before, *pair = practical or (best, best, played)
    judgement = Judgement(number, compared(best, played), Practical(compared(*pair), before))
    return replace(judgement, found_at=found_at)


def lesson_numbers(*judgements, decided_at=None):
    return [each.number for each in lessons_of(judgements, Side.WHITE, decided_at)]


def test_lessons_go_by_practical_cost_and_by_how_findable_the_move_was():
    early = judged(1, 0.6, 0.4, (0.5, 0.55, 0.25))
    only_in_theory = judged(3, 1.0, 0.0, (0.3, 0.31, 0.29))
    hidden = judged(5, 1.0, 0.0, (0.2, 0.6, 0.2))
    plain = judged(7, 1.0, 0.0, (0.6, 0.6, 0.2))
    assert lesson_numbers(early, only_in_theory, hidden, plain, judged(9, 0, 0)) == [7, 1, 5, 3]


def test_a_win_that_only_the_top_level_sees_is_not_the_first_lesson():
    assert lesson_numbers(judged(1, 0.6, 0.4), judged(3, 1.0, 0.0, found_at=8)) == [1, 3]


def test_the_deciding_turn_is_among_the_five_lessons():
    faults = [judged(number, 0.9, number / 30) for number in range(1, 15, 2)]
    assert lesson_numbers(*faults) == [1, 3, 5, 7, 9]
    assert lesson_numbers(*faults, decided_at=13) == [1, 3, 5, 7, 13]


def test_a_fall_that_cost_nothing_in_practice_gives_way_to_a_later_one():
    turns = [[judged(1, 0.6, 0.2, (0.5, 0.5, 0.49))], [judged(2, 0.2, 0.2)]]
    turns.append([judged(3, 0.2, 0.0, (0.45, 0.6, 0.2))])
    outlooks = [Outlook(score) for score in (0.6, 0.2, 0.2, 0.0)]
    assert deciding_turn(turns, outlooks, Side.WHITE) == 3


@pytest.mark.parametrize(
    ("scores", "number"),
    [
        ([0.6, 0.2, 0.9, 0.1, 0.1, 0.0], 3),
        ([0.6, 0.2, 0.3, 0.1, 0.1, 0.0], 1),
        ([0.3, 0.2, 0.3, 0.1, 0.1, 0.0], None),
        ([0.6, 0.2, 0.9, 0.9, 0.9, 0.9], None),  # White lost on time.
    ],
)
def test_the_game_is_decided_by_the_losers_last_fall(scores, number):
    turns = [[judged(index, *scores[index - 1 : index + 1])] for index in range(1, len(scores))]
    assert deciding_turn(turns, list(map(Outlook, scores)), Side.WHITE) == number
