"""Catchup's rows of `solver bench`. All run on one thread, for a fixed amount of work."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence

from solver.core.engine import Analysis, Control, Engine, Limit
from solver.core.errors import Failure
from solver.core.game import Position, Winner
from solver.core.kinds import MEMORY, Measurement

from .engines.alphabeta import AlphaBetaEngine
from .engines.scheduler import TreeEngine
from .model import Model, shipped_model
from .rules import Catchup

_Suite = Sequence[tuple[Position, Winner]]

_PLAYOUTS = 1_000_000
_MEMORY = MEMORY.default << 20

# From self-play, with 20 to 22 empty cells: ones that take more than the usual work.
_ENDGAMES = (
    (".BW../.BBWW./.BWBBW./.WB.WBW./.BWBWBBW./..WWBWW./.B.BWB./WBBW../BWW.. w 3", Winner.BLACK),
    (".BW../..BWW./WWWWWBB/WBBBBBBW/.WWWWBWB./.W.BBW.B/WBBWW../B.WB../..... w 3", Winner.WHITE),
    ("W.BBW/.WBWWB/.WBWBB./BWBWB.../..WBWB.../.BWBWBB./..WBWB./.BWBWB/..WBW w 2", Winner.WHITE),
    ("..B../.BWB../WWW.BBB/WBBWWW../WB.BBBWW./BWWWWB.W/B...WBB/BBW.WW/..... w 2", Winner.WHITE),
    ("..W../..BB../WWWWWWW/WB.WBW.W/..BBBBBBB/WBWBWBW./BB.W.BW/W.WB.B/..... w 3", Winner.BLACK),
    ("BW.../.BWB../WBBW.WW/BBWW.WBB/..WBWWB../WWBBBBB./BB..BW./.BWBW./...W. w 2", Winner.BLACK),
    ("...../BB..WW/.W.BWBB/.WWWWBB./WWWBBBWW./BBWB.W../.BBBWW./.WWBW./..BW. w 2", Winner.BLACK),
    ("B..../WBB.../WB..WW./.WBBWB../.WWWB..BB/WBBBBBBW/WWBBWWW/.WWWB./....W w 3", Winner.BLACK),
    ("...../WW.BW./BWB.BBB/WBWWWWW./.BBBB.WW./WWWWBBW./..BWWB./..BBBB/...W. w 2", Winner.BLACK),
    ("...../BB..BW/B.WWB.W/WB.BWWWB/.B.WBBWBW/WBBBWBBB/WWWWWWW/..B.../..... w 3", Winner.BLACK),
    ("...../W.BB../BWBWBBB/.BWW.WW./.WBBWWB../WBWBWWWW/.B.BWBB/..BWB./..BB. w 2", Winner.BLACK),
    ("W..BW/..B.BW/..BB.W./.WBWBWB./..BBBW.B./.BWBBW../BWWWWWB/BWBWBB/W.... w 2", Winner.WHITE),
)


def benchmarks() -> Iterator[Measurement]:
    model = shipped_model(Catchup())
    yield from _measure_playouts()
    yield _measure_tree_search("simulations", "uniform", Catchup(), 500_000, informed=False)
    yield _measure_tree_search("informed_simulations", "informed", Catchup(), 300_000)
    yield _measure_tree_search("size_7_simulations", "size 7", Catchup(size=7), 100_000)
    yield _measure_tree_search("net_simulations", "net", Catchup(), 40_000, model=model)
    game, small = Catchup(), Catchup(size=3)
    suite = [(game.read_position(text), winner) for text, winner in _ENDGAMES]
    yield _time_proofs("endgames", "endgame suite", AlphaBetaEngine(game, 1, _MEMORY, None), suite)
    yield _time_proofs(
        "auto_endgames",
        "endgame suite by auto",
        TreeEngine(game, 1, _MEMORY, model, proves=True),
        suite,
    )
    empty = [(small.start(), Winner.BLACK)]
    yield _time_proofs("size_3", "size 3 solved", AlphaBetaEngine(small, 1, _MEMORY, None), empty)


def _measure_playouts() -> Iterator[Measurement]:
    start = Catchup().start()
    started = time.perf_counter()
    won = start.game.board.playouts_won(start.state, False, _PLAYOUTS, 1)
    rate = _PLAYOUTS / (time.perf_counter() - started)
    yield Measurement("catchup_playouts_per_second", "Catchup uniform playouts a second", rate)
    yield Measurement("catchup_playout_white_score", "  White's score in them", won / _PLAYOUTS)


def _fresh_search(engine: Engine, position: Position, nodes: int | None = None) -> Analysis:
    engine.new_game(1)
    return engine.search(position, position.movers[0], Limit(nodes=nodes), Control())


def _measure_tree_search(
    key: str,
    label: str,
    game: Catchup,
    nodes: int,
    informed: bool = True,
    model: Model | None = None,
) -> Measurement:
    engine = TreeEngine(game, 1, _MEMORY, model, informed=informed)
    analysis = _fresh_search(engine, game.start(), nodes)
    ((best,),) = analysis.candidates.values()
    return Measurement(
        f"catchup_{key}_per_second",
        f"Catchup simulations a second, {label}",
        nodes / analysis.seconds,
        repeatable_nodes=best.visits,
    )


def _time_proofs(key: str, label: str, engine: Engine, suite: _Suite) -> Measurement:
    seconds, nodes = 0.0, 0
    for position, winner in suite:
        analysis = _fresh_search(engine, position)
        if analysis.winner is not winner:
            raise Failure(f"this build gives the wrong winner for {position}")
        seconds += analysis.seconds
        nodes += analysis.nodes or 0
    return Measurement(f"catchup_{key}_seconds", f"Catchup {label}, seconds", seconds, nodes)
