"""Keeps studies between runs. A browser cannot, since the server's address changes."""

from __future__ import annotations

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import UNSET, Raw, Struct, UnsetType, json

from solver.core.errors import BadInput, Failure, located
from solver.core.game import Side
from solver.io import studies_file
from solver.io.studies_file import APPLICATION_ID, FORMAT, Play, Study, decode_study
from solver.records.studies import record_of, study_of

from .views import Json

_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS studies (
        id TEXT PRIMARY KEY, writer TEXT, count INTEGER, saved REAL,
        summary BLOB, study BLOB, review BLOB, history BLOB
    )""",
    """CREATE TABLE IF NOT EXISTS exercises (
        key TEXT PRIMARY KEY, kind TEXT, level REAL, exercise BLOB, card TEXT, due REAL
    )""",
    """CREATE TABLE IF NOT EXISTS attempts (
        key TEXT, showing INTEGER, time REAL, solved INTEGER, level REAL, UNIQUE (key, showing)
    )""",
)
_UPSERT = """INSERT INTO studies VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
    writer = excluded.writer, count = excluded.count, saved = excluded.saved,
    summary = excluded.summary, study = excluded.study, review = excluded.review,
    history = excluded.history"""
_LOCK_SECONDS = 3  # How long a write waits for another program's.


class Revision(Struct):
    writer: str
    """Names one opening of the study in one page."""
    count: int


class Summary(Struct):
    address: dict[str, str]
    """Where in the study the last edit was made."""


class Save(Struct):
    id: str
    revision: Revision
    base: Revision | None
    """The revision that the writer opened."""
    summary: Summary
    study: Study
    history: Json | None = None
    """The edits that can be undone and redone. Only the page reads them."""
    review: Json | UnsetType | None = UNSET
    """It is left out if it has not changed."""


class Store:
    def __init__(self, path: Path | None) -> None:
        """Without a path, studies last as long as the store. Bad input for a foreign file."""
        self.is_lasting = path is not None
        with ExitStack() as held:
            self.path = path or Path(held.enter_context(TemporaryDirectory()), "studies.sqlite")
            try:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if self.path.exists():  # Another program's file is never opened for writing.
                    with located(str(path)), studies_file.read_only(self.path) as db:
                        studies_file.stored_format(db)
                # While one connection stays open, SQLite keeps the log that readers share.
                db = held.enter_context(closing(sqlite3.connect(self.path, isolation_level=None)))
                _prepare_schema(db)
            except (OSError, sqlite3.Error) as error:
                raise Failure(f"cannot keep studies in {self.path}: {error}") from None
            self.close = held.pop_all().close

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection for one thread. Reading through it neither takes nor waits for a lock."""
        uri = f"{self.path.absolute().as_uri()}?mode=rw"  # A file that has gone is an error.
        try:
            with closing(sqlite3.connect(uri, _LOCK_SECONDS, uri=True)) as db:
                yield db
        except sqlite3.Error as error:
            raise Failure(f"cannot use the studies in {self.path}: {error}") from None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction, which is committed if the block ends without an exception."""
        with self.reading() as db, db:
            db.execute("PRAGMA wal_autocheckpoint = 1")  # A copy of the file alone is then whole.
            db.execute("BEGIN IMMEDIATE")  # Another server may share the file.
            yield db

    def save(self, save: Save) -> Literal["saved", "conflict", "needs review"]:
        """Stores a study, unless another page has saved it since, or deleted its review."""
        writer, count = save.revision.writer, save.revision.count
        with self.writing() as db:
            query = "SELECT writer, count, review FROM studies WHERE id = ?"
            stored = db.execute(query, (save.id,)).fetchone()
            if stored is None and save.review is UNSET:
                return "needs review"
            if stored and stored[0] != writer and Revision(*stored[:2]) != save.base:
                return "conflict"
            if stored and stored[0] == writer and stored[1] > count:  # A later save came first.
                return "saved"
            review = stored[2] if save.review is UNSET else json.encode(save.review)
            contents = json.encode(save.summary), json.encode(save.study), review
            db.execute(
                _UPSERT, (save.id, writer, count, time.time(), *contents, json.encode(save.history))
            )
        return "saved"

    def has(self, id: str) -> bool:
        if not self.path.exists():
            return False
        with self.reading() as db:
            return bool(db.execute("SELECT 1 FROM studies WHERE id = ?", (id,)).fetchone())

    def load(self, id: str) -> Json | None:
        query = "SELECT writer, count, study, review, history FROM studies WHERE id = ?"
        with self.reading() as db:
            row = db.execute(query, (id,)).fetchone()
        return row and {
            "revision": Revision(*row[:2]),
            "study": decode_study(row[2]),
            "review": Raw(row[3] or b"null"),
            "history": Raw(row[4] or b"null"),
        }

    def newest_first(self) -> Iterator[tuple[str, float, Raw, bytes]]:
        """The id, time of saving, summary and JSON of every study."""
        query = "SELECT id, saved, summary, study FROM studies ORDER BY saved DESC"
        with self.reading() as db:
            for id, saved, summary, study in db.execute(query):
                yield id, saved, Raw(summary), study

    def delete(self, id: str) -> None:
        with self.writing() as db:
            db.execute("DELETE FROM studies WHERE id = ?", (id,))


def _prepare_schema(db: sqlite3.Connection) -> None:
    """Creates the tables, or brings them up to date, in one transaction."""
    db.execute("PRAGMA journal_mode = WAL")
    if studies_file.stored_format(db) < FORMAT:
        with db:
            db.execute("BEGIN IMMEDIATE")
            if studies_file.stored_format(db) == 1:
                _migrate_from_format_1(db)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {FORMAT}")
            db.execute(_SCHEMA[0])
    for statement in _SCHEMA:
        db.execute(statement)
    db.execute("PRAGMA wal_checkpoint")


def _migrate_from_format_1(db: sqlite3.Connection) -> None:
    """Format 1 has no history of edits, and tells a game against the engine only by its names."""
    db.execute("ALTER TABLE studies ADD COLUMN history BLOB")
    for id, data in db.execute("SELECT id, study FROM studies").fetchall():
        with suppress(BadInput):  # A damaged study stays as it is.
            study = decode_study(data)
            for side in Side:
                level = re.fullmatch("Level ([1-8])", study.players.get(side.other, ""))
                if level and study.players.get(side) == "You":
                    study.play = Play(side, int(level[1]))
                    study.result = study.result or study_of(record_of(study)).result
                    db.execute(
                        "UPDATE studies SET study = ? WHERE id = ?", (json.encode(study), id)
                    )
