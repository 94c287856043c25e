"""Limits bound all of a search's work, and watching a search does not change it."""

from dataclasses import replace

import pytest

from solver.core.engine import Control, Focus, Limit
from tests.games.catchup.searching import engine_for, position_of, search
from tests.games.catchup.test_proofs import HARD

WON = "e6 c1,h6 f4,h4 d3,f2 c6,e3 i1,i4 c2,c4 f8,g2 d2,d6,f5 b4,g1,g6 b3,h3 a2,e1 a3,b1 d5,f1"
SECONDS_PER_NODE = 10  # So long that the real clock never stops the C.


@pytest.mark.parametrize("top", [0, 5, None])
@pytest.mark.parametrize("moves", [WON, HARD])
def test_the_exact_search_keeps_to_the_node_limit(moves, top):
    position = position_of(moves)
    engine = engine_for(position, "auto:book=none")
    analysis = search(position, engine, 2000, top=top)
    assert engine.exact.endgame.nodes / engine.exact.per_node <= analysis.nodes <= 2000


@pytest.mark.parametrize("engine", ["auto", "net", "mcts", "alphabeta"])
@pytest.mark.parametrize(("moves", "top"), [("a1 i5", 0), ("a1 i5", 5), (WON, None), (HARD, 5)])
def test_a_search_begins_no_work_after_its_time(engine, moves, top, monkeypatch):
    """This clock moves only with the work, so the test does not depend on the machine."""
    control, position, readings = Control(), position_of(moves), []

    def clock():
        readings.append(control.nodes)
        return SECONDS_PER_NODE * control.nodes

    monkeypatch.setattr("solver.games.catchup.engines.budget.clock", clock)
    limit = Limit(time=SECONDS_PER_NODE * 1500)
    player = engine_for(position, engine)
    analysis = player.search(position, position.movers[0], limit, control, Focus(top))
    assert analysis.nodes == next((nodes for nodes in readings if nodes >= 1500), analysis.nodes)
    assert analysis.nodes >= 1500 or analysis.winner


@pytest.mark.parametrize("engine", ["auto", "mcts", "alphabeta"])
@pytest.mark.parametrize("moves", ["e5 c4,g4", WON])
def test_reading_a_search_out_changes_nothing(engine, moves):
    position, seen = position_of(moves), []
    watched = Control(lambda make, _: seen.append(make()))
    analyses = [search(position, engine, 4000, 3, control=each) for each in (Control(), watched)]
    assert seen or engine == "alphabeta"
    assert replace(analyses[0], seconds=0) == replace(analyses[1], seconds=0)
