"""`python -m findings`, which `make results` runs."""

from __future__ import annotations

import os
from pathlib import Path

import click

import solver

from .lab import Lab
from .page import write_page
from .studies import STUDIES

_PUBLISHED = Path("results")
_NAMES = list(dict.fromkeys(name for study in STUDIES for name in (study.game, study.name)))


@click.command(epilog=f"Studies: {', '.join(_NAMES)}.")
@click.argument("names", metavar="[STUDY]...", nargs=-1, type=click.Choice(_NAMES))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Default: results.")
@click.option("--quick", is_flag=True, help="Tiny samples, to try the pipeline. Needs --out.")
@click.option("--resume", is_flag=True, help="Skip the studies whose CSV is there.")
@click.option("--jobs", type=click.IntRange(1, 256), help="Processes. Default: one for each core.")
def main(
    names: tuple[str, ...], out: Path | None, quick: bool, resume: bool, jobs: int | None
) -> None:
    """Run the studies, by default all of them, and write the page from their CSVs."""
    if quick and out is None:
        raise click.UsageError("--quick needs --out, so that it cannot replace the published page")
    folder, lab = out or _PUBLISHED, Lab(quick, jobs or _usable_cores())
    try:
        for study in STUDIES:
            asked = not names or study.game in names or study.name in names
            if asked and not (resume and study.path(folder).exists()):
                click.echo(f"Running {study.name}", err=True)
                study.run(lab, folder)
        click.echo(write_page(folder))
    except (solver.BadInput, solver.Failure, OSError) as error:
        click.echo(f"error: {error}", err=True)
        raise SystemExit(2 if isinstance(error, solver.BadInput) else 1) from None
    except KeyboardInterrupt:
        click.echo("Interrupted. The finished studies are saved.", err=True)
        raise SystemExit(130) from None


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


if __name__ == "__main__":
    main()
