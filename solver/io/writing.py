"""Writing files whole or not at all, and refusing an output that would destroy something."""

from __future__ import annotations

import io
import os
import re
import secrets
import signal
import stat
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from solver.core.errors import BadInput, Failure

from .stored_files import GAMES_TABLE, STANDINGS, stored_kind

_OPEN_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+")
_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
_drafts: set[Path] = set()  # For the signal handler.


def check_output(path: Path, inputs: Iterable[Path | str] = (), is_export: bool = False) -> None:
    """Bad input if writing to `path`, which a user named, would destroy stored work, one of
    `inputs`, the file on stdin, or a read-only file. Links are followed.

    An export of games looks just like a tournament's record, so an export may replace one that
    is not in a tournament's folder. It may also replace standings, which are worked out from games.
    """
    with _reraise_os_error(path, BadInput):
        status = _stat_if_exists(path)
        is_input = any(is_same_file(path, each) for each in (0, *inputs))
        if status and stat.S_ISREG(status.st_mode) and is_input:
            raise BadInput(f"{path} is the input; write the results to another file")
        target = Path(os.path.realpath(path))
        kind = stored_kind(target)
        is_in_use = (
            target.name.startswith("games.csv") and target.with_name("tournament.json").exists()
        )
        if kind and not (is_export and kind in (GAMES_TABLE, STANDINGS) and not is_in_use):
            raise BadInput(f"{path} is {kind}; write to another file")
    if not status or not stat.S_ISREG(status.st_mode):
        return
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):  # The superuser has any access.
        raise BadInput(f"cannot write {path}: it is read-only")


def is_same_file(path: Path, other: Path | str | int) -> bool:
    """Whether `other`, a name or a descriptor, is `path`. False if either does not exist."""
    try:
        return os.path.samestat(os.stat(path), os.stat(other))
    except (OSError, ValueError):
        return False


@contextmanager
def output_file(
    path: Path, inputs: Iterable[Path | str] = (), is_export: bool = False
) -> Iterator[TextIO]:
    """Opens a file that a user named as `replacing` does, once `check_output` allows it."""
    check_output(path, inputs, is_export)
    with replacing(path) as stream:
        yield stream


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A stream whose text replaces `path` only if the block ends without an exception.

    It is for a run's own files. Whatever fails, the error names `path`.
    """
    with _reraise_os_error(path, BadInput):
        status = _stat_if_exists(path)
    if (status and not stat.S_ISREG(status.st_mode)) or _OPEN_DESCRIPTOR.fullmatch(str(path)):
        with _open_text(path, "a", path) as stream:  # A device or a pipe cannot be swapped.
            yield stream
        return
    target = Path(os.path.realpath(path))
    with _draft_beside(target) as draft:
        with _open_text(draft, "x", path) as stream:
            if status:
                with suppress(OSError):  # Some file systems have no modes.
                    draft.chmod(stat.S_IMODE(status.st_mode))
            yield stream
            with _reraise_os_error(path, Failure):
                stream.flush()
                os.fsync(stream.fileno())
        with _reraise_os_error(path, Failure):
            draft.replace(target)


def _stat_if_exists(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None
    except ValueError:
        raise BadInput(f"{str(path)!r} is not a file's name") from None


@contextmanager
def _reraise_os_error(path: Path, kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise kind(f"cannot write {path}: {error.strerror}") from None


class _NamedFile(io.FileIO):
    """A file whose write errors name it, which the system's error for a full disk does not."""

    shown: Path

    def write(self, data: Any) -> int:
        with _reraise_os_error(self.shown, Failure):
            return super().write(data)


def _open_text(path: Path, mode: str, shown: Path) -> TextIO:
    with _reraise_os_error(shown, BadInput):
        file = _NamedFile(path, mode)
    file.shown = shown
    return io.TextIOWrapper(io.BufferedWriter(file), "utf-8", "replace", newline="")


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """A new name, whose file is gone afterwards, even if a signal ends the program meanwhile."""
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [
        each for each in _ENDING_SIGNALS if may_handle and signal.getsignal(each) is signal.SIG_DFL
    ]
    _drafts.add(draft)
    try:
        for each in fatal:
            signal.signal(each, _remove_drafts_and_die)
        yield draft
    finally:
        _remove_draft(draft)
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def _remove_draft(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
    _drafts.discard(draft)


def _remove_drafts_and_die(number: int, _: object) -> None:
    for draft in list(_drafts):
        _remove_draft(draft)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
