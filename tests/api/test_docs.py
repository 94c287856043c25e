"""The manual's examples run, and it describes exactly the public names."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import solver

API_PAGE = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_examples_run():
    failed, attempted = doctest.testfile(str(API_PAGE), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 15) == (0, True)


def test_every_public_name_and_member_is_documented_and_no_other():
    page = API_PAGE.read_text(encoding="utf-8")
    members = set()
    for name in set(solver.__all__) - {"__version__"}:
        assert re.search(rf"`{name}\b", page), name
        value = getattr(solver, name)
        if inspect.isclass(value) and value.__module__.startswith("solver.api"):
            own = [*vars(value), *inspect.get_annotations(value)]
            members |= {f"{name}.{member}" for member in own if not member.startswith("_")}
    assert set(re.findall(r"`([A-Z][a-z]+\.[a-z_]+)", page)) == members


def test_every_keyword_is_documented():
    page = API_PAGE.read_text(encoding="utf-8")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"(?<!`)`([^`\n]+)`", page))))
    for function in (solver.analyze, solver.run_tournament):
        assert set(inspect.signature(function).parameters) <= quoted


def test_importing_the_package_loads_no_game():
    program = "import solver, sys; print(*(m for m in sys.modules if m.startswith('solver')))"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert sorted(loaded.split()) == ["solver", "solver.errors"]
