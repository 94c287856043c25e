"""Chooses among the builds of the C code, one for each instruction set."""

from __future__ import annotations

import os

from ._control import cpu_has_avx2, cpu_has_avx512
from .errors import BadInput, located
from .options import Choice

_ISAS = ("portable", "avx2", "avx512")  # Each needs all that the one before does.


def available_isas() -> tuple[str, ...]:
    """The builds that this CPU can run, slowest first."""
    return _ISAS[: 1 + cpu_has_avx2() + cpu_has_avx512()]


def chosen_isa() -> str:
    """The fastest build, unless `SOLVER_ISA` names another."""
    wanted = os.environ.get("SOLVER_ISA")
    if not wanted:
        return available_isas()[-1]
    with located("SOLVER_ISA"):
        isa = Choice(_ISAS).read(wanted)
        if isa not in available_isas():
            raise BadInput(f"this CPU lacks {isa}")
    return isa
