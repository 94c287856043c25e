"""Small tournaments through the command, and what they leave behind."""

import csv
import io
import shlex
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

from solver.games.registry import read_game
from solver.tournament.games_csv import read_games
from solver.tournament.jobs import GameJob
from solver.tournament.settings import Settings, TimeControl, name_entrants
from tests.commands import SOLVER, run

FAKE_ENGINE = Path(__file__).parents[1] / "ugi" / "fake_engine.py"
PLAYERS = Path(__file__).parents[1] / "players" / "players.py"
PATIENT = TimeControl(nodes=100)
TINY = ("--game", "catchup:size=2")
SMALL = ("--game", "catchup:size=3")


def fake(behaviour="good", keys="name=fake", script=FAKE_ENGINE):
    return f"ugi:{keys},cmd={shlex.join([sys.executable, '-S', str(script), behaviour])}"


def python(name, file=PLAYERS):
    return f'python:name={name or "nameless"},player="{file}:{name}"'


def played(engines, control=PATIENT, game="catchup:size=2", count=1):
    """The first games of a tournament, played in this process."""
    variant = read_game(game)
    settings = Settings(name_entrants(engines, variant), (variant,), seed=1, control=control)
    with closing(GameJob(settings, None, {})) as job:
        return [job(game_id) for game_id in range(1, count + 1)]


def play(folder, *arguments, **options):
    """With a seed, unless the arguments give another, so that every run sees the same games."""
    done = run("tournament", "--seed", 1, *arguments, "--out", folder, **options)
    assert done.returncode == 0, done.stderr
    return done


def resume(folder, *arguments, **options):
    done = run("tournament", "--resume", folder, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def parse_games(text):
    return sorted(read_games(io.StringIO(text, newline=None)), key=lambda game: game.game_id)


def games(folder):
    return sorted(rows(folder / "games.csv"), key=lambda row: int(row["game_id"]))


def timeless(folder):
    return [{k: v for k, v in row.items() if "seconds" not in k} for row in games(folder)]


@contextmanager
def running(*arguments, **options):
    """A tournament in its own process group, as a shell would start it."""
    command = [*SOLVER, "tournament", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def wait_for_text(process, path, text, count):
    def written():
        assert process.poll() is None, process.stderr.read()
        return path.exists() and path.read_bytes().count(text) >= count

    wait_until(written)


def wait_for_games(process, folder, count):
    wait_for_text(process, folder / "games.csv", b"\n", count + 1)


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def descendants(pid):
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True)
    parents = dict(map(int, line.split()) for line in listing.stdout.splitlines())
    found = [pid]
    for ancestor in found:
        found += [child for child, parent in parents.items() if parent == ancestor]
    return found[1:]
