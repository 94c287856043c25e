import os
import subprocess
import sys

import pytest

from solver import __version__
from solver.games.registry import GAMES
from tests.commands import output, refusal


def test_version():
    assert output("--version") == f"solver {__version__}\n"


def test_help_loads_no_engine():
    command = [sys.executable, "-X", "importtime", "-m", "solver", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "tournament" in done.stdout
    assert "solver.core.errors" in done.stderr
    assert "solver.games.registry" not in done.stderr
    assert "solver.io.writing" not in done.stderr


def test_an_unknown_command_gets_the_nearest():
    assert "did you mean analyze?" in refusal("analyse", "position")


def test_list_shows_every_engine_and_option_and_the_source_of_each_rule():
    text = " ".join(output("list").replace("-\n", "-").split()).replace("- ", "-")
    for game in GAMES.values():
        for engine in game.engines:
            assert engine.help in text
            assert all(f"{option.name}=" in text for option in game.options + engine.options)
    for source in ("Abstract Play", "2011", "Persian", "Default: standard"):
        assert source in text


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("solver analyze p", "plain,position"),
        ("solver tournament auto al", "plain,alphabeta"),
        ("solver play --game co", "plain,complexity"),
        ("solver export --format p", "plain,pgn"),
        ("solver analyze game rec", "file,rec"),
    ],
)
def test_a_shell_is_offered_completions(words, offered):
    asked = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert output(env=os.environ | asked | {"_SOLVER_COMPLETE": "bash_complete"}) == f"{offered}\n"
