"""Sample games, and short ways to read and review them."""

from random import Random

from solver.analysis.review.reviewer import Reviewer
from solver.analysis.running import RunningAnalysis
from solver.core.engine import Limit
from solver.games.registry import create_engine, read_engine, read_game
from tests.records.reading import DATA, record_of, sample

__all__ = ["AWKWARD_NAME", "DATA", "random_game", "record_of", "reviewed", "running", "sample"]

AWKWARD_NAME = "</script><img src=x onerror=\"alert(1)\"> 'بازیکن' \x1b[31m\n=1+1"


def running(game, engine="auto", nodes=200, seed=1):
    if isinstance(engine, str):
        engine = create_engine(read_engine(f"{engine}:memory=16", game), game)
    engine.new_game(seed)
    return RunningAnalysis(engine, game, Limit(nodes=nodes))


def reviewed(record, engine="auto", nodes=200, **options):
    return Reviewer(running(record.positions[0].game, engine, nodes)).review(record, **options)


def random_game(spec, seed):
    position, random = read_game(spec).start(), Random(seed)
    while movers := position.movers:
        position = position.after({side: position.random_move(side, random) for side in movers})
    return position
