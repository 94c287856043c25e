"""The folder of a long job: one writer at a time, a versioned state file, and resuming.

Every file in it is written whole, and the state file last, so a run may be killed at any moment.
"""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path, PurePath
from typing import Any, TypeVar

import msgspec

from solver.core.errors import BadInput, located

from .reading import read_text
from .stored_json import parse_stored
from .writing import replacing

T = TypeVar("T")

RESULTS = Path("results")


@dataclass(frozen=True)
class RunKind:
    """What one kind of job keeps in its folder."""

    name: str
    """Its state is in `NAME.json`, and a new folder is `results/NAME-DATE-TIME`."""
    title: str
    """What messages call it, such as "training run"."""
    format: int
    files: tuple[str, ...] = ()
    """Glob patterns of its other files."""

    @property
    def state_file(self) -> str:
        return f"{self.name}.json"

    def is_in(self, folder: Path) -> bool:
        return (folder / self.state_file).exists()

    def refuse_if_taken(self, folder: Path | None) -> None:
        """Bad input if a new run in `folder` would overwrite something."""
        if folder is None:
            return
        if self.is_in(folder):
            raise BadInput(
                f"{folder} already holds a {self.title}; use `resume`, or another folder"
            )
        for pattern in self.files:
            for file in folder.glob(pattern):
                raise BadInput(f"{file} would be overwritten; use another folder")

    @contextmanager
    def create(self, folder: Path | None) -> Iterator[Path]:
        """Makes and locks the folder of a new run. Without a name, it is made in `results/`."""
        folder = folder or self._new_folder()
        make_folder(folder)
        with self._lock_and_clean(folder):
            self.refuse_if_taken(folder)
            yield folder

    @contextmanager
    def resume(self, folder: Path) -> Iterator[Path]:
        """Locks the folder of an earlier run."""
        self._require_in(folder)
        with self._lock_and_clean(folder):
            yield folder

    @contextmanager
    def reading(self, folder: Path, state_type: type[T]) -> Iterator[T]:
        """Gives the stored state. Bad input from the caller's own checks names the file too."""
        self._require_in(folder)
        with located(file := str(folder / self.state_file)):
            yield parse_stored(read_text(file), state_type, self.format)

    def write_state(self, folder: Path, state: Any) -> None:
        """Writes the state file from a dict, a dataclass or a Struct, with the format version."""
        stored = {"format": self.format, **msgspec.to_builtins(state)}
        with replacing(folder / self.state_file) as stream:
            print(json.dumps(stored, indent=2), file=stream)

    def _require_in(self, folder: Path) -> None:
        if not self.is_in(folder):
            raise BadInput(f"{folder} holds no {self.title}: it has no {self.state_file}")

    def _new_folder(self) -> Path:
        name = f"{self.name}-{datetime.now():%Y%m%d-%H%M%S}"
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return next(RESULTS / each for each in names if make_folder(RESULTS / each))

    @contextmanager
    def _lock_and_clean(self, folder: Path) -> Iterator[None]:
        """Holds the lock, and removes the unfinished files that a killed run has left."""
        with _hold_lock(folder):
            for pattern in map(PurePath, (self.state_file, *self.files)):
                for draft in folder.glob(str(pattern.with_name(f".{pattern.name}.*.part"))):
                    draft.unlink(missing_ok=True)
            yield


def make_folder(folder: Path) -> bool:
    """Makes the folder and its parents. False if it was already there."""
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        if isinstance(error, FileExistsError) and folder.is_dir():
            return False
        raise BadInput(f"cannot make the folder {folder}: {error.strerror}") from None
    return True


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.buffer.write(data)


@contextmanager
def _hold_lock(folder: Path) -> Iterator[None]:
    """Locks the folder against other runs. The lock ends with the process, so is never stale."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"another run is under way in {folder}") from None
        except OSError:
            pass  # Some network file systems cannot lock a folder.
        yield
    finally:
        os.close(handle)
