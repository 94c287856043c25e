"""The games of a file or a paste, from which a page chooses one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from solver.core.errors import BadInput
from solver.core.game import Game, Position
from solver.core.movelist import play_moves
from solver.games.registry import GameSpec
from solver.io.terminal import counted, printable
from solver.records.listing import listing
from solver.records.parsed import Movetext, ParsedGame
from solver.records.position_file import read_position_file
from solver.records.reading import count_games, read_games
from solver.records.record import Record, shown_name

from .study import Study
from .views import Json

MAX_LISTED = 200
_TURNS_IN_A_TITLE = 4


@dataclass(frozen=True)
class GameChooser:
    games: Sequence[ParsedGame]
    given: GameSpec
    turn: int | None = None
    """Open where this turn was played, and not at the end."""
    moves: str = ""
    """Moves to play from that position."""
    notes: Sequence[str] = ()
    """Warnings about the whole file."""

    @staticmethod
    def of_positions(positions: Sequence[Position], notes: Sequence[str] = ()) -> GameChooser:
        games = [
            ParsedGame(
                number,
                Movetext(each.history),
                game=GameSpec.read(each.game.spec),
                origin=each.origin,
            )
            for number, each in enumerate(positions, start=1)
        ]
        return GameChooser(games, GameSpec(), notes=notes)

    @staticmethod
    def of_text(text: str, given: GameSpec) -> GameChooser:
        """Records, or positions with one a line."""
        found = read_position_file(text, given) if text.strip() else None
        if found and not found.may_be_one_game:
            return GameChooser.of_positions(found.positions, found.notes)
        games = read_games(text, given)
        notes = [f"skipped {count_games(games.skipped)} of another kind"] if games.skipped else []
        return GameChooser(games.games, given, notes=notes)

    def first_game(self) -> Game:
        """The rules of the first game that opens. If none does, the first one's fault is raised."""
        faults = []
        for parsed in self.games[:MAX_LISTED]:
            try:
                return self._open(parsed)[1].game
            except BadInput as error:
                faults.append(error)
        raise faults[0]

    def choose(self, number: int | None = None, search: str = "") -> Json:
        """The game with this number, or the only one. Otherwise those that `search` fits."""
        if number is None and len(self.games) > 1:
            return self._list(search.strip().casefold())
        parsed = next((each for each in self.games if number in (None, each.number)), None)
        if parsed is None:
            raise BadInput(f"there is no game {number}")
        record, position = self._open(parsed)
        return {
            "study": Study.of(record),
            "moves": position.history,
            "notes": [*self.notes, *record.notes],
        }

    def _open(self, parsed: ParsedGame) -> tuple[Record, Position]:
        record = parsed.replay(self.given)
        return record, play_moves(record.at_turn(self.turn)[0], self.moves)

    def _list(self, search: str) -> Json:
        found = [
            parsed
            for parsed in self.games
            if search == str(parsed.number)
            or any(search in name.casefold() for name in parsed.players.values())
        ]
        rows = list(map(self._row, found[-MAX_LISTED:]))
        return {"games": rows, "found": len(found)}

    def _row(self, parsed: ParsedGame) -> Json:
        row = listing(parsed, self.given, lambda note: None)  # Opening the game tells its notes.
        names = " – ".join(f"\u2068{shown_name(name)}\u2069" for name in parsed.players.values())
        moves = " ".join(filter(None, [parsed.origin, *parsed.moves.turns[:_TURNS_IN_A_TITLE]]))
        title = names if any(parsed.names.values()) else shown_name(moves) or "The start"
        facts = [row["fault"] or row["result"], counted(row["turns"], "turn"), row["date"]]
        return {
            "number": parsed.number,
            "title": title,
            "facts": printable(" · ".join(filter(None, facts)).replace("`", "")),
            "opens": not row["fault"],
        }
