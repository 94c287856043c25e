"""A learned model and its file: a header, 16-bit parameters, and a checksum of both."""

from __future__ import annotations

import hashlib
import struct
import sys
from array import array
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from solver.core.errors import BadInput, Failure, located
from solver.core.isa import chosen_isa

from .native import native_module
from .rules import Catchup

if TYPE_CHECKING:
    from .native._native import Net

FORMAT = 1
SHIPPED = Path(__file__).with_name("default.net")
_MAGIC = b"SOLVRNET"
_HEADER = struct.Struct("<8sII")  # The magic, the format and the rounds.
_CHECKSUM_BYTES = 32
_LARGEST_FILE = 16 << 20


@dataclass(frozen=True)
class Model:
    rounds: int
    parameters: bytes
    """Little-endian, in the order that net.h gives."""

    def net(self, game: Catchup) -> Net:
        numbers = array("h", self.parameters)
        if sys.byteorder == "big":
            numbers.byteswap()
        net: Net = native_module(game.size).Net(game.board, self.rounds, numbers)
        return net

    def as_bytes(self) -> bytes:
        body = _HEADER.pack(_MAGIC, FORMAT, self.rounds) + self.parameters
        return body + hashlib.sha256(body).digest()

    @staticmethod
    def of_bytes(data: bytes) -> Model:
        if not data or not _MAGIC.startswith(data[: len(_MAGIC)]):
            raise BadInput("it is not a model file; `solver train` writes those")
        if len(data) < _HEADER.size:
            raise BadInput("the file is cut short")
        _, form, rounds = _HEADER.unpack_from(data)
        native = native_module(Catchup.size)
        if form > FORMAT:
            raise BadInput(f"it is from a later release (model format {form}); upgrade")
        if form < 1 or rounds > native.MAX_ROUNDS:
            raise BadInput("the file is damaged: its header is impossible")
        end = _HEADER.size + 2 * native.parameter_count(rounds)
        if len(data) < end + _CHECKSUM_BYTES:
            raise BadInput(
                f"the file is cut short: {len(data):,} of {end + _CHECKSUM_BYTES:,} bytes"
            )
        if hashlib.sha256(data[:end]).digest() != data[end:]:
            raise BadInput("the file is damaged: its checksum does not match")
        return Model(rounds, data[_HEADER.size : end])


def read_model(path: str | Path) -> Model:
    chosen_isa()  # A wrong SOLVER_ISA is no fault of the file.
    with located(f"model {path}"):
        try:
            with open(Path(path).expanduser(), "rb") as file:
                data = file.read(_LARGEST_FILE)
        except OSError as error:
            raise BadInput(f"cannot read it: {error.strerror}") from None
        except (ValueError, RuntimeError):
            raise BadInput("no file can have that name") from None
        return Model.of_bytes(data)


@cache
def shipped_model() -> Model:
    chosen_isa()
    try:
        return read_model(SHIPPED)
    except BadInput as error:
        raise Failure(f"{error}; install solver again") from None
