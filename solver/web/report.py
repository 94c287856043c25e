"""Reviews as one HTML file that needs no network. It runs the same modules as the live board."""

from __future__ import annotations

import posixpath
import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape
from string import Template
from typing import TextIO

from msgspec import json

from solver.analysis.review.verdicts import GameReview, Judgement
from solver.core.game import Side
from solver.records.record import Record, shown_name
from solver.records.studies import study_of

from .assets import assets
from .library import players_title
from .reviews import review_json
from .views import rules_json, view_json

Commands = Callable[[GameReview, Judgement], Mapping[str, str]]
"""Gives the command lines that go back to a move, by what they are for."""

_ENTRY = "report/main.js"
_STYLESHEET = re.compile(r'href="(styles/[^"]*)"')
_IMPORT = re.compile(r'^(import [^"]*)"(\.[^"]*)";', re.MULTILINE)


def write_page(
    reviews: Sequence[GameReview], stream: TextIO, commands: Commands = lambda review, move: {}
) -> None:
    title = _title_of(reviews[0].record) if len(reviews) == 1 else f"{len(reviews)} games"
    head, tail = assets()["report.html"].split("$games\n")
    parts = {
        "title": escape(title),
        "styles": "".join(assets()[path] for path in _STYLESHEET.findall(assets()["board.html"])),
        "modules": _script_json({"imports": _collect_modules(_ENTRY, {})}),
    }
    stream.write(Template(head).substitute(parts))
    stream.writelines(_game_script(review, commands) for review in reviews)
    stream.write(tail)


def _title_of(record: Record) -> str:
    return players_title([shown_name(record.players[side]) for side in Side])


def _game_script(review: GameReview, commands: Commands) -> str:
    record = review.record
    game = {
        "rules": rules_json(record.root.position.game),
        "study": study_of(_without_variations(record)),
        "review": review_json(review),
        "views": list(map(view_json, record.positions)),
        "commands": [
            [*dict.fromkeys(line for each in turn for line in commands(review, each).values())]
            for turn in review.turns
        ],
    }
    label = escape(f"{record.number}. {_title_of(record)}: {record.result}")
    marks = f'class="game" data-number="{record.number}" data-label="{label}"'
    return f'<script type="application/json" {marks}>{_script_json(game)}</script>\n'


def _without_variations(record: Record) -> Record:
    *earlier, node = record.root.main_line()
    for parent in reversed(earlier):
        node = replace(parent, children=(node,))
    return replace(record, root=node)


def _script_json(value: object) -> str:
    """JSON that is safe inside a script element, since it contains no `<`."""
    return json.encode(value).decode().replace("<", "\\u003c")


def _collect_modules(path: str, found: dict[str, str]) -> dict[str, str]:
    """Adds a module and all that it imports, as data URLs. Those have no folder, so each import
    is rewritten to name its module as the import map does."""

    def named_in_full(match: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
        _collect_modules(imported, found)
        return f'{match[1]}"{imported}";'

    if path not in found:
        found[path] = ""
        source = _IMPORT.sub(named_in_full, assets()[path])
        found[path] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
    return found
