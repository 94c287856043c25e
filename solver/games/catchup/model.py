"""A learned model and its file: a header, 16-bit parameters, and a checksum of both."""

from __future__ import annotations

import hashlib
import struct
import sys
from array import array
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from solver.core.errors import BadInput

from ..model_files import read_model_file, read_shipped_file
from .native import native_module
from .native.constants import MAX_PHASES
from .rules import Catchup

if TYPE_CHECKING:
    from .native._native import Net

FORMAT = 2
SHIPPED = Path(__file__).with_name("default.net")
_MAGIC = b"SOLVRNET"
_START = struct.Struct("<8sI")  # The magic and the format.
_HEADERS = {
    1: struct.Struct("<8sII"),  # And the rounds.
    # And the phases after the first, the two widths, and the calibration in thousandths.
    2: struct.Struct("<8sIHHIII"),
}
_CHECKSUM_BYTES = 32
MIN_CHANCE, MAX_CHANCE = 0.001, 0.999
CALIBRATIONS = (0.1, 10.0)
_CONFIDENCE_GROWTH = 0.12
_MIN_SIMULATIONS, _MAX_SIMULATIONS = 100, 30_000  # Beyond these, that growth is unmeasured.
_FORMAT_1_CALIBRATION = 1.5


def as_estimate(chance: float) -> float:
    """An estimate must not look like a proof."""
    return min(max(chance, MIN_CHANCE), MAX_CHANCE)


class Shape(NamedTuple):
    rounds: int = 3
    width: int = 32
    context: int = 64


@dataclass(frozen=True)
class Model:
    shape: Shape
    parameters: bytes
    """Of each phase's network in turn. Little-endian, in the order of layout.h or format1.h."""
    calibration: float = 1.0
    """The power to which the odds of a mean of 1,000 simulations are raised, to fit results."""
    format: int = FORMAT
    phases: int = 1

    @property
    def knows_margins(self) -> bool:
        """Whether the model predicts final margins and ownership, which format 1 does not."""
        return self.format > 1

    def chance(self, mean: float, simulations: int) -> float:
        """The calibrated win chance. The same mean is surer when it comes from a longer search."""
        length = min(max(simulations, _MIN_SIMULATIONS), _MAX_SIMULATIONS) / 1000
        power = self.calibration * length**_CONFIDENCE_GROWTH
        won, lost = (max(part, 0) ** power for part in (mean, 1 - mean))
        # Powers can differ between machines in their last digit.
        return round(as_estimate(float(won / (won + lost))), 6)

    def numbers(self) -> array[int]:
        """The parameters as 16-bit integers in this machine's byte order."""
        numbers = array("h", self.parameters)
        if sys.byteorder == "big":
            numbers.byteswap()
        return numbers

    def net(self, game: Catchup) -> Net:
        """The network in C that evaluates positions of `game` with these parameters."""
        native = native_module(game.size)
        net: Net = native.Net(game.board, self.shape, self.numbers(), self.format == 1)
        return net

    def as_bytes(self) -> bytes:
        rounds, *widths = self.shape
        later = (
            () if self.format == 1 else (self.phases - 1, *widths, round(1000 * self.calibration))
        )
        body = _HEADERS[self.format].pack(_MAGIC, self.format, rounds, *later) + self.parameters
        return body + hashlib.sha256(body).digest()

    @staticmethod
    def of_bytes(data: bytes) -> Model:
        if not data or not _MAGIC.startswith(data[: len(_MAGIC)]):
            raise BadInput("it is not a model file; `solver train` writes those")
        if len(data) < _HEADERS[FORMAT].size:
            raise BadInput("the file is cut short")
        _, form = _START.unpack_from(data)
        if form > FORMAT:
            raise BadInput(f"it is from a later release (model format {form}); upgrade")
        shape, phases, calibration, length = _read_header(data, form)
        start = _HEADERS[form].size
        end = start + length
        if len(data) < end + _CHECKSUM_BYTES:
            raise BadInput(
                f"the file is cut short: {len(data):,} of {end + _CHECKSUM_BYTES:,} bytes"
            )
        if hashlib.sha256(data[:end]).digest() != data[end:]:
            raise BadInput("the file is damaged: its checksum does not match")
        return Model(shape, data[start:end], calibration, form, phases)


def _read_header(data: bytes, form: int) -> tuple[Shape, int, float, int]:
    """The shape, the phases, the calibration, and the parameters' length in bytes."""
    native = native_module(Catchup.size)
    with suppress(KeyError, ValueError, OverflowError):
        _, _, rounds, *rest = _HEADERS[form].unpack_from(data)
        later_phases, width, context, thousandths = rest or (
            0,
            32,
            32,
            1000 * _FORMAT_1_CALIBRATION,
        )
        shape, calibration = Shape(rounds, width, context), thousandths / 1000
        phases = 1 + later_phases
        length = 2 * phases * native.parameter_count(shape, form == 1)
        if CALIBRATIONS[0] <= calibration <= CALIBRATIONS[1] and phases <= MAX_PHASES:
            return shape, phases, calibration, length
    raise BadInput("the file is damaged: its header is impossible")


def read_model(path: str | Path) -> Model:
    return read_model_file(Model.of_bytes, path)


def shipped_model(game: Catchup | None = None) -> Model:
    """The standard game has a model of its own. Another serves every size and rule."""
    path = SHIPPED.with_name("standard.net") if game == Catchup() else SHIPPED
    return read_shipped_file(Model.of_bytes, path)


def shipped_guide(game: Catchup | None = None) -> Model:
    """The model that orders the exact search; see guide.h. Size 4 has one of its own."""
    name = "guide-4.net" if game == Catchup(size=4) else "guide.net"
    return read_shipped_file(Model.of_bytes, SHIPPED.with_name(name))
