"""How a list of candidates reads: mirror images, marks and their order."""

import pytest

from solver.core.game import Side
from solver.games.registry import GAMES
from tests.games.catchup.searching import candidates, known_endgames, position_of, search
from tests.games.catchup.test_model import images


def all_images(size, move):
    found, new = set(), {frozenset(move.split(","))}
    while new:
        found |= new
        new = {frozenset(map(image.get, turn)) for image in images(size) for turn in new} - found
    return found


@pytest.mark.parametrize("engine", ["auto", "net", "mcts", "alphabeta:depth=1"])
@pytest.mark.parametrize("moves", ["start", "e5"])
def test_mirror_images_are_one_entry(engine, moves):
    listed = candidates(search(position_of(moves), engine, 3000, top=5))
    kinds = [frozenset(all_images(5, each.move)) for each in listed]
    assert len(set(kinds)) == 5
    for each, kind in zip(listed, kinds, strict=True):
        assert {frozenset(move.split(",")) for move in (each.move, *each.same_as)} == kind


def test_the_first_turn_has_nine_different_moves_and_all_are_still_listed():
    start = position_of("start")
    assert len(candidates(search(start, "net", 2000, top=20))) == 9
    listed = {each.move: each for each in candidates(search(start, "net", 2000, top=None))}
    assert len(listed) == 61
    for each in listed.values():
        assert {listed[image].score for image in each.same_as} <= {each.score}
        start.play(" ".join(each.line))


@pytest.mark.parametrize("asked", ["d4", "f5", "a1"])
def test_the_asked_turn_stands_for_its_images_and_is_marked(asked):
    analysis = search(position_of("start"), "net", 1000, top=9, asked=[asked])
    assert [each.move for each in candidates(analysis) if each.asked] == [asked]
    assert len(candidates(analysis)) == 9
    assert f"{asked} *" in str(analysis)


def test_a_position_without_symmetry_has_no_images():
    listed = candidates(search(position_of("e5 d6,h2"), "net", 300, top=5))
    assert not any(each.same_as for each in listed)


def figures(analysis):
    """What the table shows of each turn, for the mover."""
    (side,) = analysis.position.movers
    sign = 1 if side is Side.WHITE else -1
    return [(side.share(each.score), sign * (each.margin or 0)) for each in candidates(analysis)]


@pytest.mark.parametrize("engine", ["auto", "mcts", "net:threads=2"])
@pytest.mark.parametrize("moves", ["start", "e5 c4,g4 d6,f3", "d4 c5,f4 e7,g3 c3,f6"])
@pytest.mark.parametrize("nodes", [2500, 7000])
def test_every_turn_that_is_shown_is_searched_and_in_order(engine, moves, nodes):
    analysis = search(position_of(moves), engine, nodes, top=5)
    assert figures(analysis) == sorted(figures(analysis), reverse=True)
    assert min(each.visits for each in candidates(analysis)) >= 0.03 * nodes


def test_turns_that_show_the_same_chance_are_in_the_order_of_their_margins():
    lost = position_of("e5 a1,i1 d4,f4 a5,i5 e3,e7 e1,e9 c4,g4 a3,i3")
    listed = candidates(search(lost, "net", 4000, top=5))
    shown = [(f"{each.score:.3f}", each.margin) for each in listed]
    assert len(dict(shown)) < len(shown)
    assert shown == sorted(shown, reverse=True)


def test_an_engine_that_varies_its_play_names_the_best_turn_in_an_analysis():
    start, engine = position_of("e5"), "net:vary=yes"
    for seed in range(5):
        analysis = search(start, engine, 500, top=2, seed=seed)
        best, _ = candidates(analysis)
        assert (analysis.best, analysis.score) == (best.move, best.score)


def test_proven_turns_are_in_the_order_of_their_margins():
    for known in known_endgames()[::6]:
        analysis = search(position_of(known["position"], known["game"]), top=5)
        assert figures(analysis) == sorted(figures(analysis), reverse=True)


@pytest.mark.parametrize("level", [7, 8])
def test_the_top_levels_vary_their_openings(level):
    engine, start = GAMES["catchup"].levels[level - 1], position_of("start")
    assert len({search(start, engine, 100, top=0, seed=seed).best for seed in range(20)}) > 1


@pytest.mark.parametrize("nodes", [1000, 3000])
def test_a_bad_turn_does_not_become_the_best_by_being_asked_about(nodes):
    position = position_of("g7 e5,i5", "catchup:size=7,rules=classic")
    assert search(position, "net", nodes, top=5, asked=["a1"]).best != "a1"


def test_a_short_search_still_looks_at_every_first_move():
    assert all(each.visits for each in candidates(search(position_of("start"), "net", 100, top=9)))
