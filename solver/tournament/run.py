"""Runs a tournament, new or resumed: checks the engines, plays what is missing, sums it up."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from pathlib import Path

from solver.core.errors import BadInput, Failure
from solver.io.terminal import printable
from solver.io.writing import replacing
from solver.parallel.pool import Pool, open_pool
from solver.stats.sprt import SprtProgress

from . import checks, store
from .export import write_csv
from .fingerprints import Fingerprint, changes
from .games_csv import GameRow
from .jobs import CheckJob, GameJob
from .manifest import TOURNAMENT, Manifest, stored_settings, write_manifest
from .results import Result
from .schedule import Schedule
from .settings import PYTHON_PLAYER, Settings
from .tables import standings_table
from .tally import Tallies, Tally, repeat_key

_FAULTS_SHOWN = 10


class Observer:
    """Hears how a run goes. This one ignores it all."""

    def warn(self, message: str) -> None:
        pass

    def begin(self, folder: Path, done: int, total: int | None) -> None:
        pass

    def played(self, record: GameRow, test: SprtProgress | None) -> None:
        """Called after each game is recorded, with the state of any SPRT."""
        pass


@dataclass(frozen=True)
class Outcome:
    folder: Path
    settings: Settings
    tallies: list[Tally]
    test: SprtProgress | None
    interrupted: bool
    """Ctrl-C ended the run. The games that had finished are all recorded."""


def pool_for(settings: Settings, jobs: int | None, scheduler: str | None, warn: store.Warn) -> Pool:
    """A pool that suits the engines' threads. It warns of settings that would be unfair."""
    local_jobs = (jobs or checks.default_jobs(settings)) if scheduler is None else None
    for warning in checks.warnings_before(settings, local_jobs):
        warn(warning)
    return open_pool(local_jobs or jobs, scheduler, warn)


def run_tournament(
    settings: Settings,
    pool: Pool,
    folder: Path | None = None,
    log: Path | None = None,
    observer: Observer | None = None,
) -> Outcome:
    """Plays a new tournament in `folder`, by default a new one in `results/`."""
    run = _Run(settings, pool, log, observer or Observer())
    TOURNAMENT.refuse_if_taken(folder)
    run.schedule.check_openings()
    fingerprints = run.check_engines()
    with TOURNAMENT.create(folder) as folder:
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        write_manifest(folder, Manifest(settings, fingerprints, os.getcwd(), started))
        return run.play(folder)


def resume_tournament(
    folder: Path,
    settings: Settings,
    pool: Pool,
    force: bool = False,
    log: Path | None = None,
    observer: Observer | None = None,
) -> Outcome:
    """Plays the games that `folder` lacks. `settings` are its own, but may have more games."""
    with TOURNAMENT.resume(folder):
        manifest = store.read_manifest(folder)
        stored = manifest.settings
        settings = replace(
            settings,
            varied=stored.varied,
            searches_openings=stored.searches_openings,
            uses_books=stored.uses_books,
        )
        _check_resumable(stored, settings, folder)
        run = _Run(settings, pool, log, observer or Observer())
        run.load_stored_games(folder)
        fingerprints = run.check_engines()
        if changed := changes(manifest.fingerprints, fingerprints):
            if not force:
                raise BadInput(
                    f"changed since the tournament began: {', '.join(changed)}; "
                    "`force` goes on all the same"
                )
            manifest = replace(manifest, fingerprints=fingerprints)
        if changed or settings != manifest.settings:
            write_manifest(folder, replace(manifest, settings=settings))
        return run.play(folder)


def _check_resumable(stored: Settings, settings: Settings, folder: Path) -> None:
    before, now = ({"seed": each.seed, **stored_settings(each)} for each in (stored, settings))
    if others := [key for key in now if key != "games" and now[key] != before[key]]:
        raise BadInput(f"the tournament in {folder} differs in its {' and '.join(others)}")
    if stored.games and settings.games and settings.games + settings.games % 2 < stored.games:
        raise BadInput(f"`games` can only be raised; it was {stored.games}")
    for entrant in settings.entrants:
        if entrant.spec == PYTHON_PLAYER and entrant.player is None:
            raise BadInput(
                f"{entrant.name} is a player written in Python, "
                "so resume with solver.run_tournament(..., resume=True)"
            )


class _Run:
    def __init__(
        self, settings: Settings, pool: Pool, log: Path | None, observer: Observer
    ) -> None:
        self._settings, self._pool, self._observer = settings, pool, observer
        self._log = None if log is None else str(log.absolute())
        self.schedule = Schedule(settings)
        self._test = settings.new_test()
        self._tallies = Tallies()
        self._done: set[int] = set()
        self._partners_due: dict[int, GameRow] = {}  # With the recorded game of each pair.
        self._torn = False
        self._faults = 0

    def check_engines(self) -> dict[str, Fingerprint]:
        job = CheckJob(self._settings, self._log)
        found = sorted(self._pool.map(job, self._settings.entrants))
        for check in found:
            for warning in check.warnings:
                self._observer.warn(warning)
        return {check.name: check.fingerprint for check in found}

    def load_stored_games(self, folder: Path) -> None:
        def on_torn(message: str) -> None:
            self._torn = True
            self._observer.warn(message)

        for record in store.stored_games(folder / store.GAMES_FILE, self.schedule, on_torn):
            self._count_game(record)

    def play(self, folder: Path) -> Outcome:
        path, warn = folder / store.GAMES_FILE, self._observer.warn
        store.prepare_for_appending(path, self.schedule, self._torn, warn)
        interrupted = False
        try:
            self._play_missing(folder)
        except KeyboardInterrupt:
            interrupted = True
            # It may have struck between writing a game and counting it.
            self._tallies = Tallies(store.stored_games(path, self.schedule, warn))
        except Failure as error:
            raise Failure(
                f"{error}\nThe games so far are kept; go on with `resume` {folder}"
            ) from None
        tallies = self._tallies.in_order()
        with replacing(folder / store.STANDINGS_FILE) as stream:
            write_csv(standings_table(tallies), stream)
        return Outcome(folder, self._settings, tallies, self._test, interrupted)

    def _play_missing(self, folder: Path) -> None:
        self._observer.begin(folder, len(self._done), self.schedule.total)
        job = GameJob(self._settings, self._log, self._partners_due)
        with (
            closing(store.GameLog(folder / store.GAMES_FILE, self.schedule.columns)) as log,
            closing(self._pool.map(job, self._missing_game_ids())) as results,
        ):
            for played in results:
                if self._is_wanted(played.record.game_id):
                    log.append(played.record)
                    self._count_game(played.record)
                    self._report_faults(played, folder / store.FAULTS_FILE)
                    self._observer.played(played.record, self._test)
                if self._test_ended and not self._partners_due:
                    break

    @property
    def _test_ended(self) -> bool:
        return self._test is not None and self._test.ended

    def _is_wanted(self, game_id: int) -> bool:
        """Whether the game is still needed. After the SPRT, only one that completes a pair is."""
        return game_id in self._partners_due if self._test_ended else game_id not in self._done

    def _missing_game_ids(self) -> Iterator[int]:
        total = self.schedule.total
        for game_id in count(1) if total is None else range(1, total + 1):
            if self._test_ended and game_id > max(self._partners_due, default=0):
                return
            if self._is_wanted(game_id):
                yield game_id

    def _count_game(self, record: GameRow) -> None:
        self._tallies.add(record)
        self._done.add(record.game_id)
        self._partners_due.pop(record.game_id, None)
        if (partner := record.game_id + (1 if record.game_id % 2 else -1)) not in self._done:
            self._partners_due[partner] = record
        if self._test:
            self._test.add(record.game_id, record.winner.score, repeat_key(record))

    def _report_faults(self, played: Result, path: Path) -> None:
        record = played.record
        for fault in played.faults:
            cause, *stderr = map(printable, fault.detail.splitlines() or [""])
            message = (
                f"game {record.game_id}, turn {record.turns + 1}: {record.player(fault.side)} "
                f"forfeits as {fault.side.label} ({fault.reason}): {cause}"
            )
            with suppress(OSError), path.open("a", encoding="utf-8", errors="replace") as file:
                print(message, *stderr, sep="\n    ", file=file)
            self._faults += 1
            if self._faults <= _FAULTS_SHOWN:
                self._observer.warn(message)
            elif self._faults == _FAULTS_SHOWN + 1:
                self._observer.warn(f"further forfeits are listed only in {path}")
