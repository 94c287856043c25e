"""Chooses among the builds of the C code, one for each instruction set."""

from __future__ import annotations

import os

from ._control import cpu_has_avx2
from .errors import BadInput, located
from .options import Choice


def available_isas() -> tuple[str, ...]:
    """The builds that this CPU can run, slowest first."""
    return ("portable", "avx2") if cpu_has_avx2() else ("portable",)


def chosen_isa() -> str:
    """The fastest build, unless `SOLVER_ISA` names another."""
    wanted = os.environ.get("SOLVER_ISA")
    if not wanted:
        return available_isas()[-1]
    with located("SOLVER_ISA"):
        isa = Choice(("portable", "avx2")).read(wanted)
        if isa not in available_isas():
            raise BadInput(f"this CPU lacks {isa}")
    return isa
