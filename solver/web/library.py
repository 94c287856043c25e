"""All of a person's studies: finding, opening and exporting them."""

from __future__ import annotations

from collections.abc import Iterator
from threading import Lock

from msgspec import json

from solver.analysis.review.annotated import annotated
from solver.core.errors import BadInput
from solver.core.game import Position, Side
from solver.games.registry import read_game
from solver.io.studies_file import Study, decode_study
from solver.records.pgn import write_pgn
from solver.records.selection import search_key
from solver.records.studies import record_of

from .store import Store
from .views import Json

_MAX_UNCHANGED = 200
_TURNS_IN_A_TITLE = 4


class Library:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unchanged: dict[str, Study] = {}
        self._lock = Lock()

    def hold(self, id: str, study: Study) -> None:
        """Remembers a game that is only looked at, for a reload or Back, without storing it."""
        with self._lock:
            self._unchanged[id] = study
            if len(self._unchanged) > _MAX_UNCHANGED:
                del self._unchanged[next(iter(self._unchanged))]

    def load(self, id: str) -> Json | None:
        held = self._unchanged.get(id)
        return self._store.load(id) or ({"study": held} if held else None)

    def find(self, search: str, count: int) -> Json:
        """The newest `count` studies that hold every word of `search`, and how many there are."""
        rows = list(self._matching_rows(search))
        return {"studies": rows[:count], "found": len(rows)}

    def export(self, search: str) -> str:
        """The studies that `find` finds, as PGN with their reviews, the oldest first."""
        found = (self._store.load(row["id"]) for row in self._matching_rows(search) if row["opens"])
        games = [study_as_pgn(each["study"], json.decode(each["review"])) for each in found if each]
        return "".join(reversed(games))

    def _matching_rows(self, search: str) -> Iterator[Json]:
        wanted = search_key(search).split()
        for id, saved, summary, data in self._store.newest_first():
            try:
                row, words = _row_and_search_text(decode_study(data))
            except BadInput as error:
                row, words = {"title": "Unreadable", "rules": str(error), "opens": False}, ""
            if all(word in words for word in wanted):
                yield {"id": id, "saved": saved, "summary": summary} | row


def _row_and_search_text(study: Study) -> tuple[Json, str]:
    """A study's row in the list, and the text in which a search looks."""
    moves, last = [], 0
    for index, node in enumerate(study.nodes):
        if node.parent == last:  # The first child that is met goes on with the main line.
            moves.append(node.turn)
            last = index
    names = [study.players.get(side, side.label) for side in Side]
    players = players_title(names) if names != [side.label for side in Side] else ""
    opening = " ".join(filter(None, [study.origin, *moves[:_TURNS_IN_A_TITLE]]))
    result = study.result.text if study.result and study.result.moves == " ".join(moves) else ""
    rules, name = read_game(study.game).title, study.headers.get("Title", "")
    row = {
        "title": name or players or opening or "An empty board",
        "players": players if name else "",
        "rules": rules,
        "turns": len(moves),
        "result": result,
        "in_play": bool(study.play and not result),
        "opens": True,
    }
    comments = (f"{node.starting_comment} {node.comment}" for node in study.nodes)
    words = [players, rules, result, study.date, *study.headers.values(), *moves, *comments]
    return row, search_key(" ".join([*words, study.origin or ""]))


def players_title(names: list[str]) -> str:
    """Both names, each isolated so that a right-to-left one does not reorder the two."""
    return " – ".join(f"\u2068{name}\u2069" for name in names)


def study_as_pgn(study: Study, review: Json | None) -> str:
    record = record_of(study)
    return write_pgn(annotated(record, review) if review else record)


def position_as_texts(position: Position) -> dict[str, str]:
    """The position and the moves to it, each with whatever else it needs to read back the same."""
    game = position.game
    rules = [] if game == read_game(game.name) else [f"game: {game.spec}"]
    start = [f"position: {position.origin}"] if position.origin else []
    moves = [" ".join(position.history)] if position.history else []
    return {
        "position": "\n".join([*rules, str(position)]),
        "moves": "\n".join([*rules, *start, *moves]) or f"game: {game.spec}",
    }
