"""A tournament's progress bar and warnings."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from solver.stats.sprt import SprtProgress
from solver.tournament.games_csv import GameRow
from solver.tournament.run import Observer

from .output import warn


class Progress(Observer):
    def __init__(self) -> None:
        self._bar: Any = None

    def warn(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        warn(message)

    def begin(self, folder: Path, done: int, total: int | None) -> None:
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(
                desc=folder.name, initial=done, total=total, unit=" games", leave=False
            )

    def played(self, record: GameRow, test: SprtProgress | None) -> None:
        if self._bar is None:
            return
        if test:
            state = f"LLR {test.llr:.2f} in ({test.sprt.lower:.2f}, {test.sprt.upper:.2f})"
            self._bar.set_postfix_str(state, refresh=False)
        self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
