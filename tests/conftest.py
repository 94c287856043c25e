import os
import signal
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from solver.core.isa import available_isas

# The tests start the command hundreds of times, and compiling it anew would double their time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Tests run side by side, where NumPy's and PyTorch's own threads would only spin for a core.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

# A background job starts with SIGINT ignored, which the commands under test would inherit.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=available_isas())
def isa(request, monkeypatch):
    """Runs a test once with each build that this CPU has."""
    monkeypatch.setenv("SOLVER_ISA", request.param)
    return request.param


def pytest_collection_modifyitems(items):
    """Tests that compile C take longest, so they go first and no worker is left alone with them."""
    compiling = ("test_native.py", "test_sanitizers.py", "test_arm.py")
    items.sort(key=lambda item: item.path.name not in compiling)


def pytest_terminal_summary(terminalreporter):
    """Says how to get the tests that pytest lists as skipped."""
    reasons = " ".join(str(each.longrepr) for each in terminalreporter.stats.get("skipped", ()))
    if reasons and not find_spec("torch"):
        terminalreporter.line(
            "Some tests need PyTorch. `make test TRAIN=1` installs it and runs them; "
            "docs/install.md says how to get its small CPU build."
        )
    if "Chromium" in reasons:
        terminalreporter.line("The browser tests need Chromium or Chrome on the PATH.")
