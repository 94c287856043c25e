"""The page, from the studies' CSVs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import solver

from .figures import Figures, write_whole
from .plots import FEWEST
from .prose import Section, listed, table
from .studies import STUDIES, Study, read_runs

_INTRODUCTION = f"""\
# Findings

What the engines say about the claims made for [Catchup](../docs/catchup.md) and \
[Complexity](../docs/complexity.md). `make results` writes this page, verdicts included, \
from the CSVs in [data/](data).

A figure is **estimated** unless it is marked **proven**. Brackets give its 95% interval and its \
sample size; the summary tables round the figures of the sections that they link to. A difference \
is *measurable* if its interval excludes 0. Among so many comparisons, about one in twenty will \
seem so by chance. A *point* is a hundredth of a win. *Strong play* is our engine on a small \
budget, not perfect play. In plots, bands and bars are the same intervals, and a curve stops where \
it has fewer than {FEWEST} games."""

_HEADINGS = {"catchup": "Question", "complexity": "The inventor's claim, or the question"}

_COMMANDS = """\
```sh
make results                              # every study, and then this page
make results ARGS="catchup-bonus"         # one study, or a game's: ARGS=complexity
make results ARGS="--resume"              # only the studies whose CSV is missing
make results ARGS="--quick --out quick"   # tiny samples, as in the tests
```

The code is in [findings/](../findings), and plays its games through the \
[public API](../docs/api.md), many of them as [reports on variants](../docs/variants.md). Each \
study saves its CSV as it ends. All but `catchup-strength` use node limits and fixed seeds, so \
they give the same figures for any `--jobs`.

A CSV has a row for each figure: its `measure`, `subject` and place in a series (`at`); its \
`value`, `low` and `high`; the sample size `n` and its `unit`; the `status`, proven or estimated; \
and the `engine` that stood for strong play. Shares have Wilson's interval and means Student's. \
A mean over turns takes the game as its unit, and ratings are \
[the tournament's](../docs/statistics.md).

Tournaments, training runs and reports also write to this folder, and git ignores them."""


def write_page(folder: Path) -> Path:
    sections = {study: _section(study, folder) for study in STUDIES if study.path(folder).exists()}
    runs = read_runs(folder)
    blocks = [_INTRODUCTION]
    if quick := [name for name, run in runs.items() if run["mode"] == "quick"]:
        blocks.append(f"**These studies ran in quick mode, and show little: {listed(quick)}.**")
    if missing := [study.name for study in STUDIES if study not in sections]:
        blocks.append(f"**Not measured yet: {listed(missing)}.**")
    for game, heading in _HEADINGS.items():
        rows = [
            (f"[{section.question}](#{_anchor(section.title)})", section.answer)
            for study, section in sections.items()
            if study.game == game
        ]
        if rows:
            blocks += [f"## {game.capitalize()} in brief", table((heading, "Answer"), rows)]
    for study, section in sections.items():
        data = study.path(folder).relative_to(folder)
        blocks += [f"## {section.title}", *section.blocks, f"Data: [{data.name}]({data})"]
    blocks += ["## Running the studies", _COMMANDS, _cost(list(runs.values()))]
    write_whole(page := folder / "README.md", "\n\n".join(filter(None, blocks)) + "\n")
    return page


def _section(study: Study, folder: Path) -> Section:
    path = study.path(folder)
    try:
        return study.section(Figures.read(path), folder / "plots")
    except (LookupError, StopIteration, TypeError, ValueError) as error:
        raise solver.BadInput(
            f"{path} is not as the study writes it ({error!r}); run {study.name} again"
        ) from error


def _anchor(title: str) -> str:
    return re.sub(r"[^a-z -]", "", title.lower()).replace(" ", "-")


def _cost(runs: Sequence[dict[str, str]]) -> str:
    if not runs:
        return ""
    minutes = sum(int(run["cpu_seconds"]) for run in runs) / 60
    processors, commits = (
        listed(sorted({run[key] for run in runs})) for key in ("processor", "commit")
    )
    return (
        f"These figures took {minutes:.0f} minutes of CPU time on {processors}. They are those of "
        f"the engines at commit {commits}, and later engines may give others. "
        "[runs.csv](data/runs.csv) has each study's commit and time."
    )
