"""The report on variants, as the public API shows it."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from solver.analysis.variant import data, store
from solver.analysis.variant.page import as_html
from solver.analysis.variant.plan import GAME_COUNT, OPTIONAL_PARTS
from solver.analysis.variant.report import Report
from solver.analysis.variant.run import ReportObserver, Request, Runner
from solver.analysis.variant.text import as_text
from solver.core.arguments import checked, text
from solver.core.errors import BadInput, located
from solver.core.game import Game, Position
from solver.core.kinds import NODE_COUNT, SEED
from solver.core.options import Choice
from solver.parallel.pool import JOB_COUNT

from .games import game_spec
from .tournaments import Tournament, Warner, game_specs, in_temporary_folder, openings_and_variants

__all__ = ["VariantReport", "analyze_variants"]

_TableName = Literal["summary", "draws", "openings", "budgets", "ladder", "differences", "curves"]


class VariantReport:
    """The finished report in a folder. `str` gives the text that the command prints."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._report = Report.read(store.read_plan(Path(path)), Path(path))

    @property
    def folder(self) -> Path:
        """Where its files are."""
        return self._report.folder

    def as_json(self) -> list[dict[str, Any]]:
        """An object for each variant, as the command gives them."""
        return data.as_json(self._report)

    def as_html(self) -> str:
        """The page with plots, which needs no network."""
        return as_html(self._report)

    def table(self, name: _TableName = "summary") -> list[dict[str, Any]]:
        """The rows of that table, as the command gives them in CSV."""
        with located("table"):
            return data.as_table(self._report, Choice(data.TABLES).read(text("name", name)))

    def games(
        self,
        variant: Game | str,
        part: Literal["self-play", "second-budget", "openings"] = "self-play",
    ) -> Tournament:
        """The games behind a variant's figures, their repeat at another budget, or those behind
        the values of its first moves."""
        plan, game = self._report.plan, game_spec(variant).create()
        matches = (m for each in plan.variants if each.game == game for m in plan.matches(each))
        if (match := next((each for each in matches if each.part == part), None)) is None:
            raise BadInput(f"the report has no {part} of {game.spec}")
        tournament = Tournament(self.folder / match.folder)
        weakref.finalize(tournament, id, self)  # Temporary files last as long as either.
        return tournament

    def __str__(self) -> str:
        return as_text(self._report)

    def __repr__(self) -> str:
        return f"VariantReport({str(self.folder)!r})"


def analyze_variants(
    variants: Game | str | Iterable[Game | str],
    engine: str | None = None,
    *,
    games: int | None = None,
    nodes: int | None = None,
    openings: str | os.PathLike[str] | Sequence[str | Position] | None = None,
    skip: Iterable[Literal["openings", "ladder"]] = (),
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
) -> VariantReport:
    """Measure what kind of game each variant is, by self-play and a ladder of engines.

    Without `out`, the files last only as long as the result. With `resume`, a report with these
    settings that `out` already holds is completed.
    """
    if resume and out is None:
        raise BadInput("resume needs out, the report's folder")
    if not (specs := game_specs(variants)):
        raise BadInput("name at least one variant")
    book, listed = openings_and_variants(openings, specs)
    parts = [skip] if isinstance(skip, str) else skip
    request = Request(
        listed,
        None if engine is None else text("engine", engine),
        checked("nodes", nodes, NODE_COUNT),
        checked("games", games, GAME_COUNT),
        checked("seed", seed, SEED),
        None if openings is None else book,
        [str(checked("skip", part, Choice(OPTIONAL_PARTS))) for part in parts],
    )
    runner = Runner(_Warner(), checked("jobs", jobs, JOB_COUNT), scheduler, force)
    if out is None:
        return in_temporary_folder(partial(_run_new_report, runner, request))
    folder = Path(out).absolute()
    if resume and store.REPORT.is_in(folder):
        return VariantReport(runner.resume(request.resumed_plan(folder), folder))
    return _run_new_report(runner, request, folder)


def _run_new_report(runner: Runner, request: Request, folder: Path) -> VariantReport:
    return VariantReport(runner.start(request.new_plan(), folder))


class _Warner(Warner, ReportObserver):
    pass
