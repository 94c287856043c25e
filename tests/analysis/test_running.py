import math
import threading
import tracemalloc
from dataclasses import replace

import pytest

from solver.analysis.running import RunningAnalysis
from solver.core.engine import Analysis, Control, Engine, Focus, Limit
from solver.core.errors import BadInput, Failure
from solver.games.positions import read_position
from solver.games.registry import GameSpec, create_engine, read_engine

OPENING = "e5 c4,g4"
ENDGAME = "B.W/..BB/WWBB./BWWB/B.W w 3"
SMALL = "..../.W.../..B.B./.WWB.../..B.W./.W.B./.... w 2"
MIXED = "1D,1R,2U,1U,1R/2R,2D,2R,1U,1D"
ENDLESS = Limit(time=math.inf)


def at(text):
    return read_position(text, GameSpec())


def running_on(position, engine="auto", limit=ENDLESS):
    spec = read_engine(f"{engine}:memory=16", position.game)
    return RunningAnalysis.open(spec, position.game, limit, threads=1, seed=1)


@pytest.mark.parametrize(
    ("engine", "text", "nodes"),
    [
        ("auto", OPENING, 500),
        ("auto", SMALL, 3000),
        ("auto", ENDGAME, 500),
        ("mcts", OPENING, 2000),
        ("mcts", ENDGAME, 2000),
        ("alphabeta", SMALL, 100_000),
        ("alphabeta", ENDGAME, 100_000),
        ("auto", MIXED, 3000),
        ("regret", MIXED, 3000),
        ("mcts", MIXED, 20_000),
    ],
)
@pytest.mark.parametrize("focus", [Focus(0), Focus(3), Focus(None)])
def test_reporting_does_not_disturb_a_search(engine, text, nodes, focus):
    position, heard = at(text), []

    def two_searches(watcher):
        searcher = create_engine(read_engine(f"{engine}:memory=16", position.game), position.game)
        searcher.new_game(7)
        arguments = position, position.movers[0], Limit(nodes=nodes)
        found = [searcher.search(*arguments, Control(watcher), focus) for _ in range(2)]
        return [replace(analysis, seconds=0) for analysis in found]

    assert two_searches(lambda make, milestone: heard.append(make())) == two_searches(None)
    for analysis in heard:
        position.read_move(position.movers[0], analysis.best)
    assert heard or engine == "mcts"  # Complexity's reports go by the clock.


@pytest.mark.parametrize(
    ("engine", "text"),
    [("auto", OPENING), ("alphabeta", OPENING), ("auto", MIXED), ("mcts", MIXED)],
)
def test_values_are_whole_and_the_last_is_the_result(engine, text):
    position, values = at(text), []
    with running_on(position, engine) as running:
        running.start(position, focus=Focus(3))
        for analysis in running:
            values.append(analysis)
            running.stop()
        assert values[-1] is running.result() is running.latest
    assert [each.nodes for each in values] == sorted(each.nodes for each in values)
    for analysis in values:
        assert all(len(analysis.candidates[side]) == 3 for side in position.movers)
        assert analysis.heat or analysis.strategies or engine == "alphabeta"


def test_after_a_move_nothing_is_heard_of_the_earlier_position():
    position = at("e5")
    with running_on(position) as running:
        running.start(position, focus=Focus(3))
        for analysis in running:
            assert analysis.position == position
            if len(position.history) == 6:
                running.stop()
            else:
                position = position.after({position.movers[0]: analysis.best})
                running.move_to(position)
                assert running.latest is None or running.latest.position == position
    assert len(position.history) == 6


def test_the_tree_is_kept_until_a_new_game():
    position = at(OPENING)
    with running_on(position, limit=Limit(nodes=600)) as running:

        def visits():
            found = running.search(position, focus=Focus(None))
            return sum(each.visits for each in found.candidates[position.movers[0]])

        first = visits()
        assert visits() > 1.5 * first
        running.new_game(1)
        assert visits() == first


def test_a_finished_game_is_its_own_result():
    position = at(ENDGAME)
    with running_on(position) as running:
        while (analysis := running.search(position)).best:
            position = position.after({position.movers[0]: analysis.best})
        assert list(running) == [Analysis.of_finished(position)]


def test_another_game_and_a_closed_analysis_are_refused():
    with running_on(at(OPENING)) as running, pytest.raises(BadInput, match="not complexity"):
        running.start(at(MIXED))
    with pytest.raises(Failure, match="closed"):
        running.start(at(OPENING))


class Scripted(Engine):
    def __init__(self, search):
        self._search = search

    def new_game(self, seed):
        pass

    def search(self, position, side, limit, control, focus=None):
        return self._search(position, control)


def test_an_engines_error_reaches_the_reader():
    position = at(OPENING)
    with RunningAnalysis(Scripted(lambda *_: 1 / 0), position.game, ENDLESS) as running:
        running.start(position)
        with pytest.raises(ZeroDivisionError):
            list(running)


def test_values_that_nobody_reads_take_no_memory():
    def chatter(position, control):
        for _ in range(2000):
            control.report(lambda: Analysis(position, None, notes=(str(bytes(1000)),)), True)
        return Analysis(position, None)

    position = at(OPENING)
    with RunningAnalysis(Scripted(chatter), position.game, ENDLESS) as running:
        tracemalloc.start()
        running.start(position)
        running.wait()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 1 << 20


def test_many_threads_may_steer_it():
    positions = [at(OPENING), at("e5"), at("d4")]
    with running_on(positions[0]) as running:
        running.start(positions[0], focus=Focus(1))

        def steer(position):
            for _ in range(10):
                running.move_to(position)

        threads = [threading.Thread(target=steer, args=(each,)) for each in positions]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        running.stop()
        result = running.result()
    assert result.position.read_turn(result.best)
