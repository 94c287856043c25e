"""Records a release for these tests: `python tests/compatibility/record.py FOLDER`.

Run it with the Python of that release, installed with its extras. The tests then hold every later
version to what FOLDER says, so its files are never edited.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import surface

import solver.openspiel

TOURNAMENTS = {
    "catchup": "mcts greedy random --game catchup:size=3 --games 4 --nodes 20",
    "complexity": "greedy random --game complexity:turns=12 --games 6 --nodes 20 --sprt 0,10",
}
TRAINING = "--game catchup:size=3 --games 20 --nodes 10 --gate-games 4 --rounds 1 --generations 1"


def record(folder):
    repeatable = ("--seed", 1, "--jobs", 1, "--out")
    tournaments = {game: folder / f"tournament-{game}" for game in TOURNAMENTS}
    for game, arguments in TOURNAMENTS.items():
        surface.output("tournament", *arguments.split(), *repeatable, tournaments[game])
    surface.output("train", *TRAINING.split(), *repeatable, folder / "training")
    (folder / "exports").mkdir()
    for stored in folder.glob("tournament-*"):
        for table in surface.TABLES:
            export = folder / "exports" / f"{stored.name}-{table}.csv"
            surface.output("export", stored, "--table", table, "-o", export)
        surface.output("export", stored, "-o", folder / "exports" / f"{stored.name}.pgn")
    fields, columns = surface.results(tournaments)
    seen = {
        "commands": surface.commands(),
        "options": surface.options(),
        "ugi_options": surface.ugi_options(),
        "json_fields": fields,
        "csv_columns": columns,
        "bench_fields": list(json.loads(surface.output("bench", "--format", "json"))),
        "solver": surface.public_names(),
        "solver.openspiel": surface.public_names(solver.openspiel),
    }
    (folder / "surface.json").write_text(json.dumps(seen, indent=1) + "\n")


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    os.chdir(tempfile.gettempdir())  # A tournament stores its working directory.
    record(target)
