"""Reading text files, however they were saved."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from solver.core.errors import BadInput

Warn = Callable[[str], object]

MAX_FILE_BYTES = 256 << 20
MAX_LINE_LENGTH = 1_000_000
_NOT_TEXT = "it is a binary file, or text in an unusual encoding; save it as plain text in UTF-8"
_NOT_UNICODE = (
    "it is not all Unicode, so the rest was read as Windows-1252; "
    "if names look wrong, save it as UTF-8"
)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(128, 256)}


def read_text(name: str, largest: int = MAX_FILE_BYTES) -> str:
    """The text of a file, or of stdin for `-`. For files in which no person's name matters."""
    return decode(read_bytes(name, largest), lambda warning: None)


def decode(data: bytes, warn: Warn) -> str:
    """The text in `data`, with `\\n` for every line end."""
    _check_size(len(data), MAX_FILE_BYTES)
    text = "".join(_decode_lines(io.BytesIO(data), warn))
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise BadInput(_NOT_TEXT)
    return text.removesuffix("\x1a")  # DOS marks the end of a file with this character.


def read_lines(path: Path, warn: Warn) -> Iterator[str]:
    """The lines of a file of any size, each with its `\\n`."""
    try:
        with path.open("rb") as file:
            for line in _decode_lines(file, warn):
                if len(line) == MAX_LINE_LENGTH:
                    raise BadInput(f"it has a line of over {MAX_LINE_LENGTH:,} characters")
                yield line.replace("\0", "")  # A power cut can leave zeros at the end.
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None


def _decode_lines(file: BinaryIO, warn: Warn) -> Iterator[str]:
    """The lines of a file in UTF-8, or in UTF-16 with its mark. A long line comes in parts."""
    encoding = "utf-16" if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8"
    has_warned = False
    file.seek(0)
    with io.TextIOWrapper(file, encoding, "surrogateescape") as text:
        try:
            while line := text.readline(MAX_LINE_LENGTH):
                if not line.isascii() and _ESCAPED_BYTE.search(line):
                    if not has_warned:
                        warn(_NOT_UNICODE)
                    line, has_warned = line.translate(_WINDOWS_1252), True
                yield line.replace("\ufeff", "")  # Files that were joined have marks inside.
        except UnicodeError:
            raise BadInput(_NOT_TEXT) from None


def read_bytes(name: str, largest: int = MAX_FILE_BYTES) -> bytes:
    """The content of a file, or of stdin for `-`."""
    if name == "-" and None in (sys.stdin, sys.__stdin__):
        raise BadInput("cannot read it: stdin is closed")
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
            if name != "-":
                _check_size(os.fstat(file.fileno()).st_size, largest)
            data = file.read(largest + 1)
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None
    _check_size(len(data), largest)
    return data


def _check_size(size: int, largest: int) -> None:
    if size > largest:
        raise BadInput(f"it is larger than the limit of {largest >> 20} MiB")
