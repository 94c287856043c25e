"""The studies in the page's order, and running one."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import solver

from .catchup import balance, bonus, checks, leads, small, strength
from .complexity import chaos, ladder, luck, size, variants, width
from .figures import Figures, read_csv, write_csv
from .lab import Lab
from .prose import Section


@dataclass(frozen=True)
class Study:
    game: str
    topic: str
    measure: Callable[[Lab], Figures]
    section: Callable[[Figures, Path], Section]
    """Writes its plots to the folder. It sees the figures alone, as read back from the CSV."""

    @property
    def name(self) -> str:
        return f"{self.game}-{self.topic}"

    def path(self, folder: Path) -> Path:
        return folder / "data" / f"{self.name}.csv"

    def run(self, lab: Lab, folder: Path) -> None:
        wall, cpu = time.perf_counter(), _cpu_seconds()
        self.measure(lab).write(self.path(folder))
        run = {
            "study": self.name,
            "mode": lab.size("full", "quick"),
            "version": solver.__version__,
            "commit": _commit(),
            "processor": _processor(),
            "jobs": str(lab.jobs),
            "wall_seconds": f"{time.perf_counter() - wall:.0f}",
            "cpu_seconds": f"{_cpu_seconds() - cpu:.0f}",
        }
        runs = read_runs(folder) | {self.name: run}
        write_csv(_runs_path(folder), list(run), (runs[name].values() for name in sorted(runs)))


STUDIES = (
    Study("catchup", "small", small.measure, small.section),
    Study("catchup", "balance", balance.measure, balance.section),
    Study("catchup", "leads", leads.measure, leads.section),
    Study("catchup", "bonus", bonus.measure, bonus.section),
    Study("catchup", "checks", checks.measure, checks.section),
    Study("catchup", "strength", strength.measure, strength.section),
    Study("complexity", "size", size.measure, size.section),
    Study("complexity", "chaos", chaos.measure, chaos.section),
    Study("complexity", "luck", luck.measure, luck.section),
    Study("complexity", "ladder", ladder.measure, ladder.section),
    Study("complexity", "width", width.measure, width.section),
    Study("complexity", "variants", variants.measure, variants.section),
)


def read_runs(folder: Path) -> dict[str, dict[str, str]]:
    """How each study's CSV came about."""
    path = _runs_path(folder)
    return {row["study"]: row for row in read_csv(path)} if path.exists() else {}


def _runs_path(folder: Path) -> Path:
    return folder / "data" / "runs.csv"


def _cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def _commit() -> str:
    """Of the checkout, since the engines change between versions."""
    if not shutil.which("git"):
        return "unknown"
    command = ["git", "-C", str(Path(__file__).parent), "rev-parse", "--short", "HEAD"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())
