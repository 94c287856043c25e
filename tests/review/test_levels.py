"""The chances, the skill estimate and `sparring`, against real games of the levels."""

import csv
import io
import json
from itertools import product
from statistics import fmean
from xml.etree import ElementTree

import pytest

from solver.analysis.review.chances import Chances
from solver.analysis.review.searcher import Searcher, outlook_of
from solver.analysis.review.skill import (
    LevelSampler,
    estimate_skill,
    evidence,
    given_away,
    quick_engine,
)
from solver.analysis.review.verdicts import Outlook
from solver.core.game import Side
from solver.games.game_loop import Player, play_game
from solver.games.level_data import level_data
from solver.games.registry import GAMES, read_game
from solver.games.sparring import sparring_spec
from solver.records.record import Record
from solver.training.levels.games import variants
from tests.commands import output
from tests.review.games import record_of, reviewed, running
from tests.review.test_story import text_of


def games(start, engines, count, seed=0):
    specs = [each if isinstance(each, str) else sparring_spec(each) for each in engines]
    players = {
        s: Player(*quick_engine(spec, start.game)) for s, spec in zip(Side, specs, strict=True)
    }
    return [Record.leading_to(play_game(start, players, seed + n).position) for n in range(count)]


@pytest.mark.parametrize("game", [*variants("catchup"), read_game("complexity")], ids=str)
def test_the_chance_rises_with_the_score_and_the_margin(game):
    positions = games(game.start(), (1, 1), 1)[0].positions[:-1]
    for position, level in product(positions[:: len(positions) // 2 + 1], (1, 3.5, 7, 7.5, 8)):
        chance = Chances(game, level).of
        grid = [
            [chance(Outlook(score, margin=margin), position) for margin in (-9, -1, 0, 0.5, 4)]
            for score in (0, 0.02, 0.5, 0.7, 1)
        ]
        assert all(list(line) == sorted(line) for line in (*grid, *zip(*grid, strict=True)))
        assert grid[2][2] == 0.5
        assert (grid[-1][-1] < 1) == (level < 8)


def test_every_size_and_rule_has_a_fit():
    data, others = level_data("catchup"), {game.spec for game in variants("catchup")[1:]}
    assert set(data.chances.variants) == set(data.skill.variants) == others


@pytest.mark.parametrize(("spec", "level"), [("catchup", 3), ("catchup:size=4,rules=classic", 4)])
def test_the_chances_match_quick_games(spec, level):
    game = read_game(spec)
    searcher, errors, blind = Searcher(running(game, nodes=300)), [], []
    for index, played in enumerate(games(game.start(), (level, level), 12)):
        position = played.positions[len(played.turns) // 4 + index % 5 * 2]
        truth = fmean(each.winner.score for each in games(position, (level, level), 30))
        chance = Chances(game, level).of(outlook_of(searcher.search(position)), position)
        errors.append(abs(chance - truth))
        blind.append(abs(0.5 - truth))
    assert fmean(errors) < 0.7 * fmean(blind)


def test_each_side_gets_its_own_level_and_more_games_narrow_it():
    found = list(map(given_away, games(read_game().start(), (3, 6), 6)))
    for side, level in zip(Side, (3, 6), strict=True):
        one, six = (
            estimate_skill(
                [(read_game(), loss) for each in some for loss in evidence(each[side].values())]
            )
            for some in (found[:1], found)
        )
        assert six.low <= level <= six.high
        assert six.high - six.low < one.high - one.low


def test_a_few_moves_tell_no_level():
    assert estimate_skill([(read_game(), 0.1), (read_game(), 2.0)]) is None


def test_the_lowest_level_is_the_first_that_usually_does_it():
    position = read_game().start().play("e5 c4,g4")
    sampler = LevelSampler(position.game)
    assert sampler.lowest_level(position, Side.WHITE, lambda move: True) == 1
    assert sampler.lowest_level(position, Side.WHITE, lambda move: False) is None
    # Only an engine that searches at all keeps off the rim.
    rim = {name for name, near in position.game.cells.neighbours.items() if len(near) < 6}
    assert sampler.lowest_level(position, Side.WHITE, lambda m: rim.isdisjoint(m.split(","))) > 1


def test_the_top_level_is_best_play():
    review = reviewed(record_of("game: catchup:size=3\na1 c3,b2 a2,e3 d2,c4"), level=8)
    assert review.lessons
    for each in review.judgements:
        assert each.loss == pytest.approx(each.by_best_play.loss, abs=1e-5)


@pytest.mark.parametrize(("name", "level"), [("catchup", 4), ("catchup", 7), ("complexity", 3)])
def test_a_whole_level_of_sparring_is_that_level(name, level):
    start, spec = read_game(name).start(), GAMES[name].levels[level - 1]
    (own,), (plain,) = games(start, (level, level), 1), games(start, (spec, spec), 1)
    assert own.turns == plain.turns


@pytest.mark.parametrize("levels", [(1, 1.5, 2), (3, 3.8, 4.7), (5, 6.25, 6.9)])
def test_a_level_between_two_others_plays_between_them(levels):
    start, (low, middle, high) = read_game().start(), levels
    for pair in ((middle, low), (high, middle)):
        assert fmean(each.winner.score for each in games(start, pair, 24)) > 0.55


def summary(text, *flags):
    return output(
        "analyze", "game", "-", "--summary", "--nodes", 20, "--seed", 1, *flags, input=text
    )


def test_phases_go_by_how_full_the_board_is():
    for row in json.loads(summary(text_of("summary-phases.txt"), "--format", "json")):
        assert [loss is None for loss in row["loss_by_phase"].values()] == [False, True, True]


def test_a_name_is_one_player_however_its_accent_is_encoded():
    assert len(json.loads(summary(text_of("accented-name.pgn"), "--format", "json"))) == 2


def test_progress_by_month_shows_a_player_who_improves():
    start, pgn = read_game().start(), ""
    for date, level in (("2025.03.02", 6), ("2024.12.31", 1), ("2025.03.30", 6), ("????.??.??", 3)):
        turns = " ".join(games(start, (level, 4), 1)[0].turns[:16])
        pgn += f'[White "<Ann>"]\n[Black "Bob"]\n[Date "{date}"]\n\n{turns} 1-0\n\n'
    flags = ("--by", "month", "--player", "ann", "--format")
    rows = list(csv.DictReader(io.StringIO(summary(pgn, *flags, "csv"))))
    assert [(row["period"], row["wins"]) for row in rows] == [
        *[("2024-12", "1"), ("2025-03", "2"), ("undated", "1")]
    ]
    assert float(rows[0]["margin_loss"]) > float(rows[1]["margin_loss_high"])
    page = summary(pgn, *flags, "html")
    picture = ElementTree.fromstring(page[page.index("<svg") : page.index("<pre>")])
    labels = {each.text for each in picture.iterfind(".//{*}text")}
    assert {"<Ann>, Catchup", "2024-12", "2025-03", "Wins 4"} <= labels
    assert "<Ann>" not in page
