"""Players for `python:player=`, sound and faulty."""

import ctypes
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path


def first(request):
    return request.position.legal_moves(request.side)[0]


def scoring(request):
    print("thinking")
    return first(request), 0.25


@dataclass
class Counting:
    moves: int = 0

    def __call__(self, request):
        self.moves += 1
        return first(request), self.moves / 100


def slow(request):
    """It notes its process in the file that $PLAYER_LOG names, and then uses its time."""
    with open(os.environ["PLAYER_LOG"], "a") as log:
        print(os.getpid(), file=log)
    for _ in range(20):
        time.sleep(request.seconds / 20)
    return first(request)


def held(request):
    """Its first move waits until the file that $GATE names says so."""
    if not (gate := Path(os.environ["GATE"])).exists():
        gate.write_text("held")
        while gate.read_text() != "open":
            time.sleep(0.01)
    return first(request)


def bare_except(request):
    while True:
        try:  # noqa: SIM105
            time.sleep(0.05)
        except:  # noqa: E722
            pass


def c_loop(request):
    sum(range(10**12))


def announced_c_loop(request):
    print("in C", flush=True)
    c_loop(request)


def hard_exit(request):
    os._exit(3)


def orphan(request):
    """Its child keeps the connection open."""
    if os.fork():
        os._exit(4)
    time.sleep(600)


def segfault(request):
    ctypes.string_at(0)


def interrupt(request):
    raise KeyboardInterrupt


def exits(request):
    sys.exit(3)


def centipawns(request):
    return first(request), 35


def no_number(request):
    return first(request), float("nan")


def swapped(request):
    return 0.5, first(request)


LEVEL = 3
