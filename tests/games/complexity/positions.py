"""Games and positions for the tests to work on."""

from random import Random

from solver.core.engine import Control, Focus, Limit
from solver.core.game import Side
from solver.core.isa import available_isas
from solver.games.registry import create_engine, read_engine, read_game

ISAS = [isa for isa in available_isas() if isa in ("portable", "avx2")]  # Catchup has more.
VARIANTS = [
    "complexity",
    "complexity:walls=b2+c3,pivot=yes",
    "complexity:follow=no,mutual=continue",
    "complexity:headon=neither",
    "complexity:start=b2L+c2D+c3R+b3U,follow=no,pivot=yes,headon=neither",
    "complexity:start=a2U+c1U+d3D+b4D,walls=a1",
]
BLACK_CORNERED = "complexity:start=b2U+c2U+a4U+d4U,walls=a3+d3,headon=neither"
WHITE_CORNERED = "complexity:start=a4U+d4U+b2U+c2U,walls=a3+d3,headon=neither"
MIXED = "1R,1L,2R,2U,1L,2L/2D,2R,2R,2D,1D,2L"  # White scores 0.4 over the next turn.


def position_of(text, spec="complexity"):
    return read_game(spec).read_position(text)


def random_turn(position, random):
    return {side: position.random_move(side, random) for side in position.movers}


def open_position(spec, turns, seed):
    """A position after `turns` random turns, none of which ended the game."""
    random = Random(seed)
    position = read_game(spec).start()
    while position.turn < turns:
        following = position.after(random_turn(position, random))
        if following.movers:
            position = following
    return position


def last_turns():
    """Positions with one turn to go: a gamble, a forced win for each side, and random ones."""
    yield position_of(MIXED, "complexity:turns=7")
    yield position_of("2L,1U,2L/2R,1R,2L", f"{BLACK_CORNERED},turns=4")
    yield position_of("2R,1R,2L/2L,1U,2L", f"{WHITE_CORNERED},turns=4")
    for seed in range(30):
        yield open_position("complexity:turns=7", 6, seed)


def engine_for(spec, position, seed=1):
    engine = create_engine(read_engine(spec, position.game), position.game)
    engine.new_game(seed)
    return engine


def analyse(spec, position, *, side=Side.WHITE, top=5, turns=(), seed=1, **limits):
    engine = engine_for(spec, position, seed)
    return engine.search(position, side, Limit(**limits), Control(), Focus(top, turns))
