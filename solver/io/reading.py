"""Reading text files, however they were saved."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from solver.core.errors import BadInput

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_FILE_BYTES = 256 << 20
MAX_LINE_LENGTH = 1_000_000
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_TEXT = "it is a binary file, or text in an unusual encoding; save it as plain text in UTF-8"


def read_text(name: str, largest: int = MAX_FILE_BYTES) -> str:
    """The text of a file, or of stdin for `-`."""
    return decode(_read_bytes(name, largest), largest)


def decode(data: bytes, largest: int = MAX_FILE_BYTES) -> str:
    """Text from UTF-8, UTF-16 with its mark or Windows-1252, with `\\n` for every line end."""
    _check_size(len(data), largest)
    text = str(_match(data))
    del data  # A bulk download is large.
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise BadInput(_NOT_TEXT)
    # Joined files have marks inside, and DOS marks the end.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").removesuffix("\x1a")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file of any size, each with its `\\n`."""
    try:
        with path.open("rb") as file:
            lines = iter(partial(file.readline, MAX_LINE_LENGTH), b"")
            sample = next((line for line in lines if not line.isascii()), b"")
            # In UTF-16, a line ends in the middle of a character.
            encoding = _match(sample[: len(sample) & ~1]).encoding
            file.seek(0)
            with io.TextIOWrapper(file, encoding, "replace") as text:
                while line := text.readline(MAX_LINE_LENGTH):
                    if len(line) == MAX_LINE_LENGTH:
                        raise BadInput(f"it has a line of over {MAX_LINE_LENGTH:,} characters")
                    # A power cut can leave zeros at the end.
                    yield line.replace("\0", "").replace("\ufeff", "")
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None


def _match(data: bytes) -> CharsetMatch:
    from charset_normalizer import from_bytes

    # Moves are no language, so the library gets next to nothing to judge by its looks.
    # It then takes the first of the encodings in which all of the bytes are valid.
    match = from_bytes(data, steps=1, chunk_size=1, threshold=inf, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise BadInput(_NOT_TEXT)
    return match


def _read_bytes(name: str, largest: int) -> bytes:
    if name == "-" and None in (sys.stdin, sys.__stdin__):
        raise BadInput("cannot read it: stdin is closed")
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
            if name != "-":
                _check_size(os.fstat(file.fileno()).st_size, largest)
            return file.read(largest + 1)
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None


def _check_size(size: int, largest: int) -> None:
    if size > largest:
        raise BadInput(f"it is larger than the limit of {largest >> 20} MiB")
