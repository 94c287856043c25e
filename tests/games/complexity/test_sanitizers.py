from pathlib import Path

import pytest

from tests.games.complexity.positions import ISAS
from tests.sanitizers import ISA_FLAGS, MEMORY, THREADS, run_sanitized

PROGRAM = Path(__file__).with_name("searches.c")
RUNS = [*((MEMORY, isa) for isa in ISAS), (THREADS, ISAS[-1])]


@pytest.mark.parametrize(("sanitizer", "isa"), RUNS)
def test_the_searches_are_clean(sanitizer, isa, tmp_path):
    flags = ["-O1", *ISA_FLAGS[isa]]  # Its searches take longer than its build.
    assert run_sanitized(PROGRAM, "complexity", sanitizer, tmp_path, flags) == "done\n"
