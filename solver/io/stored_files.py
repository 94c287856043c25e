"""Recognises, by their content, the files that an output must not replace."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from .studies_file import SQLITE_MAGIC, is_database

GAMES_TABLE = "a tournament's own record"
STANDINGS = "a tournament's own standings"

_SNIFFED_BYTES = 1 << 16
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x19]")  # No output of ours has one.
_TEXT_KINDS = (
    ("a run's own record", re.compile(r'[{,]\s*"format"\s*:\s*[0-9]+\s*[,}]')),
    ("a training run's own record", re.compile(r"\A\W*generation\W+games\W")),
    ("a tournament's log of faults", re.compile(r"\Agame [0-9]+, turn [0-9]+: .* forfeits as ")),
    ("a proof's ledger", re.compile(r"\A[0-9a-f]+ [0-9a-f]+ [1-3] (win|loss|open) ")),
    ("a proof", re.compile(r"(?i)\A\W*position\W+turn\W+leaf\b")),
    ("an opening book", re.compile(r"(?i)\A\W*format\W+game\W+position\b")),
    # A spreadsheet may have moved the columns, or put a title above them.
    (GAMES_TABLE, re.compile(r"(?im)^(?=.*\bgame.id\b)(?=.*\breason\b)[^{\n]*$")),
)


def stored_kind(path: Path) -> str | None:
    """What the product, or another program, has stored at `path`. None if it may be an output."""
    database, is_journal = re.subn("-(?:wal|shm|journal)$", "", str(path))
    if is_journal and is_database(Path(database)):
        return "part of a database"
    if not path.is_file():
        return None
    if path.name == "standings.csv" and path.with_name("tournament.json").exists():
        return STANDINGS
    with path.open("rb") as file:
        head = file.read(_SNIFFED_BYTES)
    if head.startswith(SQLITE_MAGIC):
        return "a database, such as the board's studies"
    is_utf16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = head.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
    kind = next((kind for kind, start in _TEXT_KINDS if start.search(text)), None)
    if kind is None and _CONTROL_CHARACTER.search(text):
        return "a binary file, such as a model"
    return kind
