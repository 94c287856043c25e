"""The games of a file, as the commands that read one let a user choose them."""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TextIO, TypeVar

import click

from solver.core.errors import BadInput, located
from solver.core.game import Position, Side
from solver.core.movelist import play_moves
from solver.core.options import Integer
from solver.games.registry import GameSpec
from solver.io.csv_tables import CsvWriter
from solver.io.terminal import printable, table
from solver.records.listing import listing
from solver.records.parsed import ParsedGame
from solver.records.pgn import write_pgn
from solver.records.reading import Expected, GameFile, count_games, read_file, read_games
from solver.records.record import Record, shown_name
from solver.records.selection import Selection, played_by

from .options import INPUT_FILE, Read
from .output import warn, with_flags

F = TypeVar("F", bound=Callable[..., Any])

MAX_WITHOUT_ASKING = 5
_MAX_GAMES_LISTED = 200
_MAX_REPEATS = 10
_LIST_HELP = "Only list the file's games. Where PGN is a format, that writes them whole."

turn_option = click.option(
    "--turn",
    type=Read("n", Integer(1, 10**6).read),
    help="In a game record, go to where this turn was played. Default: its end.",
)


def choice_options(command: F) -> F:
    """Adds `--select`, `--player` and `--list`, the last passed as `only_list`."""
    for option in (
        click.option("--list", "only_list", is_flag=True, help=_LIST_HELP),
        click.option("--player", metavar="NAME", help="Only the games of this player."),
        click.option(
            "--select",
            type=Read("n|a-b|last|all", Selection.read),
            help="Which games of the file, by their numbers in --list.",
        ),
    ):
        command = option(command)
    return command


def file_option(help: str) -> Callable[[F], F]:
    return click.option("--file", metavar="FILE", type=INPUT_FILE, help=help)


def games_in_file(
    words: Sequence[str],
    file: str | None,
    turn: int | None,
    select: Selection | None,
    player: str | None,
    only_list: bool,
    game: GameSpec,
    expected: Expected = "positions",
) -> ChosenGames | None:
    """The games of `--file`, or None if the position is typed. Refuses a mix of the two ways."""
    wants_record = bool(turn or select or player is not None or only_list)
    if file is None:
        if wants_record:
            given = {"--turn": turn, "--select": select, "--list": only_list, "--player": True}
            raise BadInput(f"{next(filter(given.get, given))} needs a game record in --file")
        return None
    if words:
        raise BadInput("give a position or --file, not both")
    return ChosenGames.from_file(file, game, select, player, "games" if wants_record else expected)


@dataclass
class ChosenGames:
    place: str
    """What to call the input in a message."""
    given: GameSpec
    games: Sequence[ParsedGame]
    is_one_of_many: bool
    is_selected: bool
    is_position_list: bool = False
    broken: int = 0
    _warned: Counter[str] = field(default_factory=Counter)

    @staticmethod
    def from_file(
        name: str,
        given: GameSpec,
        select: Selection | None,
        player: str | None,
        expected: Expected = "games",
    ) -> ChosenGames:
        """The chosen games of a file, or of stdin for `-`."""
        with located(name):
            return ChosenGames._of(read_file(name, given, expected), name, given, select, player)

    @staticmethod
    def read(
        text: str, place: str, given: GameSpec, select: Selection | None, player: str | None
    ) -> ChosenGames:
        """The chosen games of a text that was given in a flag."""
        with located(place):
            return ChosenGames._of(read_games(text, given), place, given, select, player)

    @staticmethod
    def _of(
        file: GameFile, place: str, given: GameSpec, select: Selection | None, player: str | None
    ) -> ChosenGames:
        """The games of a parsed file that `select` and `player` choose. Prints its warnings."""
        games = file.games if player is None else played_by(file.games, player)
        games = select.of(games) if select else games
        for note in file.notes:
            warn(f"{place}: {note}")
        has_others = len(file.games) > 1
        return ChosenGames(place, given, games, has_others, bool(select), file.is_position_list)

    def write_list(self, stream: TextIO, form: str = "text") -> None:
        """Writes a row for each game or, as PGN, the games themselves."""
        if form == "pgn":
            stream.writelines(map(write_pgn, self.legal()))
            return
        rows = [listing(e, self.given, partial(self._warn, e)) for e in self.games]
        for row in rows:
            row["fault"] = row["fault"] and with_flags(row["fault"])
        if len(rows) == 1 and rows[0]["fault"] and not self.is_one_of_many:
            raise BadInput(f"{self.place}: {rows[0]['fault']}")
        if form == "json":
            print(json.dumps(rows), file=stream)
        elif form == "csv":
            CsvWriter(stream).write(
                row | {side.value: printable(row[side.value]) for side in Side} for row in rows
            )
        else:
            print(_as_table(rows), file=stream)

    def records(self) -> list[Record]:
        """The games that are legal. The others are named, and counted in `broken`."""
        if len(self.games) > MAX_WITHOUT_ASKING and not self.is_selected:
            self._demand_selection("--select N, A-B, last or all")
        return list(self.legal())

    def positions(self, moves: str) -> list[Position]:
        """Where each line of a list of positions ends, after `moves`. All must be legal."""
        positions = []
        for parsed in self.games:
            end = self._replay(parsed).positions[-1]
            with located(f"{self.place}: line {parsed.line}"):
                positions.append(play_moves(end, moves))
        return positions

    def legal(self) -> Iterator[Record]:
        """As `records`, but one at a time, and however many there are."""
        for parsed in self.games:
            try:
                yield self._replay(parsed)
            except BadInput as error:
                if len(self.games) == 1:
                    raise
                print(f"error: {printable(with_flags(str(error)))}", file=sys.stderr)
                self.broken += 1
        if self.broken == len(self.games):
            self.fail_if_broken()

    def only_record(self) -> Record:
        if len(self.games) > 1:
            self._demand_selection("--select N or last")
        return self._replay(self.games[0])

    def only_position(self, turn: int | None, moves: str) -> Position:
        """In the one chosen game, where `turn` was played or else its end, and then `moves`."""
        record = self.only_record()
        with located(self.name(record)):
            position, _ = record.at_turn(turn)
        return play_moves(position, moves)

    def fail_if_broken(self) -> None:
        if self.broken:
            raise BadInput(f"{self.place}: {count_games(self.broken)} could not be read")

    def name(self, game: ParsedGame | Record) -> str:
        """What a message calls one game: its file and, among several, its number and players."""
        if self.is_position_list or not self.is_one_of_many:
            return self.place
        white, black = (shown_name(game.players[side]) for side in Side)
        return f"{self.place}: game {game.number} ({white} against {black})"

    def _replay(self, parsed: ParsedGame) -> Record:
        with located(self.name(parsed)):
            record = parsed.replay(self.given)
        for note in record.notes:
            self._warn(parsed, note)
        return record

    def _warn(self, parsed: ParsedGame, note: str) -> None:
        """Prints a warning about a game, unless many like it have been printed already."""
        kind = re.sub(r"[0-9]+", "", note)
        self._warned[kind] += 1
        if self._warned[kind] <= _MAX_REPEATS:
            more = "; more like this are not shown" if self._warned[kind] == _MAX_REPEATS else ""
            warn(f"{self.name(parsed)}: {note}{more}")

    def _demand_selection(self, flags: str) -> None:
        replace(self, games=self.games[-_MAX_GAMES_LISTED:]).write_list(sys.stdout)
        sys.stdout.flush()
        games = count_games(len(self.games))
        if len(self.games) > _MAX_GAMES_LISTED:
            games += f" (these are the last {_MAX_GAMES_LISTED}; --list shows all)"
        raise BadInput(f"{self.place}: there are {games}; choose with {flags}")


def _as_table(games: Sequence[dict[str, Any]]) -> str:
    """The rows of `listing` as text. Titles get a column only if a game has one."""
    rows = [["Game", "Date", "White", "Black", "Turns", "Result", "Rules", "Title"]]
    for game in games:
        names = (shown_name(game[side.value]) for side in Side)
        facts = (str(game["turns"]), game["result"], game["game"] or printable(game["fault"]))
        date, title = printable(game["date"] or "-"), shown_name(game["title"] or "")
        rows.append([str(game["number"]), date, *names, *facts, title])
    if not any(game["title"] for game in games):
        rows[0][-1] = ""
    return "\n".join(table(rows, "><<<><<<"))
