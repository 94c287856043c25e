#!/usr/bin/env python3
"""A small UGI engine for Complexity, to start your own from. It needs only Python.

solver tournament --game complexity "ugi:cmd=python3 examples/complexity_engine.py" random
"""

import random
import sys

ORDERS = [tank + direction for tank in "12" for direction in "UDLR"]


def read_lists(words: list[str]) -> dict[str, list[str]]:
    """Both players' lists after `position startpos|fen LISTS [moves ...]`."""
    texts = words[2].split("/") if words[1] == "fen" else ["-", "-"]
    white, black = ([] if text == "-" else text.split(",") for text in texts)
    joint_moves = words[words.index("moves") + 1 :] if "moves" in words else []
    for joint_move in joint_moves:
        for orders, move in zip((white, black), joint_move.split("/"), strict=True):
            order, place = move.split("@")
            orders.insert(int(place) - 1, order)
    return {"p1": white, "p2": black}


def choose(mine: list[str], theirs: list[str]) -> str:
    """Put your idea here. This inserts any order anywhere."""
    return f"{random.choice(ORDERS)}@{random.randint(1, len(mine) + 1)}"


def main() -> None:
    lists = read_lists(["position", "startpos"])
    for line in sys.stdin:
        match words := line.split():
            case ["ugi"]:
                print("id name example")
                print("option name Game type string default complexity")
                print("option name Seed type spin default 0 min 0 max 2147483647")
                print("ugiok")
            case ["setoption", "name", name, "value", value] if name.lower() == "seed":
                random.seed(int(value))
            case ["isready"]:
                print("readyok")
            case ["position", *_]:
                lists = read_lists(words)
            case ["go", "player", player, *_]:
                opponent = "p2" if player == "p1" else "p1"
                print("bestmove", choose(lists[player], lists[opponent]))
            case ["quit"]:
                return
        sys.stdout.flush()  # The runner is waiting on a pipe.


if __name__ == "__main__":
    main()
