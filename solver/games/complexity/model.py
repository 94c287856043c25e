"""The learned value and its file: a header, the board, the parameters, and a checksum of all."""

from __future__ import annotations

import hashlib
import struct
import sys
from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from solver.core.errors import BadInput
from solver.core.options import Option, Text

from ..model_files import read_model_file, read_shipped_file
from .native import native_module
from .native.constants import NARROW_WINDOW
from .rules import Complexity

if TYPE_CHECKING:
    from .native._native import Network

MODEL: Option[str | None] = Option(
    "model",
    Text("file|none"),
    None,
    "A model from `solver train` (default: the one in the package). "
    "With none, it judges a position by counting tanks",
)
FORMAT = 1
SHIPPED = Path(__file__).with_name("default.net")
SHIPPED_FOR_WINDOWS = SHIPPED.with_name("window.net")
_MAGIC = b"SOLVRVAL"
_HEADER = struct.Struct("<8sI32s")  # The magic, the format and the board.
_CHECKSUM_BYTES = 32


def has_narrow_window(game: Complexity) -> bool:
    return game.open_places <= NARROW_WINDOW


def board_of(game: Complexity) -> str:
    """What a model must have learned, since the network has no inputs for it.

    Under a narrow window the network sees where the tanks stand, so one model serves any board.
    """
    return "window" if has_narrow_window(game) else f"start={game.tanks},walls={game.walls}"


def _board_id(game: Complexity) -> bytes:
    return hashlib.sha256(board_of(game).encode()).digest()


@dataclass(frozen=True)
class Model:
    board: bytes
    """Identifies the start and the walls that it has learned."""
    parameters: bytes
    """Little-endian floats, in the order that network.h gives."""

    @staticmethod
    def of_board(game: Complexity, parameters: bytes) -> Model:
        return Model(_board_id(game), parameters)

    def knows_board(self, game: Complexity) -> bool:
        return self.board == _board_id(game)

    def notes(self, game: Complexity) -> tuple[str, ...]:
        """A warning if the model was trained on another board, and else nothing."""
        if self.knows_board(game):
            return ()
        return ("The value was not learned with this start, walls and window, so it is rougher.",)

    def network(self, game: Complexity) -> Network:
        numbers = array("f", self.parameters)
        if sys.byteorder == "big":
            numbers.byteswap()
        network: Network = native_module().Network(game.native, numbers, self.knows_board(game))
        return network

    def as_bytes(self) -> bytes:
        body = _HEADER.pack(_MAGIC, FORMAT, self.board) + self.parameters
        return body + hashlib.sha256(body).digest()

    @staticmethod
    def of_bytes(data: bytes) -> Model:
        if not data or not _MAGIC.startswith(data[: len(_MAGIC)]):
            raise BadInput("it is not a model of Complexity, as its training writes them")
        end = _file_size() - _CHECKSUM_BYTES
        if len(data) >= _HEADER.size and (form := _HEADER.unpack_from(data)[1]) > FORMAT:
            raise BadInput(f"it is from a later release (model format {form}); upgrade")
        if len(data) < _file_size():
            raise BadInput(f"the file is cut short: {len(data):,} of {_file_size():,} bytes")
        if hashlib.sha256(data[:end]).digest() != data[end:]:
            raise BadInput("the file is damaged: its checksum does not match")
        return Model(_HEADER.unpack_from(data)[2], data[_HEADER.size : end])


def _file_size() -> int:
    count: int = native_module().PARAMETERS
    return _HEADER.size + 4 * count + _CHECKSUM_BYTES


def read_model(path: str | Path) -> Model:
    return read_model_file(Model.of_bytes, path)


def shipped_model(game: Complexity | None = None) -> Model:
    """The package's model for these rules, by default the inventor's."""
    is_narrow = game is not None and has_narrow_window(game)
    return read_shipped_file(Model.of_bytes, SHIPPED_FOR_WINDOWS if is_narrow else SHIPPED)


def tank_counting_model(game: Complexity) -> Model:
    """A network with one path, which passes on the next turn's equilibrium of wins and tanks."""
    native = native_module()
    parameters, hidden = [0.0] * native.PARAMETERS, native.HIDDEN
    lead, first_bias = 4 * native.TANK_FEATURES * hidden, native.FEATURES * hidden
    parameters[lead] = parameters[first_bias] = parameters[first_bias + hidden] = 1
    parameters[-hidden] = 0.25
    return Model.of_board(game, struct.pack(f"<{len(parameters)}f", *parameters))


def chosen_model(game: Complexity, values: Mapping[str, Any]) -> Model | None:
    """The model that an engine's spec asks for."""
    if (path := MODEL.of(values)) is None:
        return shipped_model(game)
    return None if path.strip().lower() == "none" else read_model(path)
