"""`solver puzzles`"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import click

from solver.analysis.running import seed_or_drawn
from solver.core.errors import BadInput, Failure, quoted
from solver.core.kinds import SEED
from solver.core.options import Integer
from solver.games.catchup.rules import Catchup, CatchupPosition
from solver.games.registry import GAMES, GameSpec
from solver.io.csv_tables import CsvWriter
from solver.io.terminal import counted
from solver.play.puzzles import (
    EMPTIES_IN_NEW_GAMES,
    EMPTIES_IN_RECORDS,
    MAX_EMPTIES,
    Puzzle,
    PuzzleFinder,
    missed_first,
)
from solver.records.pgn import write_pgn
from solver.records.record import Node, Record
from solver.records.selection import Selection, side_of

from . import options
from .games import ChosenGames
from .output import results_to, wants_colour, warn

_COLUMNS = ("game", "position", "solutions", "level", "played")
_FEWEST_EMPTIES = 5


def _read_empties(text: str) -> range:
    parts = text.replace("–", "-").split("-")
    if len(parts) > 2 or not all(part.strip() for part in parts):
        raise BadInput(f"{quoted(text)} is not a number or a range like 8-12")
    low, high = Integer(0, MAX_EMPTIES).read(parts[0]), Integer(0, MAX_EMPTIES).read(parts[-1])
    if high < max(low, _FEWEST_EMPTIES):
        raise BadInput(f"{quoted(text)} must rise, and reach {_FEWEST_EMPTIES} or more")
    return range(low, high + 1)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=options.INPUT_FILE)
@click.option(
    "--count", type=options.Read("n", Integer(1, 10**6).read), default=10, help="Default: 10."
)
@click.option(
    "--empties",
    type=options.Read("a-b", _read_empties),
    help=f"Empty cells, up to {MAX_EMPTIES}. Default: 7-15, or 5-20 in a file.",
)
@click.option("--player", metavar="NAME", help="Only this player's turns.")
@options.game_option
@click.option("--seed", type=options.Read("n", SEED.read), help="Gives the same puzzles again.")
@options.format_option("text", "json", "csv", "pgn")
@options.output_option
def command(
    files: tuple[str, ...],
    count: int,
    empties: range | None,
    player: str | None,
    game: GameSpec,
    seed: int | None,
    form: str,
    output: Path | None,
) -> None:
    """Find Catchup puzzles in the games of each FILE or, without any, in games between levels.

    A puzzle has one to three winning turns, all proven, and its natural turn loses. Those that a
    player got wrong come first.

    \b
    solver puzzles --count 3
    solver puzzles all-my-games.json --player Anna -o puzzles.pgn
    """
    if player is not None and not files:
        raise BadInput("--player needs a file of games")
    empties = empties or (EMPTIES_IN_RECORDS if files else EMPTIES_IN_NEW_GAMES)
    sources = [ChosenGames.from_file(file, game, Selection(), player) for file in files]
    if files:
        records = [record for games in sources for record in games.records()]
        found = missed_first(_in_records(records, empties, player))
    else:
        found = PuzzleFinder(game.create()).in_new_games(empties, seed_or_drawn(seed))
    with results_to(output) as stream:
        written = _write_puzzles(islice(found, count), stream, form)
    for games in sources:
        games.fail_if_broken()
    if written < count and not files:
        start = game.create().start()
        assert isinstance(start, CatchupPosition)
        wider = _wider_search(empties, range(start.empty.bit_count() + 1))
        raise Failure(f"found only {counted(written, 'puzzle')}{wider or '; try a larger board'}")
    if not written:
        positions = (at for record in records for at in record.positions if at.movers)
        counts = (at.empty.bit_count() for at in positions if isinstance(at, CatchupPosition))
        whose = "" if player is None else " in that player's turns"
        warn(f"these games hold no puzzle{whose}{_wider_search(empties, counts)}")


def _wider_search(empties: range, counts: Iterable[int]) -> str:
    """Advice to widen `empties`, if that would reach more of these counts of empty cells."""
    if all(count in empties for count in counts if _FEWEST_EMPTIES <= count <= MAX_EMPTIES):
        return ""
    return f"; --empties {_FEWEST_EMPTIES}-{MAX_EMPTIES} searches more positions"


def _in_records(records: Sequence[Record], empties: range, player: str | None) -> Iterator[Puzzle]:
    """Yields the puzzles in the games of Catchup, with `player` only in that player's turns."""
    own = [record for record in records if isinstance(record.positions[0].game, Catchup)]
    if not own:
        raise BadInput("puzzles are for catchup, and these games are of another kind")
    finder = cache(PuzzleFinder)
    for record in own:
        side = side_of(record.players, player)
        yield from finder(record.positions[0].game).in_record(record, empties, side)


def _write_puzzles(puzzles: Iterator[Puzzle], stream: TextIO, form: str) -> int:
    """Writes the puzzles and returns their number. Text shows each at once, and the solutions
    last: in a terminal, only when the reader asks for them."""
    listed = []
    for number, puzzle in enumerate(puzzles, start=1):
        listed.append(puzzle)
        if form == "text":
            print(
                *_as_text(number, puzzle, wants_colour(stream)), sep="\n", file=stream, flush=True
            )
        elif form == "pgn":
            stream.write(write_pgn(_as_record(number, puzzle)))
    if form == "json":
        print(json.dumps(list(map(_as_json, listed))), file=stream)
    elif form == "csv":
        rows = CsvWriter(stream)
        rows.write_header(_COLUMNS)
        rows.write(_as_json(each) | {"solutions": " ".join(each.solutions)} for each in listed)
    elif form == "text" and listed:
        if stream.isatty() and sys.stdin and sys.stdin.isatty():
            print("Press Enter to see the solutions.", end="", file=stream, flush=True)
            sys.stdin.readline()
        print("Solutions", file=stream)
        for number, puzzle in enumerate(listed, start=1):
            print(f"{number:>3}. {' or '.join(puzzle.solutions)}", file=stream)
    return len(listed)


def _as_json(puzzle: Puzzle) -> dict[str, Any]:
    position = puzzle.position
    values = position.game.spec, str(position), list(puzzle.solutions), puzzle.level, puzzle.played
    return dict(zip(_COLUMNS, values, strict=True))


def _prompt(puzzle: Puzzle) -> str:
    (side,), game = puzzle.position.movers, puzzle.position.game
    stones = counted(puzzle.position.layout.stones, "stone")
    task = f"{side.label} places up to {stones} and wins. Level {puzzle.level}. {game.title}."
    is_missed = puzzle.played not in (None, *puzzle.solutions)
    return f"{task} In the game, {puzzle.played} lost." if is_missed else task


def _as_text(number: int, puzzle: Puzzle, colour: bool) -> list[str]:
    board = GAMES[puzzle.position.game.name].renderer.position_text(puzzle.position, colour)
    return [f"Puzzle {number}. {_prompt(puzzle)}", "", *board, f"Position: {puzzle.position}", ""]


def _as_record(number: int, puzzle: Puzzle) -> Record:
    """The puzzle as a game: its first solution is the main line, and the others are variations."""
    start = puzzle.position
    children = tuple(Node(start.play(move), move) for move in puzzle.solutions)
    root = Node(start, children=children, comment=_prompt(puzzle))
    return Record(root, headers={"Event": f"Puzzle {number}", "PuzzleLevel": str(puzzle.level)})
