"""Reading text files however they were saved."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from solver.core.errors import BadInput

LARGEST_FILE = 256 << 20
_SNIFFED_BYTES = 4096
_LONGEST_LINE = 1_000_000
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x1a]")


def read_text(name: str, largest: int = LARGEST_FILE) -> str:
    """The file's text, or stdin's for `-`, with `\\n` for every line end."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
            if name != "-" and os.fstat(file.fileno()).st_size > largest:
                raise _too_large(largest)
            data = file.read(_SNIFFED_BYTES)
            _refuse_binary(data)
            data += file.read(max(largest + 1 - len(data), 0))
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None
    if len(data) > largest:
        raise _too_large(largest)
    return decode(data).replace("\r\n", "\n").replace("\r", "\n")


def _refuse_binary(head: bytes) -> None:
    text = head.decode(_sniff_encoding(head), errors="replace")
    if head.startswith((b"PK\x03\x04", b"\x1f\x8b", b"%PDF-", b"{\\rtf")):
        raise BadInput("it is a document or an archive, not plain text; unpack it or save as text")
    if "\0" in text or len(_CONTROL_CHARACTER.findall(text)) > 8 + len(text) // 20:
        raise BadInput("it is a binary file, not text")


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file of any size, decoded much as `read_text` does, each with its `\\n`."""
    try:
        with path.open("rb") as file:
            encoding = _sniff_encoding(file.peek(_SNIFFED_BYTES)[:_SNIFFED_BYTES])
            errors = "surrogateescape" if encoding == "utf-8" else "replace"
            with io.TextIOWrapper(file, encoding, errors) as text:
                while line := text.readline(_LONGEST_LINE):
                    if len(line) == _LONGEST_LINE:
                        raise BadInput(f"it has a line of over {_LONGEST_LINE:,} characters")
                    if not line.isascii():
                        line = decode(line.replace("\0", "").encode(errors="surrogateescape"))
                    yield line.replace("\0", "")  # A power cut can leave zeros at the end.
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None


def _too_large(largest: int) -> BadInput:
    return BadInput(f"it is larger than the limit of {largest >> 20} MiB")


def decode(data: bytes) -> str:
    """Text from UTF-8, from UTF-16 with or without a mark, or else from Windows-1252."""
    encoding = _sniff_encoding(data[:_SNIFFED_BYTES])
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise BadInput("it is a binary file, not text")
    return text.replace("\ufeff", "").removesuffix("\x1a")  # DOS marks the end of a file.


def _sniff_encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(high_bytes) // 2:
            return encoding
    return "utf-8"
