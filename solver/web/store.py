"""Keeps studies between runs. A browser cannot, since the server's address changes."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from msgspec import UNSET, Raw, Struct, UnsetType, json

from solver.core.errors import Failure

from .study import Study
from .views import Json

FORMAT = 1
MAX_RECENT = 100
_SCHEMA = """CREATE TABLE IF NOT EXISTS studies (
    id TEXT PRIMARY KEY, writer TEXT, count INTEGER, saved REAL,
    summary BLOB, study BLOB, review BLOB
)"""


class Revision(Struct):
    writer: str
    """Names one opening of the study in one page."""
    count: int


class Summary(Struct):
    title: str
    rules: str
    turns: int
    address: dict[str, str]
    """Where the page was."""


class Save(Struct):
    id: str
    revision: Revision
    base: Revision | None
    """The revision that the writer opened."""
    summary: Summary
    study: Study
    review: Json | UnsetType | None = UNSET
    """Left out if it has not changed."""


class Store:
    def __init__(self, path: Path | None) -> None:
        """Without a path, studies last as long as the store."""
        self.path, self._lock = path, Lock()
        try:
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise Failure(f"{path} was written by a newer version of solver")
            self._db.execute(_SCHEMA)
            self._db.execute(f"PRAGMA user_version = {FORMAT}")
        except (OSError, sqlite3.Error) as error:
            raise Failure(f"cannot keep studies in {path}: {error}") from None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._lock, self._db:
                self._db.execute("BEGIN IMMEDIATE")  # Another server may share the file.
                yield
        except sqlite3.Error as error:
            raise Failure(f"cannot use the studies in {self.path}: {error}") from None

    def save(self, save: Save) -> bool:
        """False, and nothing is written, if another page has saved the study since."""
        with self._transaction():
            return self._write(save)

    def _write(self, save: Save) -> bool:
        query = "SELECT writer, count, review FROM studies WHERE id = ?"
        *stored, review = self._db.execute(query, (save.id,)).fetchone() or (b"null",)
        writer, count = save.revision.writer, save.revision.count
        if stored and stored[0] == writer:
            if stored[1] > count:  # It was overtaken on the way.
                return True
        elif stored and Revision(*stored) != save.base:
            return False
        review = review if save.review is UNSET else json.encode(save.review)
        contents = json.encode(save.summary), json.encode(save.study), review
        row = (save.id, writer, count, time.time(), *contents)
        self._db.execute("REPLACE INTO studies VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        return True

    def load(self, id: str) -> Json | None:
        query = "SELECT writer, count, study, review FROM studies WHERE id = ?"
        with self._transaction():
            row = self._db.execute(query, (id,)).fetchone()
        return row and {"revision": Revision(*row[:2]), "study": Raw(row[2]), "review": Raw(row[3])}

    def recent(self) -> list[Json]:
        query = "SELECT id, saved, summary FROM studies ORDER BY saved DESC LIMIT ?"
        with self._transaction():
            rows = self._db.execute(query, (MAX_RECENT,)).fetchall()
        return [{"id": id, "saved": saved, "summary": Raw(summary)} for id, saved, summary in rows]

    def delete(self, id: str) -> None:
        with self._transaction():
            self._db.execute("DELETE FROM studies WHERE id = ?", (id,))

    def close(self) -> None:
        with self._lock:
            self._db.close()
