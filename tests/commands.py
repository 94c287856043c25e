"""Runs the `solver` command as a user would."""

import json
import multiprocessing
import os
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SOLVER = [sys.executable, "-m", "solver"]
_TIMEOUT = 300
_STREAMS = {"stdin": "r", "stdout": "w", "stderr": "w"}

# Imports take most of a short command's time, so commands fork from a process that has done them.
# The tests of the manual, and any test that passes `env`, start a new Python.
_FORKS = multiprocessing.get_context("forkserver")
_COMMANDS = ("analyze_game", "analyze_position", "analyze_variant", "export", "play", "tournament")
_FORKS.set_forkserver_preload(
    [*(f"solver.cli.{name}" for name in _COMMANDS), "numpy", "tabulate", __name__]
)


def run(*arguments, **options):
    command = [*SOLVER, *map(str, arguments)]
    if options.keys() - {"cwd", "input"}:
        return subprocess.run(command, capture_output=True, text=True, timeout=_TIMEOUT, **options)
    with TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(options.get("input") or "")
        settings = command[len(SOLVER) :], options.get("cwd") or ".", dict(os.environ), folder
        process = _FORKS.Process(target=_run_forked, args=settings)
        process.start()
        process.join(_TIMEOUT)
        process.kill()
        printed = (Path(folder, name).read_text() for name in ("stdout", "stderr"))
        return subprocess.CompletedProcess(command, process.exitcode, *printed)


def _run_forked(arguments, cwd, environment, folder):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, (name, mode) in enumerate(_STREAMS.items()):
        with Path(folder, name).open(mode) as file:
            os.dup2(file.fileno(), descriptor)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115 (multiprocessing has closed it)
    sys.argv = ["solver", *arguments]
    runpy.run_module("solver", run_name="__main__")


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
