"""Measures `solver board` through a real browser.

python -m benchmarks.board latency    from a key press to the new position's figures on screen
python -m benchmarks.board speed      the engine under the page, against the command line
python -m benchmarks.board memory     the server's and the page's memory over half an hour
"""

from __future__ import annotations

import json
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

import click
from playwright.sync_api import Browser

from solver import Position
from tests.web.driving import TANKS, Board, launch

SOLVER = [sys.executable, "-m", "solver"]
_TURNS = {"catchup": 20, "complexity": 14}

# Gives the time from the next key press until a frame has been drawn with other figures.
_TIMER = """() => { window.elapsed = new Promise((resolve) => {
  const shown = () => document.querySelector("[data-position]")?.dataset.position;
  const before = shown();
  addEventListener("keydown", ({ timeStamp }) => {
    const observer = new MutationObserver(() => {
      if (!shown() || shown() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
    observer.observe(document.body, { subtree: true, attributes: true });
  }, { once: true, capture: true });
}) }"""

# Keeps the last analysis that the page was sent.
_LISTENER = """() => {
  const parse = JSON.parse;
  JSON.parse = (text) => { const value = parse(text); window.last = value; return value; };
}"""


@contextmanager
def _board(browser: Browser, *flags: str) -> Iterator[tuple[Board, int]]:
    """A page of a new server, and that server's process id."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*SOLVER, "board", "--no-browser", "--studies", f"{folder}/studies", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().decode().strip()
                board = Board(browser, url, reduced_motion="no-preference")
                yield board, server.pid
                assert not board.faults, board.faults
                board.context.close()
            finally:
                server.send_signal(signal.SIGINT)


def _random_moves(game: str, random: Random) -> str:
    """Those of a game that is still open."""
    position = Position("start", game)
    while len(position.history) < _TURNS[game]:
        after = position.after({s: position.random_move(s, random) for s in position.movers})
        position = after if after.movers else position
    return " ".join(position.history)


threads_option = click.option("--threads", default="1", show_default=True)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@threads_option
def latency(threads: str) -> None:
    """Steps through three random games of each kind, with the engine at work throughout."""
    random = Random(1)
    with launch() as browser:
        for game, turns in _TURNS.items():
            times = []
            with _board(browser, "--game", game, "--threads", threads) as (board, _):
                for _ in range(3):
                    board.paste(_random_moves(game, random)).keys("Home")
                    board.is_at(0)
                    for _ in range(turns):
                        board("[data-position]").wait_for()
                        board.page.wait_for_timeout(400)
                        board.page.evaluate(_TIMER)
                        board.keys("ArrowRight")
                        times.append(board.page.evaluate("elapsed"))
            median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"{game}: {len(times)} moves, median {median:.0f} ms, "
                f"95th percentile {high:.0f} ms, longest {max(times):.0f} ms"
            )


@main.command()
@threads_option
@click.option("--rounds", default=3, show_default=True)
def speed(threads: str, rounds: int) -> None:
    """The same search by each in turn. The board scores every move of Complexity."""
    cases = (
        ("e5 c4,g4 d6,f3", "auto:time=6", ("5",)),
        (TANKS, "auto:time=6", ("all", "5")),
    )
    with launch() as browser:
        for position, engine, tops in cases:
            flags = (position, "--engine", engine, "--threads", threads)
            runs: dict[str, list[dict[str, float]]] = {}
            for _ in range(rounds):
                for top in tops:
                    command = [*SOLVER, "analyze", "position", *flags, "--format", "json"]
                    found = json.loads(subprocess.check_output([*command, "--top", top]))
                    runs.setdefault(f"--top {top}", []).append(found)
                with _board(browser, *flags) as (board, _):
                    board.page.evaluate(_LISTENER)
                    board.page.wait_for_function("() => window.last", polling=200)
                    while "done" not in board(".work").inner_text():
                        time.sleep(1)
                    runs.setdefault("board", []).append(board.page.evaluate("last"))
            for name, found in runs.items():
                rates = sorted(round(each["nodes"] / each["seconds"]) for each in found)
                print(f"{position}, {name}: {rates} nodes a second", flush=True)


def _use(board: Board, game: str, random: Random, reviews: bool) -> None:
    """Opens a game, analyses some turns, makes and deletes a variation, and plays the engine."""
    board.paste(_random_moves(game, random))
    board.press("Start engine")
    for _ in range(5):
        board.keys("ArrowLeft")
        board.page.wait_for_timeout(250)
    board("[data-position]").wait_for()
    board.keys("Space")
    board.page.wait_for_timeout(250)
    board.keys("Delete Home e")
    if reviews:
        board.press("Review")
        board("[aria-label=Search]").select_option("0.03")
        board.press(re.compile(r"Review \d+ turns"))
        board(".summary").wait_for(timeout=300_000)
    board.press("Play")
    board("[aria-label='Your side']").select_option("black")
    board.press("Start the game")
    board.shows(".panel", re.compile("Your move|Now yours"))
    board.press("Analyse")


@main.command()
@click.option("--minutes", default=30, show_default=True)
def memory(minutes: int) -> None:
    """One page, never reloaded. Each minute it uses both games, and each fifth reviews them."""
    random = Random(1)
    with launch() as browser, _board(browser, "--threads", "1") as (board, pid):
        devtools = board.context.new_cdp_session(board.page)
        board.press("Pause engine")
        print("minute  server MiB  its peak  threads  files  page heap MiB  DOM nodes  listeners")
        started = time.monotonic()
        for minute in range(minutes + 1):
            time.sleep(max(started + 60 * minute - time.monotonic(), 0))
            for game in reversed(_TURNS):
                _use(board, game, random, reviews=minute % 5 == 0)
            time.sleep(1)
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")["usedSize"] / 2**20
            counts = devtools.send("Memory.getDOMCounters")
            status = dict(re.findall(r"(\w+):\s+(\d+)", Path(f"/proc/{pid}/status").read_text()))
            now, peak = (int(status[name]) / 1024 for name in ("VmRSS", "VmHWM"))
            files = len(list(Path(f"/proc/{pid}/fd").iterdir()))
            print(
                f"{minute:6}  {now:10.1f}  {peak:8.1f}  {status['Threads']:>7}  "
                f"{files:5}  {heap:13.2f}  {counts['nodes']:9}  {counts['jsEventListeners']:9}",
                flush=True,
            )


if __name__ == "__main__":
    main()
