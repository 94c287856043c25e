"""The C under the sanitizers, and the checks at its door."""

from pathlib import Path

import pytest

from solver.core.engine import Control
from solver.core.isa import available_isas
from solver.games.catchup.engines.params import search_params
from solver.games.catchup.model import shipped_model
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import Catchup
from tests.sanitizers import ISA_FLAGS, MEMORY, THREADS, run_sanitized

CHECKS = Path(__file__).with_name("checks.c")
FASTEST = available_isas()[-1]


@pytest.mark.parametrize(("words", "isa", "boards"), [(1, FASTEST, 12), (2, "portable", 6)])
def test_fast_paths_agree_with_their_plain_twins(words, isa, boards, tmp_path):
    flags = [f"-DWORDS={words}", "-DROUNDS=3", *ISA_FLAGS[isa]]
    assert run_sanitized(CHECKS, "catchup", MEMORY, tmp_path, flags) == f"{boards} boards checked\n"


def test_threads_agree_and_do_not_race(tmp_path):
    flags = ["-DWORDS=1", *ISA_FLAGS[FASTEST]]
    source = CHECKS.with_name("thread_checks.c")
    assert run_sanitized(source, "catchup", THREADS, tmp_path, flags) == "12 boards checked\n"


@pytest.mark.parametrize(
    "state", [(1, 1, 2), (1 << 19, 0, 1), (-1, 0, 1), (0, 0, 0), (0, 0, 4), (2**19 - 1, 0, 1)]
)
def test_a_state_that_breaks_the_rules_never_reaches_the_c(state):
    native = native_module(3)
    board, step = native.Board(3, 0), native.Step(Control(), 1, 1)
    calls = [
        lambda: board.stones_after(state, 2),
        lambda: native.Forest(board, 1, 0, True, None, search_params()).search(0, state, step),
        lambda: shipped_model().net(Catchup(size=3)).evaluate(state),
        lambda: native.Endgame(board, 1, 0).solve(0, state, 0, step, 1, False),
        lambda: native.AlphaBeta(board, 1, 0).value(state, 2, 1, step),
    ]
    for call in calls:
        with pytest.raises(ValueError, match=r"not within|off the board|two stones"):
            call()
