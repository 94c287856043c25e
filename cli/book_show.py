"""`solver book show`"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from solver.book.explorer import explorer_rows
from solver.book.played import PlayedGame, played_turns
from solver.core.engine import Analysis
from solver.core.errors import BadInput
from solver.core.game import Position
from solver.games.catchup.book import read_book, shipped_book
from solver.games.positions import read_position
from solver.games.registry import GameSpec
from solver.io.csv_tables import CsvWriter
from solver.io.terminal import signed, table

from . import options
from .games import ChosenGames
from .output import results_to

_LINE_TURNS_SHOWN = 5
_TALLY_COLUMNS = ("games", "white_wins", "draws", "black_wins", "games_score")


@click.command(cls=options.TakesPosition)
@click.argument("words", metavar="[POSITION]", nargs=-1)
@click.option("--moves", default="", help='Play these first, like "e5 c4,g4".')
@options.game_option
@click.option(
    "--book",
    "book_file",
    metavar="FILE",
    type=options.INPUT_FILE,
    help="A book from `solver book build`. Default: the one in the package.",
)
@click.option(
    "--games",
    "games_file",
    metavar="FILE",
    type=options.INPUT_FILE,
    help="Add how often each turn was played in these games, and how they ended.",
)
@click.option("--player", metavar="NAME", help="Count only the games of this player.")
@options.format_option("text", "json", "csv")
@options.output_option
def command(
    words: tuple[str, ...],
    moves: str,
    game: GameSpec,
    book_file: str | None,
    games_file: str | None,
    player: str | None,
    form: str,
    output: Path | None,
) -> None:
    """Show the book's turns in POSITION (default: the start).

    \b
    solver book show d4
    solver book show --games all-my-games.json --player Anna
    """
    if player is not None and games_file is None:
        raise BadInput("--player chooses among the games in --games; give that too")
    book = read_book(book_file) if book_file else None
    rules = game.merged(GameSpec.read(book.game.spec)) if book else game
    position = read_position(" ".join(words), rules, moves)
    if position.game.name != "catchup":
        raise BadInput(f"only Catchup has an opening book, and this is {position.game.name}")
    book = book or shipped_book(position.game)
    analysis = book.analysis(position) if book else None
    chosen = games_file and ChosenGames.from_file(games_file, GameSpec(), None, player)
    records = chosen.legal() if chosen else ()
    rows = explorer_rows(analysis, played_turns(position, map(PlayedGame.of, records)))
    with results_to(output) as stream:
        if form == "json":
            found = analysis or Analysis(position, None)
            print(json.dumps(_as_json(found, rows if chosen else None)), file=stream)
        elif form == "csv":
            writer = CsvWriter(stream)
            writer.write_header(("move", "score", "margin", "line", *_TALLY_COLUMNS))
            writer.write(row | {"line": " ".join(row["line"])} for row in rows)
        else:
            print(_as_text(position, rows, bool(analysis), bool(chosen)), file=stream)
    if chosen:
        chosen.fail_if_broken()


def _as_json(analysis: Analysis, rows: Sequence[dict[str, Any]] | None) -> dict[str, Any]:
    """The JSON of `analyze position`. With `rows`, it also counts the games of each turn."""
    whole = analysis.as_json()
    if rows is not None:
        tallies = {row["move"]: {key: row[key] for key in _TALLY_COLUMNS} for row in rows}
        whole["candidates"] = [each | tallies[each["move"]] for each in whole["candidates"]]
        whole["played"] = [{"move": move} | each for move, each in tallies.items() if each["games"]]
    return whole


def _as_text(
    position: Position, rows: Sequence[dict[str, Any]], is_in_book: bool, has_games: bool
) -> str:
    where = " ".join(position.history) if position.origin is None else str(position)
    lines = [f"{position.game.title}: {where or 'the start'}"]
    if not is_in_book:
        lines.append("This position is not in the book.")
    if has_games and not any(row["games"] for row in rows):
        lines.append("None of the games went on from it.")
    if not rows:
        return "\n".join(lines)
    (side,) = position.movers
    tally = ["Games", "Won", "Lost"] if has_games else []
    cells = [["Turn", "Chance", "Margin", *tally, "Then"]]
    for row in rows:
        figures = ["-", "-"]
        if row["score"] is not None:
            figures = [f"{side.share(row['score']):.1%}", signed(side.sign * row["margin"])]
        counts = (row[key] for key in ("games", f"{side.value}_wins", f"{side.other.value}_wins"))
        played = [f"{count:,}" for count in counts] if has_games else []
        cells.append([row["move"], *figures, *played, " ".join(row["line"][1:_LINE_TURNS_SHOWN])])
    note = f"The figures are {side.label}'s. Chances are estimates, and mirror images count as one."
    return "\n".join([*lines, "", *table(cells, "<" + ">" * (len(cells[0]) - 2) + "<"), "", note])
