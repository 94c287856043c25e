"""Games and positions for the tests to work on."""

from random import Random

from solver.registry import read_game

VARIANTS = [
    "complexity",
    "complexity:walls=b2+c3,pivot=yes",
    "complexity:follow=no,mutual=continue",
    "complexity:headon=neither",
    "complexity:start=b2L+c2D+c3R+b3U,follow=no,pivot=yes,headon=neither",
    "complexity:start=a2U+c1U+d3D+b4D,walls=a1",
]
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
