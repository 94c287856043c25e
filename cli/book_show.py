"""`solver book show`"""

from __future__ import annotations

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from solver.book.explorer import PLAYER_COLUMNS, explorer_rows
from solver.book.played import PlayedGame
from solver.core.engine import Analysis
from solver.core.errors import BadInput, located
from solver.core.game import Position, Side
from solver.games.catchup.book import Book
from solver.games.catchup.book_file import read_book, shipped_book
from solver.games.catchup.rules import Catchup
from solver.games.positions import read_position
from solver.games.registry import GameSpec
from solver.io.csv_tables import CsvWriter
from solver.io.terminal import signed, table
from solver.records.record import Record, shown_name
from solver.records.selection import Selection, player_named

from . import options
from .games import ChosenGames, choice_options, file_option, games_in_file, turn_option
from .output import results_to

_LINE_TURNS_SHOWN = 4
_TALLY_COLUMNS = ("games", "white_wins", "draws", "black_wins", "games_score")
_LISTS = ("same_as", "played_as")


@click.command(cls=options.TakesPosition)
@click.argument("words", metavar="[POSITION]", nargs=-1)
@click.option("--moves", default="", help='Play these first, like "e5 c4,g4".')
@file_option("A game record, or a position (- for stdin).")
@turn_option
@choice_options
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
@options.format_option("text", "json", "csv")
@options.output_option
def command(
    words: tuple[str, ...],
    moves: str,
    file: str | None,
    turn: int | None,
    select: Selection | None,
    player: str | None,
    only_list: bool,
    game: GameSpec,
    book_file: str | None,
    games_file: str | None,
    form: str,
    output: Path | None,
) -> None:
    """Show the book's turns in POSITION (default: the start).

    With --games, --player chooses among those games, and the results are that player's.

    \b
    solver book show d4
    solver book show --file game.json --turn 3
    solver book show --games all-my-games.json --player Anna
    """
    if player is not None and games_file is None and file is None:
        raise BadInput("--player chooses among the games in --games or --file; give one of them")
    book = read_book(book_file) if book_file else None
    with located(f"book {book_file}"):
        rules = game.merged(GameSpec.read(book.game.spec)) if book else game
    source = games_in_file(
        words, file, turn, select, None if games_file else player, only_list, rules
    )
    if source and only_list:
        with results_to(output) as stream:
            source.write_list(stream, form)
        return
    in_file = source and source.only_position(turn, moves)
    position = in_file or read_position(" ".join(words), rules, moves)
    if position.game.name != "catchup":
        raise BadInput(f"only Catchup has an opening book, and this is {position.game.name}")
    book = book or shipped_book(position.game)
    analysis = book.analysis(position) if book else None
    chosen, games, name = None, [], None
    if games_file:
        chosen = ChosenGames.from_file(games_file, GameSpec(), None, player)
        games = list(map(PlayedGame.of, chosen.legal()))
        if player is not None:
            name = player_named(player, (n for g in chosen.games for n in g.players.values()))
    rows = explorer_rows(position, analysis, games, name)
    with results_to(output) as stream:
        if form == "json":
            found = analysis or Analysis(position, None)
            print(json.dumps(_as_json(found, rows if chosen else None)), file=stream)
        elif form == "csv":
            writer = CsvWriter(stream)
            own = () if name is None else PLAYER_COLUMNS
            writer.write_header(("move", "score", "margin", "line", *_TALLY_COLUMNS, *_LISTS, *own))
            writer.write(r | {key: " ".join(r[key]) for key in ("line", *_LISTS)} for r in rows)
        else:
            lines = [f"{position.game.title}: {' '.join(_words(position)) or 'the start'}"]
            if not analysis:
                lines += _outside_the_book(position, book, book_file)
            if chosen and not any(row["games"] for row in rows):
                lines.append("None of the games went on from it.")
            if rows:
                lines += ["", *_table_with_notes(position.movers[0], rows, name)]
            print(*lines, sep="\n", file=stream)
    if chosen:
        chosen.fail_if_broken()


def _as_json(analysis: Analysis, rows: Sequence[dict[str, Any]] | None) -> dict[str, Any]:
    """The JSON of `analyze position`. With `rows`, it also counts the games of each turn."""
    whole = analysis.as_json()
    if rows is not None:
        keys = (*_TALLY_COLUMNS, "played_as", *PLAYER_COLUMNS)
        tallies = {row["move"]: {key: row[key] for key in keys if key in row} for row in rows}
        whole["candidates"] = [each | tallies[each["move"]] for each in whole["candidates"]]
        whole["played"] = [{"move": move} | each for move, each in tallies.items() if each["games"]]
    return whole


def _words(position: Position) -> list[str]:
    """The arguments that name the position on a command line."""
    return [*filter(None, [position.origin]), *position.history]


def _outside_the_book(position: Position, book: Book | None, book_file: str | None) -> list[str]:
    """Says where the line left the book, and which commands can help."""
    rules = [] if position.game == Catchup() else ["--game", position.game.spec]
    lines = ["This position is not in the book." if book else "These rules have no book."]
    inside = [at for at in Record.leading_to(position).positions if book and book.analysis(at)]
    if inside:
        turns = len(inside[-1].history)
        lines[0] += f" The line left it after turn {turns + 1}, {position.history[turns]}."
        back = [*_words(inside[-1]), *(["--book", book_file] if book_file else [])]
        lines.append(f"See the book's turns before that: {_command('book show', back)}")
    if position.movers:
        search = _command("analyze position", _words(position) + rules)
        lines.append(f"Search this position: {search}")
    return lines


def _command(name: str, arguments: Sequence[str]) -> str:
    return shlex.join(["solver", *name.split(), *arguments])


def _table_with_notes(side: Side, rows: Sequence[dict[str, Any]], player: str | None) -> list[str]:
    has_games = any(row["games"] for row in rows)
    name = shown_name(player) if has_games and player is not None else None
    cells = [_cells(side, row, has_games, name) for row in rows]
    columns = [column for column in cells[0] if any(each[column] for each in cells)]
    body = [[each[column] for column in columns] for each in cells]
    lines = table([[title for title, _ in columns], *body], "".join(way for _, way in columns))
    mover = side.label
    notes = [f"{mover} is to move. Mirror images count as one turn."]
    if any(row["score"] is not None for row in rows):
        notes.append(f"Chances and margins are {mover}'s with best play, and are estimates.")
    if name:
        notes.append(f"As {mover}, {name} chose the turn. As {side.other.label}, the opponent did.")
    return [*lines, "", *notes]


def _cells(
    side: Side, row: dict[str, Any], has_games: bool, name: str | None
) -> dict[tuple[str, str], str]:
    """A row's texts, by their column's title and alignment."""
    is_rated = row["score"] is not None
    cells = {
        ("Turn", "<"): row["move"],
        ("Chance", ">"): f"{side.share(row['score']):.1%}" if is_rated else "",
        ("Margin", ">"): signed(side.sign * row["margin"]) if is_rated else "",
    }
    if name:
        for own in (side, side.other):
            games, won, lost = (row[f"as_{own.value}_{key}"] for key in ("games", "won", "lost"))
            results = {"won": won, "lost": lost, "undecided": games - won - lost}
            texts = (f"{result} {count:,}" for result, count in results.items() if count)
            cells[f"{name} as {own.label}", "<"] = ", ".join(texts)
    else:
        titles = {"games": "Games", "white_wins": "White won", "black_wins": "Black won"}
        for key, title in titles.items():
            cells[title, ">"] = f"{row[key]:,}" if row["games"] else ""
    cells["Then", "<"] = " ".join(row["line"][1:_LINE_TURNS_SHOWN])
    if not has_games:
        cells["Mirror images", "<"] = " ".join(row["same_as"])
    else:
        is_mirrored = row["played_as"] != (row["move"],)
        cells["Played as", "<"] = " ".join(row["played_as"]) if is_mirrored else ""
    return cells
