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


def test_every_public_name_is_documented_and_every_documented_member_exists():
    page = API_PAGE.read_text(encoding="utf-8")
    for name in set(solver.__all__) - {"__version__"}:
        assert re.search(rf"`{name}\b", page), name
    for name, member in re.findall(r"`([A-Z][A-Za-z]+)\.([a-z_]+)", page):
        kind = getattr(solver, name)
        assert hasattr(kind, member) or member in inspect.get_annotations(kind), (name, member)


def test_every_keyword_is_documented():
    page = API_PAGE.read_text(encoding="utf-8")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"(?<!`)`([^`\n]+)`", page))))
    for function in (
        solver.analyze,
        solver.start_analysis,
        solver.read_games,
        solver.review,
        solver.run_tournament,
        solver.analyze_variants,
    ):
        assert set(inspect.signature(function).parameters) <= quoted


def test_importing_the_package_loads_no_game():
    program = "import solver, sys; print(*(m for m in sys.modules if m.startswith('solver')))"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert sorted(loaded.split()) == ["solver", "solver.core", "solver.core.errors"]
