"""What the studies count, on cases worked out by hand."""

from functools import cache
from types import SimpleNamespace

import pytest

import solver
from findings.catchup import board, bonus, checks, leads
from findings.catchup.games import Record, Turn, growth_gives_bonus
from findings.complexity import chaos, size, width


def game_with(white_leads, white_won):
    turns = (SimpleNamespace(lead=lead) for lead in white_leads)
    return Record(tuple(turns), white_won)


@pytest.mark.parametrize(
    ("white_leads", "white_won", "first", "lasting"),
    [
        ([0, 1, 0, 2, -1, 0, 3, 1], True, 2, 7),
        ([0, 1, 0, -2, -1], False, 4, 4),
        ([0, -1, 0, 0], True, 4, 4),
    ],
)
def test_leads(white_leads, white_won, first, lasting):
    game = game_with(white_leads, white_won)
    assert (leads.first_lead(game), leads.lasting_lead(game)) == (first, lasting)


def test_the_leader_at_half_time():
    held, lost, level = ([0, 2, -1, 1], True), ([0, -1, -1, 1], True), ([0, 0, 1, 1], True)
    games = [game_with(*each) for each in (held, ([0, -1, 1, -1], False), lost, level)]
    found = leads.half_time_leader_won(games)
    assert (found.value, found.n) == (pytest.approx(2 / 3), 3)


@pytest.mark.parametrize(
    ("moves", "gives"), [("c3", None), ("c3 a1,e3", True), ("c3 a1,a2 e1 a3", False)]
)
def test_whether_growing_gives_the_bonus(moves, gives):
    position = solver.Position(moves, "catchup:size=3")
    empty = set(board.cells(3)) - set(moves.replace(",", " ").split())
    assert set(board.empty_cells(position)) == empty
    assert growth_gives_bonus(position) is gives


@pytest.mark.parametrize("mover", ["w", "b"])
def test_a_third_stone_that_turns_a_loss_into_a_win_is_worth_everything(mover):
    # Three stones join the mover's 11 and 19 across the only gap, and beat the other's 28.
    rows = ["WWWWW", "WWWWWW", "BBBBBB.", "BBBBBBB.", "BBBBBBBB.", "BBBBBBBW", "WWWWWWW"]
    text = "/".join([*rows, "WWWWWW", "WWWWW"])
    if mover == "b":
        text = text.translate(str.maketrans("WB", "BW"))
    assert bonus.third_stone("auto:nodes=1000", f"{text} {mover} 3") == 1


def test_whether_only_a_short_turn_wins_agrees_with_plain_minimax():
    @cache
    def winning_turns(position):
        def wins(move):
            after = position.play(move)
            return not winning_turns(after) if after.movers else after.winner == position.movers[0]

        return list(filter(wins, position.legal_moves()))

    start, seen = solver.Position("B.W/BWBW/WBW.W/..../BBB w 2", "catchup:rules=classic"), set()
    for position in (start, *map(start.play, start.legal_moves())):
        stones = [move.count(",") + 1 for move in winning_turns(position)]
        expected = max(stones) < position.counts()["stones_to_place"] if stones else None
        assert checks.only_a_short_turn_wins(position) is expected
        seen.add(expected)
    assert seen == {True, False, None}


def test_a_turn_is_described_by_the_board():
    turn = Turn(solver.Position("e5 a1,i5"), "e4", 0.5)
    assert (turn.empty, turn.allowed, turn.placed, turn.grew, turn.lead) == (58, 2, 1, True, 1)


def test_the_distinct_openings():
    assert board.alike(3) == {
        "c3": ["c3"],
        "b2": ["b2", "b3", "c2", "c4", "d2", "d3"],
        "a2": ["a2", "b1", "b4", "d1", "d4", "e2"],
        "a1": ["a1", "a3", "c1", "c5", "e1", "e3"],
    }
    assert sorted(map(len, board.alike(5).values())) == [1, 6, 6, 6, 6, 6, 6, 12, 12]


def test_the_turns_needed_to_pass_a_rival():
    digits = size.digits_by_length([7 * orders + 8 for orders in range(100)])
    games, turns = 1, 0
    while games <= 250**150:
        games, turns = games * (7 * turns + 8) ** 2, turns + 1
    assert size.turns_to_pass(digits, "Go") == turns


def test_only_a_quiet_replay_counts_towards_chaos():
    # The first turn costs each side a tank.
    assert list(chaos.quiet_turns("1U@1/2D@1 1U@1/2D@1")) == [1]


def test_a_quiet_replay_that_ends_in_the_loss_of_both_tanks():
    # Each side advances one tank, and then the other meets the enemy's head on.
    first, second = chaos.quiet_turns("1U@1/1D@1 2U@2/2D@2").values()
    assert (first.deadly_share, first.ended, second.ended) == (0, False, True)


def test_a_turn_in_which_nothing_can_happen_has_no_width():
    found = width.width_of(solver.Position("start", "complexity"))
    assert found["legal moves"] == found["moves as good as the best"] == 8
    assert found["moves in the mix"] == 1
    assert found["cost of a random move"] == pytest.approx(0, abs=1e-4)
