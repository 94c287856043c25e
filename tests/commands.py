"""Runs the `solver` command as a user would."""

import json
import subprocess
import sys

SOLVER = [sys.executable, "-m", "solver"]


def run(*arguments, **options):
    command = [*SOLVER, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def output(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def analyze(*arguments, **options):
    return json.loads(output("analyze", "position", *arguments, "--format", "json", **options))


def refusal(*arguments, **options):
    """The message of a command that must refuse its input: one line, and exit code 2."""
    done = run(*arguments, **options)
    assert done.returncode == 2, done.stderr
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    return line
