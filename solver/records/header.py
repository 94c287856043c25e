"""One header: a PGN tag, a `key: value` line, a table's cell or a title."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from solver.core.endings import side_named
from solver.core.errors import BadInput, quoted
from solver.core.movelist import plain_text
from solver.games.registry import GAMES

from .parsed import at_line

OPTIONS = {option.name: kind.name for kind in GAMES.values() for option in kind.options}
"""The game that each option belongs to."""
DEFAULTS = {option.name: option.default for kind in GAMES.values() for option in kind.options}
RESULT_KEYS = ("result", "winner", "loser", "termination")
RECORD_KEYS = frozenset({"white", "black", *RESULT_KEYS})
"""The headers that a record of games has, and a list of positions has not."""

_SYNONYMS = {
    "variant": "variants gametype options settings",
    "size": "boardsize gamesize base sidelength",
    "rules": "rule ruleset gamerules",
    "position": "fen startposition startingposition initialposition",
    "result": "outcome score status finalscore finalresult gameresult",
    "winner": "wonby gamewinner",
    "termination": "reason ending adjudicated terminationdetails",
    "white": "whiteplayer whitename playerwhite",
    "black": "blackplayer blackname playerblack",
    "date": "datetext",
    "turns": "turnlimit maxturns",
}
_KEY_OF = {other: key for key, others in _SYNONYMS.items() for other in others.split()}
KEYS = frozenset(
    {*_SYNONYMS, *OPTIONS, "game", "loser", "players", "board", "setup", "plycount"}
    | {"event", "site", "round", "opening", "openingturns", "time", "note", "title", "tournament"}
)


@lru_cache(maxsize=1024)
def key_of(name: str) -> str:
    """One spelling for all the names of a header."""
    if side := side_named(" ".join(name.split())):
        return side.value
    key = re.sub(r"[\W_]", "", plain_text(name).lower())
    return _KEY_OF.get(key, key)


class Header(NamedTuple):
    key: str
    """The name as it was written. A title has an empty one."""
    value: str
    text: str
    """The whole header, which messages quote."""
    line: int = 0

    def message(self, cause: str) -> str:
        return f"{at_line(self.line)}{quoted(self.text)} {cause}"


@contextmanager
def located_at(header: Header | None) -> Iterator[None]:
    """Adds the header and its line to the message of any bad input."""
    try:
        yield
    except BadInput as error:
        if header is None:
            raise
        is_bare = header.key and header.text.startswith(header.value)  # A position on its own.
        place = at_line(header.line) if is_bare else header.message("is wrong: ")
        raise BadInput(f"{place}{error}") from None
