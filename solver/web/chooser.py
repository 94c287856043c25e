"""The games of a file or a paste, from which a page chooses one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from solver.core.errors import BadInput
from solver.core.game import Game, Position
from solver.core.movelist import play_moves
from solver.games.registry import GameSpec
from solver.io.terminal import counted, printable
from solver.records.listing import listing
from solver.records.parsed import Movetext, ParsedGame
from solver.records.record import Record, shown_name
from solver.records.selection import search_key
from solver.records.studies import study_of

from .library import players_title
from .views import Json

MAX_LISTED = 200
_TURNS_IN_A_TITLE = 4


@dataclass(frozen=True)
class GameChooser:
    games: Sequence[ParsedGame]
    given: GameSpec
    turn: int | None = None
    """The turn at which a game opens. By default it opens at its end."""
    moves: str = ""
    """Moves to play from that position."""
    notes: Sequence[str] = ()
    """Warnings about the whole file."""
    _rows: dict[int, Json] = field(default_factory=dict)
    """The rows made so far. Making one replays its game, which is too slow for each key press."""

    @staticmethod
    def of_position(position: Position) -> GameChooser:
        moves, rules = Movetext(list(position.history)), GameSpec.read(position.game.spec)
        return GameChooser([ParsedGame(moves=moves, origin=position.origin)], rules)

    def first_game(self) -> Game:
        """The rules of the first game that opens. If none does, the first one's fault is raised."""
        faults = []
        for parsed in self.games[:MAX_LISTED]:
            try:
                return self._replay_to_turn(parsed)[1].game
            except BadInput as error:
                faults.append(error)
        raise faults[0]

    def choose(self, number: int | None = None, search: str = "") -> Json:
        """The game with this number, or the only one. Otherwise those that `search` fits."""
        if number is None and len(self.games) > 1:
            return self._list_matching(search_key(search))
        parsed = next((each for each in self.games if number in (None, each.number)), None)
        if parsed is None:
            raise BadInput(f"there is no game {number}")
        record, position = self._replay_to_turn(parsed)
        notes = [note.replace("`", "") for note in (*self.notes, *record.notes)]
        return {"study": study_of(record), "moves": position.history, "notes": notes}

    def _replay_to_turn(self, parsed: ParsedGame) -> tuple[Record, Position]:
        record = parsed.replay(self.given)
        return record, play_moves(record.at_turn(self.turn)[0], self.moves)

    def _list_matching(self, search: str) -> Json:
        def fits(game: ParsedGame) -> bool:
            text = search_key(" ".join([*game.names.values(), *game.headers.values()]))
            return search == str(game.number) or search in text

        found = list(filter(fits, self.games))
        for parsed in found[-MAX_LISTED:]:
            if parsed.number not in self._rows:
                self._rows[parsed.number] = self._list_row(parsed)
        return {"games": [self._rows[g.number] for g in found[-MAX_LISTED:]], "found": len(found)}

    def _list_row(self, parsed: ParsedGame) -> Json:
        row = listing(parsed, self.given, lambda note: None)  # Opening the game tells its notes.
        names = players_title(list(map(shown_name, parsed.players.values())))
        moves = " ".join(filter(None, [parsed.origin, *parsed.turns[:_TURNS_IN_A_TITLE]]))
        title = names if any(parsed.names.values()) else shown_name(row["title"] or moves)
        facts = [row["fault"] or row["result"], counted(row["turns"], "turn"), row["date"]]
        return {
            "number": parsed.number,
            "title": title or "The start",
            "facts": printable(" · ".join(filter(None, facts)).replace("`", "")),
            "opens": not row["fault"],
        }
