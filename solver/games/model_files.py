"""Reading a model's file, for either game."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from solver.core.errors import BadInput, Failure, located
from solver.core.isa import chosen_isa

M = TypeVar("M")

_MAX_BYTES = 16 << 20


def read_model_file(parse: Callable[[bytes], M], path: str | Path, kind: str = "model") -> M:
    chosen_isa()  # A wrong SOLVER_ISA is no fault of the file.
    with located(f"{kind} {path}"):
        try:
            with open(Path(path).expanduser(), "rb") as file:
                data = file.read(_MAX_BYTES)
        except OSError as error:
            raise BadInput(f"cannot read it: {error.strerror}") from None
        except (ValueError, RuntimeError):
            raise BadInput("no file can have that name") from None
        return parse(data)


_read_once = cache(read_model_file)


def read_shipped_file(parse: Callable[[bytes], M], path: Path) -> M:
    chosen_isa()
    try:
        return cast(M, _read_once(parse, path, "the package's file"))
    except BadInput as error:
        raise Failure(f"{error}; install solver again") from None
