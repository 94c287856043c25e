"""A tournament's games as rows of games.csv, each checked against itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from solver.core.errors import BadInput, located
from solver.core.game import Position, Side, Winner
from solver.core.movelist import play_turn
from solver.games.registry import read_game
from solver.io.csv_tables import read_csv
from solver.records.games_csv import (
    CAUSES,
    REQUIRED,
    START_COLUMN,
    Reason,
    move_list,
    read_choice,
    read_number,
    read_whole,
)
from solver.records.record import Node, Record

COLUMNS = (
    *("game_id", "game", "white", "black", "winner", "reason", "turns", "moves", "seed"),
    *("white_seconds", "black_seconds", "pair_id", "opening_turns", "white_score"),
    *("move_scores", "move_nodes", "move_seconds"),
)

game_of_spec = lru_cache(maxsize=256)(read_game)


class GameRow(NamedTuple):
    game_id: int
    game: str
    """The game's spec."""
    white: str
    black: str
    winner: Winner
    reason: Reason
    moves: str
    """The whole move list. Each `move_` field has its shape."""
    seed: int | None
    white_seconds: float | None
    black_seconds: float | None
    pair_id: int
    opening_turns: int
    move_scores: str
    move_nodes: str
    move_seconds: str
    start_position: str = ""
    """Where `moves` begin. Empty for the game's start."""

    @property
    def turns(self) -> int:
        return self.moves.count(" ") + 1 if self.moves else 0

    @property
    def fingerprint(self) -> int:
        """Within one process, it is equal for two rows if the same players made the same moves."""
        return hash((self.white, self.black, self.start_position, self.moves))

    def player(self, side: Side) -> str:
        return self.white if side is Side.WHITE else self.black

    def as_row(self, columns: Iterable[str] = COLUMNS) -> dict[str, object]:
        row = {column: getattr(self, column, None) for column in columns}
        winner = self.winner
        return row | {
            "winner": winner.value,
            "reason": self.reason.value,
            "white_score": winner.score,
        }

    def start(self) -> Position:
        game = game_of_spec(self.game)
        with located(f"game {self.game_id}"):
            return game.read_position(self.start_position) if self.start_position else game.start()

    def positions(self) -> list[Position]:
        """The start, and the position after each turn. Bad input if a move is illegal."""
        positions = [self.start()]
        with located(f"game {self.game_id}"):
            for turn in self.moves.split():
                positions.append(play_turn(positions[-1], turn))
        return positions

    def record(self) -> Record:
        """The game as a record. Bad input if a move is illegal."""
        positions = self.positions()
        return Record(
            Node.leading_to(positions[-1], positions[0]),
            {side: self.player(side) for side in Side},
            self.winner,
            CAUSES.get(self.reason),
            opening_turns=self.opening_turns,
        )


def read_games(
    lines: Iterable[str], on_torn: Callable[[int], object] = lambda line: None
) -> Iterator[GameRow]:
    """Each game of a games.csv once, in order. `on_torn` gets a last line that was cut short."""
    seen: dict[int, int] = {}
    torn = None
    for number, row in read_csv(lines, REQUIRED):
        if torn is not None:
            raise BadInput(f"line {torn} is cut short; delete it, and a resumed run replays it")
        if _is_torn(row):
            torn = number
            continue
        try:
            record = _read_row({column: cell or "" for column, cell in row.items()})
        except BadInput as error:
            raise BadInput(f"line {number}: {error}") from None
        content = hash((record.fingerprint, record.winner))
        if record.game_id not in seen:
            seen[record.game_id] = content
            yield record
        elif seen[record.game_id] != content:
            raise BadInput(f"line {number}: another game already has the id {record.game_id}")
    if torn is not None:
        on_torn(torn)


def _is_torn(row: Mapping[str, str | None]) -> bool:
    """Whether the row stops early. A spreadsheet pads such a row with empty cells."""
    if row.get(START_COLUMN, "") is None:
        return True
    if "move_seconds" not in row:
        return any(row[column] is None for column in REQUIRED)
    seconds, moves = row["move_seconds"], row["moves"] or ""
    if seconds is None or not (row["reason"] and (moves or row.get("turns", "0") == "0")):
        return not seconds
    return _count_entries(seconds) < _count_entries(moves)


def _count_entries(text: str) -> int:
    return len(text.replace("/", " ").split())


def _read_row(row: Mapping[str, str]) -> GameRow:
    game_id = read_whole(row, "game_id")
    if not game_id:
        raise BadInput("game_id must be a whole number from 1")
    for column in ("game", "white", "black"):
        if not row[column]:
            raise BadInput(f"{column} is empty")
    record = GameRow(
        game_id,
        game_of_spec(row["game"]).spec,
        row["white"],
        row["black"],
        read_choice(Winner, "winner", row["winner"]),
        read_choice(Reason, "reason", row["reason"]),
        move_list(row),
        read_whole(row, "seed"),
        read_number(row, "white_seconds"),
        read_number(row, "black_seconds"),
        read_whole(row, "pair_id") or (game_id + 1) // 2,
        read_whole(row, "opening_turns") or 0,
        row.get("move_scores", ""),
        row.get("move_nodes", ""),
        row.get("move_seconds", ""),
        row.get(START_COLUMN, ""),
    )
    if read_whole(row, "turns") not in (None, record.turns):
        raise BadInput(f"turns is {row['turns']}, but moves holds {record.turns}")
    if read_number(row, "white_score") not in (None, record.winner.score):
        raise BadInput(f"white_score is {row['white_score']}, but winner is {row['winner']}")
    return record
