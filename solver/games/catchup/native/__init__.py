"""Loads the build of the C code that suits this CPU and a board's size."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from solver.core.isa import chosen_isa

from .constants import LARGEST_SIZE as LARGEST_SIZE_IN_ONE_WORD


def native_module(size: int) -> Any:
    """A module with the contents of `_native.pyi`."""
    words = 1 if size <= LARGEST_SIZE_IN_ONE_WORD else 2
    return import_module(f"{__package__}._native_{chosen_isa()}_{words}")
