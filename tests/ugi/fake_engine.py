"""A UGI engine that misbehaves on request: `fake_engine.py [BEHAVIOUR]`.

It plays Catchup at size 2, on the first empty cell, or inserts `1U@1` in Complexity.
"""

import os
import sys
import time
from pathlib import Path

CELLS = ["a1", "a2", "b1", "b2", "b3", "c1", "c2"]
behaviour = sys.argv[1] if len(sys.argv) > 1 else "good"


def say(text):
    sys.stdout.buffer.write(text if isinstance(text, bytes) else text.encode() + b"\n")
    sys.stdout.flush()


def think(move):
    if behaviour == "crash":
        print("the reactor melted", file=sys.stderr)
        sys.exit(3)
    if behaviour == "hang":
        time.sleep(600)
    if behaviour == "orphan":  # Its child keeps the pipes open.
        if os.fork():
            os._exit(4)
        time.sleep(600)
    if behaviour == "slow":
        time.sleep(0.3)
    if behaviour == "held" and not (gate := Path(os.environ["GATE"])).exists():
        gate.write_text("held")
        while gate.read_text() != "open":
            time.sleep(0.01)
    if behaviour == "working":
        for nodes in range(1, 31):
            time.sleep(0.1)
            say(f"info nodes {nodes}")
    while behaviour == "chatter":
        say(b"info string still here\n" * 1000)
    if behaviour == "flood":
        sys.stderr.buffer.write(b"\xff\xfe noise\n" * 100_000)
        say(b"\xc3\x28 not text\n" * 20_000 + b"x" * 3_000_000 + b"\n")
    say("info depth 1 score cp 400 nodes 17 pv " + move)
    say("bestmove z9" if behaviour == "illegal" else f"bestmove {move}\r")


if behaviour == "unstartable":
    sys.exit("libmagic.so is missing")
if behaviour == "hang" and not os.fork():
    time.sleep(600)
for line in sys.stdin:
    command, *words = line.split()
    if command == "ugi":
        say("id name fake\noption name HASH type spin default 1 min 1 max 99")
        say("option name threads type spin default 1 min 1 max 9")
        say("option name Play Style type string default calm\nugiok")
    elif command == "isready":
        say("readyok")
    elif command == "position":
        taken = ",".join(words[2:]).split(",")
    elif command == "go":
        think("1U@1" if "player" in words else next(cell for cell in CELLS if cell not in taken))
    elif command == "quit":
        break
