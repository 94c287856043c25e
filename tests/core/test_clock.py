import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.core.clock import Clock
from solver.core.errors import BadInput


@pytest.mark.parametrize(
    ("text", "clock"),
    [("1+0.02", Clock(1, 0.02)), ("2m + 500ms", Clock(120, 0.5)), ("10", Clock(10, 0))],
)
def test_clocks_are_read(text, clock):
    assert Clock.read(text) == clock


@pytest.mark.parametrize("text", ["", "0+1", "+1", "1+", "1+-1", "nan+1", "inf", "1+1+1"])
def test_bad_clocks(text):
    with pytest.raises(BadInput):
        Clock.read(text)


@given(st.floats(1, 600), st.floats(0, 5), st.integers(1, 50), st.integers(1, 50))
def test_the_clock_never_runs_out_even_if_the_game_outlasts_the_guess(base, gain, guess, moves):
    clock = Clock(base, gain)
    for played in range(moves):
        spent = clock.allot(guess - played) * 1.05 + 0.0005
        assert spent < clock.remaining
        clock = clock.after(spent)


def test_most_of_the_time_is_used_and_evenly():
    clock, spent = Clock(10, 0.1), []
    for moves_left in range(20, 0, -1):
        spent.append(clock.allot(moves_left))
        clock = clock.after(spent[-1])
    assert sum(spent) > 0.9 * 12
    assert max(spent[:-2]) == pytest.approx(min(spent[:-2]))
