"""Margins and ownership, against the plain rules."""

from functools import cache
from random import Random

import pytest

from solver import analyze
from solver.core.game import Side
from solver.games.registry import GAMES
from tests.games.catchup import reference
from tests.games.catchup.searching import candidates, position_of, search
from tests.games.catchup.test_model import FORMAT_1, MIDDLE_GAME


def lead(position):
    white, black = (max(position.groups(side), default=1) for side in Side)
    return white - black


@cache
def self_play(seed):
    """The analyses of a game from two random turns, and its last position."""
    random, position, analyses = Random(seed), position_of("start"), []
    for _ in range(2):
        position = position.play(position.random_move(position.movers[0], random))
    while position.movers:
        analyses.append(search(position, "net:memory=4", 150))
        position = position.play(analyses[-1].best)
    return analyses, position


def later_analyses():
    for analyses, end in map(self_play, range(12)):
        yield from ((each, end) for each in analyses if each.position.empty.bit_count() <= 40)


def test_the_margin_foretells_the_end_better_than_the_present_lead():
    by_margin = sum(abs(each.margin - lead(end)) for each, end in later_analyses())
    by_lead = sum(abs(lead(each.position) - lead(end)) for each, end in later_analyses())
    assert by_margin < 0.75 * by_lead


def test_ownership_foretells_the_largest_groups():
    sure = [
        share * final_ownership(end)[name] > 0
        for each, end in later_analyses()
        for name, share in each.ownership.items()
        if abs(share) > 0.8
    ]
    assert len(sure) > 500
    assert sum(sure) > 0.88 * len(sure)


@cache
def final_ownership(end):
    return analyze(end).as_json()["ownership"]


def test_a_finished_game_has_its_exact_margin_and_ownership():
    shown = analyze("WW/WBB/BW w 0").as_json()
    assert shown["margin"] == 0
    assert shown["ownership"] == {"a1": -1, "a2": 0, "b1": 1, "b2": -1, "b3": -1, "c1": 1, "c2": 1}


@pytest.mark.parametrize("engine", ["net", "auto"])
def test_the_last_turn_takes_the_largest_margin(engine):
    random = Random(5)
    for _ in range(25):
        state = reference.close_endgame(random, 4, "standard", 2)
        position = position_of(state, state.spec)
        analysis = search(position, engine, 2000, top=None)
        for each in candidates(analysis):
            if not (after := position.play(each.move)).movers:
                assert each.margin == lead(after)
        sign = 1 if position.movers[0] is Side.WHITE else -1
        wins = [each for each in candidates(analysis) if each.winner == state.mover]
        last = [sign * each.margin for each in wins if not position.play(each.move).movers]
        assert last == sorted(last, reverse=True)
        assert not last or sign * wins[0].margin >= last[0]


@pytest.mark.parametrize("engine", ["net", "auto"])
def test_a_won_game_is_still_played_well(engine):
    """White has won whatever is played, and c3 joins its two groups."""
    position = position_of("WWW/WWWW/BB.BB/WWWW/.B. w 1", "catchup:size=3")
    for top in (0, 3):
        assert search(position, engine, 2000, top=top).best == "c3"


@pytest.mark.parametrize("engine", ["mcts", "alphabeta", f'net:model="{FORMAT_1}"'])
def test_an_engine_without_margins_gives_none(engine):
    shown = search(position_of(MIDDLE_GAME), engine, 300, top=3).as_json()
    assert shown["margin"] is shown["ownership"] is None
    assert {each["margin"] for each in shown["candidates"]} == {None}


def test_the_text_and_the_picture_show_them():
    analysis = search(position_of(MIDDLE_GAME), "auto", 300, top=3)
    said = f"largest group leads by {abs(analysis.margin):.1f}"
    assert said in str(analysis)
    assert f"{round(100 * analysis.ownership['e5']):+}" in str(analysis).partition("Ownership")[2]
    picture = GAMES["catchup"].renderer.as_svg(analysis)
    assert said in picture
    assert picture.partition('class="ownership"')[2].count("<rect") == sum(
        abs(share) >= 0.05 for share in analysis.ownership.values()
    )
