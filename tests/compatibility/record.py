"""Records a release for these tests: `python tests/compatibility/record.py FOLDER DOCS`.

Run it with the Python of that release, installed with its extras, and with its docs/.
The tests then hold every later version to what FOLDER says, so its files are never edited.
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
TRAINING = "--game catchup:size=3 --games 20 --nodes 10 --gate-games 4 --generations 1"
TRAINING += " --rounds 1 --phases 1"
COMPLEXITY_TRAINING = "--game complexity:turns=8 --games 4 --nodes 20 --generations 1"
VARIANTS = "complexity:turns=10 catchup:size=2 --games 4 --nodes 20 --skip openings"


def record(folder, manual):
    repeatable = ("--seed", 1, "--jobs", 1, "--out")
    tournaments = {game: folder / f"tournament-{game}" for game in TOURNAMENTS}
    for game, arguments in TOURNAMENTS.items():
        surface.output("tournament", *arguments.split(), *repeatable, tournaments[game])
    surface.output("train", *TRAINING.split(), *repeatable, folder / "training")
    surface.output("train", *COMPLEXITY_TRAINING.split(), *repeatable, folder / "training-value")
    surface.output("analyze", "variant", *VARIANTS.split(), *repeatable, folder / "variant")
    (folder / "exports").mkdir()
    report = ("analyze", "variant", "--resume", folder / "variant")
    surface.output(*report, "-o", folder / "exports" / "variant.json")
    for stored in folder.glob("tournament-*"):
        for table in surface.TABLES:
            export = folder / "exports" / f"{stored.name}-{table}.csv"
            surface.output("export", stored, "--table", table, "-o", export)
        surface.output("export", stored, "-o", folder / "exports" / f"{stored.name}.pgn")
    fields, columns = surface.results(tournaments, folder / "variant")
    seen = {
        "commands": surface.commands(),
        "options": surface.options(),
        "ugi_options": surface.ugi_options(),
        "json_fields": fields,
        "csv_columns": columns,
        "bench_fields": list(json.loads(surface.output("bench", "--format", "json"))),
        "solver": surface.documented(surface.public_names(), manual),
        "solver.openspiel": surface.documented(surface.public_names(solver.openspiel), manual),
    }
    (folder / "surface.json").write_text(json.dumps(seen, indent=1) + "\n")


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    pages = "".join(page.read_text("utf-8") for page in Path(sys.argv[2]).glob("*.md"))
    os.chdir(tempfile.gettempdir())  # A tournament stores its working directory.
    record(target, pages)
