"""The library names settings, and only the command line shows them as flags."""

import ast
import re
from pathlib import Path

import pytest

import solver
from solver.cli.output import with_flags

LIBRARY = Path(solver.__file__).parent


def test_no_string_in_the_library_names_a_flag():
    found = [
        f"{path}:{node.lineno}"
        for path in LIBRARY.rglob("*.py")
        if path.relative_to(LIBRARY).parts[0] != "cli"
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if re.search(r"(?<![\w(-])--[a-z]+\b(?!:\s*[\d#{])", node.value)
    ]
    assert not found


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("`time` and `clock` exclude each other", "--time and --clock exclude each other"),
        ("White's `sprt_model` isn't known", "White's --sprt-model isn't known"),
        ("`openings`: '`e5`, `time`' is no move", "--openings: '`e5`, `time`' is no move"),
        ("a model from `solver train`", "a model from `solver train`"),
    ],
)
def test_settings_are_shown_as_flags(message, shown):
    assert with_flags(message) == shown
