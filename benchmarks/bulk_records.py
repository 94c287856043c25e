"""`bulk_records.py FOLDER [GAMES [FORMAT...]]` lists a large file of each format, and times it.

Each file has 20,000 whole games of Catchup by default. Linux only, for its unit of memory.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from random import Random

from solver.core.game import Winner
from solver.games.registry import read_game
from solver.records.games_csv import COLUMNS
from solver.records.pgn import write_pgn
from solver.records.record import Record


def random_record(seed: int) -> Record:
    position, random = read_game("catchup").start(), Random(seed)
    while movers := position.movers:
        position = position.after({side: position.random_move(side, random) for side in movers})
    return Record.leading_to(position)


def download(number: int, record: Record) -> str:
    """As Abstract Play writes one, with a name outside Latin-1."""
    won = record.winner is Winner.WHITE
    header = {
        "game": {"name": "Catchup", "variants": []},
        "site": {"name": "Abstract Play", "gameid": f"catchup#{number:036}"},
        "date-start": "2026-03-01T10:00:00.000Z",
        "date-end": "2026-03-04T18:30:00.000Z",
        "players": [
            {"name": f"Player {number % 500}", "userid": f"{number:036}", "result": int(won)},
            {"name": "بازیکن", "userid": f"{number:036}", "result": int(not won)},
        ],
    }
    rounds = [record.turns[start : start + 2] for start in range(0, len(record.turns), 2)]
    text = json.dumps({"header": header, "moves": rounds}, ensure_ascii=False)
    return ("," if number > 1 else "[") + text


def row(number: int, record: Record) -> str:
    assert record.winner
    figures = " ".join(["0.512"] * len(record.turns))
    cells: list[object] = [
        number,
        "catchup",
        "a",
        "b",
        record.winner.value,
        "rules",
        len(record.turns),
    ]
    cells += [f'"{" ".join(record.turns)}"', 1, 1, 1, 1, 0, record.winner.score, *[figures] * 3]
    return (",".join(COLUMNS) + "\n") * (number == 1) + ",".join(map(str, cells)) + "\n"


def typed(number: int, record: Record) -> str:
    turns = "".join(f"{index}. {turn}\n" for index, turn in enumerate(record.turns, 1))
    return f"white: Player {number % 500}\nblack: Ben\n{turns}\n"


FORMATS: dict[str, Callable[[int, Record], str]] = {
    "json": download,
    "csv": row,
    "pgn": lambda number, record: write_pgn(record),
    "typed": typed,
    "lines": lambda number, record: " ".join(record.turns) + "\n",
}


def measure(folder: str, games: str = "20000", *formats: str) -> None:
    records = list(map(random_record, range(200)))
    for name in formats or FORMATS:
        path = Path(folder, f"bulk.{name}")
        with path.open("w", encoding="utf-8") as file:
            numbered = enumerate(islice(cycle(records), int(games)), 1)
            file.writelines(FORMATS[name](number, record) for number, record in numbered)
            file.write("]" * (name == "json"))
        command = [sys.executable, "-m", "solver", "analyze", "game", str(path), "--list"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            listed = sum(" won " in line for line in process.stdout or ())
            usage = os.wait4(process.pid, 0)[2]
        print(
            f"{name}: {path.stat().st_size / 2**20:.0f} MiB, {listed:,} games listed, "
            f"{usage.ru_maxrss / 1024:.0f} MiB of memory, {usage.ru_utime + usage.ru_stime:.1f} s"
        )


if __name__ == "__main__":
    measure(*sys.argv[1:])
