"""What a study runs on: its size, its cores, and games that several studies share."""

from __future__ import annotations

import subprocess
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Literal, TypeVar

import solver

T = TypeVar("T")
R = TypeVar("R")

SEED = 1


@dataclass(frozen=True)
class Lab:
    """Hashable, so that a function of it can be cached for the next study."""

    quick: bool
    jobs: int

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def tournament(
        self, engines: Sequence[str], game: str | Sequence[str], games: int, **settings: Any
    ) -> solver.Tournament:
        """Engines bring their own `nodes=` or `time=`. The limit here only turns the clock off."""
        settings = {"nodes": 10**15, "seed": SEED} | settings
        with warnings.catch_warnings():
            # A ladder's rungs are meant to differ, and independent games may happen to be alike.
            warnings.filterwarnings("ignore", ".*(count different things|repeat another)")
            played = solver.run_tournament(engines, game, games=games, jobs=self.jobs, **settings)
        if forfeits := sum(row["forfeits"] for row in played.table("summary")):
            raise solver.Failure(f"{forfeits} games of {' and '.join(engines)} were forfeited")
        return played

    def variants(
        self, specs: Sequence[str], engine: str, games: int, *skip: Literal["openings", "ladder"]
    ) -> solver.VariantReport:
        return solver.analyze_variants(
            specs, engine, games=games, skip=skip, seed=SEED, jobs=self.jobs
        )

    def train(self, spec: str, folder: Path, *flags: object) -> Path:
        """Trains the shipped model further on one variant, and gives the new model's file."""
        command = [sys.executable, "-m", "solver", "train", "--game", spec, "--start", "shipped"]
        settings = ("--out", folder, "--seed", SEED, "--jobs", self.jobs, *flags)
        subprocess.run([*command, *map(str, settings)], check=True, stdout=subprocess.DEVNULL)
        return folder / "best.net"

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        if self.jobs == 1:
            return [function(item) for item in items]
        with get_context("spawn").Pool(self.jobs) as pool:
            return pool.map(function, items, chunksize=4)
