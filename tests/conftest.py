import os
import signal

import pytest
from hypothesis import settings

from solver.core.isa import available_isas

# The tests start the command hundreds of times, and compiling it anew would double their time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A background job starts with SIGINT ignored, which the commands under test would inherit.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(params=available_isas())
def isa(request, monkeypatch):
    """Runs a test once with each build that this CPU has."""
    monkeypatch.setenv("SOLVER_ISA", request.param)
    return request.param
