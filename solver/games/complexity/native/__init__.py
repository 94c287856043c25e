"""Loads the build of the C code that suits this CPU."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from solver.core.isa import chosen_isa


def native_module() -> Any:
    """A module with the contents of `_native.pyi`."""
    isa = "portable" if chosen_isa() == "portable" else "avx2"  # It has no build for AVX-512.
    return import_module(f"{__package__}._native_{isa}")
