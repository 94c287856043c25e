"""`solver export`"""

from __future__ import annotations

import io
import sys
from pathlib import Path

import click

from solver.core.errors import BadInput
from solver.core.game import Game
from solver.games.registry import read_game
from solver.io.terminal import printable
from solver.tournament import export, store

from . import options
from .output import results_to, warn


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@options.format_option("csv", "json", "pgn")
@click.option(
    "--table",
    type=click.Choice(export.TABLES, case_sensitive=False),
    default=export.TABLES[0],
    show_default=True,
)
@click.option("--game", type=options.Read("spec", read_game), help="Only this variant's games.")
@options.output_option
def command(
    folder: Path | None, form: str, table: str, game: Game | None, output: Path | None
) -> None:
    """Write a table from a tournament, finished or not.

    DIR is its folder or its games.csv. The default is the newest one in results/.
    """
    if form == "pgn" and table != "games":
        raise BadInput(f"PGN holds only games; write the {table} as csv or json")
    if folder is None:
        folder = store.newest_folder()
        print(f"Exporting {printable(str(folder))}", file=sys.stderr)
    archive = export.Archive(folder, warn, game)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # It is data, in any locale.
    with results_to(output, str(archive.path), is_export=True) as stream:
        if form == "pgn":
            if len(archive.variants) > 1:
                warn("a rating program would mix the variants in this PGN; choose one with --game")
            export.write_games(archive.games(), archive.started, stream)
        elif form == "json":
            export.write_json(archive.table(table), stream)
        else:
            export.write_csv(archive.table(table), stream)
