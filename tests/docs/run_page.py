"""Runs the ```sh blocks of a page, in order, in a new folder: `run_page.py PAGE FOLDER`.

It uses the `solver` of the Python that runs it, so it also checks an installed wheel. The rules:

- A line that installs, builds or starts another program (SKIPPED) does nothing. Of `python FILE`,
  it is only checked that FILE exists.
- `solver` runs as written, but with small limits, and here in place of on a cluster. A command
  that never ends or has no limits (PARSED_ONLY) is only parsed.
- The folder holds examples/, and a stand-in for each file that a reader would have (`furnish`).
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = ("apt", "dask", "git", "make", "npm", "ordo", "pip", "pipx", "pytest", "ssh", "sudo")
PARSED_ONLY = ("solver bench", "solver board")
SMALL = {
    "--clock": "1+0.01",
    "--games": "2",
    "--gate-games": "2",
    "--generations": "1",
    "--jobs": "1",
    "--nodes": "10",
    "--positions": "2",
    "--time": "0.002",
}


def script_of(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


def furnish(folder):
    folder.mkdir(parents=True)
    for shared in ("examples", "tests"):
        (folder / shared).symlink_to(ROOT / shared)
    copies = {
        "record.json": ["game.json"],
        "bulk.json": ["all-my-games.json"],
        "typed.txt": ["game.txt", "my-game.txt"],
    }
    for sample, names in copies.items():
        for name in names:
            shutil.copy(next((ROOT / "tests").rglob(sample)), folder / name)
    for name in ("positions.txt", "openings.txt"):
        (folder / name).write_text("e5 c4,g4\ne5 d4,f5\n")
    for name in ("engine", "new", "old"):
        (folder / name).write_text("#!/bin/sh\nexec solver ugi --engine greedy\n")
        (folder / name).chmod(0o755)


def run_page(page, folder):
    """The finished shell, which stops at the first command that fails."""
    furnish(folder)
    functions = [f"{program}() {{ :; }}" for program in SKIPPED]
    functions += [f"{name}() {{ [[ $1 == -* || -f $1 ]]; }}" for name in ("python", "python3")]
    this = shlex.join([sys.executable, str(Path(__file__).resolve())])
    functions.append(f'solver() {{ echo "+ solver $*" >&2; {this} --solver "$@"; }}')
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", "\n".join([*functions, script_of(page)])],
        cwd=folder,
        env=os.environ | {"PATH": path, "HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )


def with_small_limits(words, flags):
    """`flags` are those that the command has."""
    words = re.sub(r"--scheduler[=\0][^\0]*", "--jobs\x001", "\0".join(words))
    words = re.sub(r"(?<=[:,])nodes=\d+", f"nodes={SMALL['--nodes']}", words)
    words = re.sub(r"(?<=[:,])time=[\w.]+", f"time={SMALL['--time']}", words)
    words = words.split("\0") if words else []
    words = [SMALL.get(before, word) for before, word in zip(["", *words], words, strict=False)]
    wanted = {"--jobs"}
    if "--resume" not in words:
        wanted |= {"--games", "--gate-games", "--generations"}
        wanted |= set() if {"--time", "--clock", "--level"} & {*words} else {"--nodes"}
    if "--games" in flags and "--book" in flags:
        wanted.discard("--games")  # There it names a file.
    if any(word.startswith("complexity") for word in words):
        wanted.discard("--gate-games")  # Its training has no gate.
    added = sorted(wanted & flags - {*words})
    return [word for flag in added for word in (flag, SMALL[flag])] + words


def run_solver(words):
    import click

    from solver.cli import main

    command, names = main.solver, ["solver"]
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        names.append(words.pop(0))
        command = command.get_command(click.Context(command), names[-1])
    if " ".join(names) in PARSED_ONLY:
        command.make_context(names[-1], words)
        return
    flags = {flag for parameter in command.params for flag in parameter.opts}
    sys.argv = [*names, *with_small_limits(words, flags)]
    main.main()


if __name__ == "__main__":
    if sys.argv[1] == "--solver":
        run_solver(sys.argv[2:])
    else:
        done = run_page(Path(sys.argv[1]), Path(sys.argv[2]).absolute())
        print(done.stderr, end="", file=sys.stderr)
        sys.exit(done.returncode)
