"""Chooses among the builds of the C code, one for each instruction set."""

from __future__ import annotations

import os
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from ._control import cpu_runs
from .errors import BadInput, Failure, located
from .options import Choice

_GAMES = Path(__file__).parent.parent / "games"


@cache
def is_built(game: str, module: str) -> bool:
    return PathFinder.find_spec(module, [str(_GAMES / game / "native")]) is not None


def available_isas() -> tuple[str, ...]:
    """The builds that were compiled and that this CPU can run, slowest first."""
    runnable = (isa for isa, runs in cpu_runs().items() if runs)
    return tuple(
        isa for isa in runnable if all(is_built("catchup", f"_native_{isa}_{n}") for n in (1, 2))
    )


def chosen_isa() -> str:
    """The fastest available build, unless `SOLVER_ISA` names another."""
    return _choose(os.environ.get("SOLVER_ISA", ""))


@cache
def _choose(wanted: str) -> str:
    """The instruction set named `wanted`, if it can run here, or for "" the fastest."""
    if not (available := available_isas()):
        raise Failure("none of the compiled modules suits this CPU; install solver again")
    with located("SOLVER_ISA"):
        isa = Choice(tuple(cpu_runs())).read(wanted or available[-1])
        if isa not in available:
            raise BadInput(f"this CPU or this build lacks {isa}; it has {', '.join(available)}")
    return isa
