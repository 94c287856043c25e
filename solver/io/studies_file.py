"""The SQLite file in which the board keeps its studies: its format, and how to read it safely."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from solver.core.errors import BadInput
from solver.core.game import Side, Winner

SQLITE_MAGIC = b"SQLite format 3\0"
APPLICATION_ID = int.from_bytes(b"SOLV", "big")
FORMAT = 2
MAX_NODES = 100_000

_FORMAT_1_COLUMNS = ["id", "writer", "count", "saved", "summary", "study", "review"]


class StudyNode(Struct, omit_defaults=True):
    parent: int
    turn: str
    comment: str = ""
    starting_comment: str = ""
    glyphs: tuple[int, ...] = ()


class Result(Struct):
    winner: Winner | None
    cause: str | None
    text: str
    moves: str
    """The line that it was recorded for. It holds only while that is the main line."""


class Play(Struct):
    """A game against the engine: the person's side, and the engine's level."""

    side: Side
    level: float


class Study(Struct):
    """A record in the flat form in which a page holds, changes and saves it."""

    game: str
    origin: str | None
    players: dict[Side, str]
    result: Result | None
    date: str
    headers: dict[str, str]
    """The study's name is its `Title`."""
    opening_turns: int
    nodes: Annotated[list[StudyNode], Meta(min_length=1, max_length=MAX_NODES)]
    """The root comes first, and each parent before its children."""
    play: Play | None = None


def is_database(path: Path) -> bool:
    """Whether `path` is a plain file in SQLite's format. A pipe is not read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC
    return False


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that changes nothing, and leaves no file beside the database."""
    path = path.resolve()
    # Without a journal, nobody is writing. SQLite would otherwise create one, and leave it there.
    has_journal = any(Path(f"{path}-{kind}").exists() for kind in ("wal", "journal"))
    uri = f"{path.as_uri()}?{'mode=ro' if has_journal else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as db:
            yield db
    except (sqlite3.Error, UnicodeError) as error:
        raise BadInput(f"it cannot be read as a file of studies: {error}") from None


def stored_format(db: sqlite3.Connection) -> int:
    """The format of the studies, or 0 for an empty database. Any other one is bad input."""
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    if owner == APPLICATION_ID:
        if version > FORMAT:
            raise BadInput(f"it is from a later release (format {version}); upgrade")
        return int(version)
    if (owner, version, tables) == (0, 0, []):
        return 0
    # Format 1 has no application id, so its one table must tell.
    columns = [column[1] for column in db.execute("PRAGMA table_info(studies)")]
    if (owner, version, tables, columns) == (0, 1, ["studies"], _FORMAT_1_COLUMNS):
        return 1
    raise BadInput("it is another program's database, and not a file of studies")


def read_studies(path: Path) -> list[bytes]:
    """The JSON of each study, the oldest first."""
    with read_only(path) as db:
        query = "SELECT CAST(study AS BLOB) FROM studies ORDER BY rowid"
        return [study or b"" for (study,) in db.execute(query)] if stored_format(db) else []


def decode_study(data: bytes) -> Study:
    try:
        return msgspec.json.decode(data, type=Study)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        # In a message, backticks would mark a setting of the caller's.
        raise BadInput(f"the study is damaged: {error}".replace("`", "'")[:300]) from None
