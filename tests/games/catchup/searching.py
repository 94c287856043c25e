"""Short ways to ask Catchup's engines, and the answers that independent referees gave."""

import csv
import json
from pathlib import Path

from solver.core.engine import Control, Focus, Limit
from solver.games.positions import read_position
from solver.games.registry import GameSpec, create_engine, read_engine

KNOWN = Path(__file__).parent / "known"
RULES = ["standard", "classic", "lead"]


def known_lines(name):
    return [json.loads(line) for line in (KNOWN / name).read_text().splitlines()]


def known_endgames():
    with (KNOWN / "catchup-endgames.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def position_of(text, game=None):
    return read_position(str(text), GameSpec.read(game))


def engine_for(position, spec, seed=1):
    engine = create_engine(read_engine(spec, position.game), position.game)
    engine.new_game(seed)
    return engine


def search(position, engine="auto", nodes=10**8, top=1, asked=(), seed=1, control=None):
    if isinstance(engine, str):
        engine = engine_for(position, engine, seed)
    focus = Focus(top, tuple(map(position.read_turn, asked)))
    limit = Limit(nodes=nodes)
    return engine.search(position, position.movers[0], limit, control or Control(), focus)


def candidates(analysis):
    return analysis.candidates[analysis.position.movers[0]]


def winning_turns(analysis):
    """From an analysis of all turns, each of which must be proven."""
    assert all(candidate.winner for candidate in candidates(analysis))
    mover = analysis.position.movers[0].value
    return {candidate.move for candidate in candidates(analysis) if candidate.winner == mover}
