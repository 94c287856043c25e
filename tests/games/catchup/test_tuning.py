"""Search constants that a spec sets."""

import pytest

from solver.core.errors import BadInput
from tests.games.catchup.searching import candidates, position_of, search


@pytest.mark.parametrize(
    ("engine", "name"),
    [("mcts", "rave_exploration"), ("net", "exploration"), ("auto", "exploration")],
)
def test_more_exploration_spreads_the_visits(engine, name):
    position = position_of("e5 d6,f5 a1,i5")
    narrow, wide = (
        candidates(search(position, f"{engine}:tune.{name}={value}", 2000, top=1))[0]
        for value in (0.2, 10)
    )
    assert narrow.visits > 1.5 * wide.visits


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("net:tune.exploraton=1", "did you mean tune.exploration"),
        ("net:tune.exploration=nan", "out of range"),
        ("net:tune.exploration=much", "not a number"),
        ("greedy:tune.exploration=1", "unknown option"),
    ],
)
def test_a_wrong_constant_is_named(spec, cause):
    with pytest.raises(BadInput, match=cause):
        search(position_of("e5"), spec, 10)
