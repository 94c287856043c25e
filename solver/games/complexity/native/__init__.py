"""Loads the build of the C code that suits this CPU."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from solver.core.errors import Failure
from solver.core.isa import chosen_isa, is_built


def native_module() -> Any:
    """A module with the contents of `_native.pyi`. Complexity has no build for AVX-512."""
    for isa in ("portable",) if chosen_isa() == "portable" else ("avx2", "portable"):
        if is_built("complexity", f"_native_{isa}"):
            return import_module(f"{__package__}._native_{isa}")
    raise Failure("Complexity's compiled module is missing; install solver again")
