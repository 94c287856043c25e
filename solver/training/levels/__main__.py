"""Fits one part of a game's `levels.json`.

    python -m solver.training.levels chances|skill|ladder GAME FOLDER [SHARE]

The games are kept in FOLDER. After a change to an engine or a model, start with an empty one.
"""

from __future__ import annotations

import re
from argparse import ArgumentParser
from pathlib import Path

from msgspec import json, structs

from solver.games.level_data import level_data, path_of
from solver.games.registry import GAMES

from .chances import fit_chances
from .ladder import fit_ladder
from .skill import fit_skill

_PARTS = {
    "chances": ("chances", fit_chances),
    "skill": ("skill", fit_skill),
    "ladder": ("rungs", fit_ladder),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=_PARTS)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "share", nargs="?", type=float, default=1, help="of the usual number of games"
    )
    args = parser.parse_args()
    field, fit = _PARTS[args.part]
    fitted = {field: fit(args.folder, args.game, args.share)}
    level_data.cache_clear()  # Another part may have been fitted meanwhile.
    text = json.format(json.encode(structs.replace(level_data(args.game), **fitted))).decode()
    on_one_line = re.sub(r"\[\s+([^][]*?)\s+\]", lambda row: f"[{' '.join(row[1].split())}]", text)
    path_of(args.game).write_text(on_one_line + "\n")


if __name__ == "__main__":
    main()
