"""`solver bench`"""

from __future__ import annotations

import json
import resource
import sys
from pathlib import Path

import click
from tqdm import tqdm

from solver import __version__
from solver.core.isa import chosen_isa
from solver.games.registry import GAMES
from solver.io.terminal import table

from . import options
from .output import results_to


@click.command()
@options.format_option("text", "json")
@options.output_option
def command(form: str, output: Path | None) -> None:
    """Measure speed and memory on this machine. The signature changes only when a search does."""
    rows: list[tuple[str, str, str | float]] = [
        ("version", "Version", __version__),
        ("isa", "Instruction set", chosen_isa()),
    ]
    with results_to(output) as stream:
        running = (measurement for game in GAMES.values() for measurement in game.benchmarks())
        measured = list(tqdm(running, unit=" tests", leave=False, disable=None))
        rows += [(row.key, row.label, row.value) for row in measured]
        rows.append(("peak_memory_mib", "Peak memory, MiB", _peak_memory_mib()))
        rows.append(("signature", "Signature", sum(row.repeatable_nodes for row in measured)))
        if form == "json":
            print(json.dumps({key: value for key, _, value in rows}), file=stream)
        else:
            lines = table([(label, _format_value(value)) for _, label, value in rows], "<>")
            print("\n".join(lines), file=stream)


def _peak_memory_mib() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> (20 if sys.platform == "darwin" else 10)  # macOS counts bytes, Linux KiB.


def _format_value(value: str | float) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 else f"{value:.4g}"
