"""tournament.json: what a tournament needs to be resumed, as it is stored."""

from __future__ import annotations

import platform
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import msgspec

from solver import __version__
from solver.core.clock import Clock
from solver.core.errors import located
from solver.core.isa import chosen_isa
from solver.core.kinds import NODE_COUNT, SEED
from solver.core.options import Duration
from solver.core.threads import usable_cores
from solver.games.registry import read_game
from solver.io.run_folder import RunKind
from solver.stats.sprt import Sprt

from .fingerprints import Fingerprint
from .openings import Openings
from .settings import DEFAULT_TIMEOUT, GAME_COUNT, Entrant, Settings, TimeControl

TOURNAMENT = RunKind("tournament", "tournament", 2, ("games.csv", "standings.csv"))


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    fingerprints: dict[str, Fingerprint]
    directory: str
    """Where the tournament was started, which the engines' relative paths refer to."""
    started: str


class _StoredEngine(msgspec.Struct):
    name: str
    spec: str


class _StoredSettings(msgspec.Struct):
    engines: list[_StoredEngine]
    variants: list[str]
    games: int | None
    time: float | None
    nodes: int | None
    clock: str | None
    margin: float | None
    timeout: float | None
    gauntlet: bool
    sprt: Sprt | None
    openings: Openings
    varied: bool = False  # A folder without this field did not vary its games.
    searches_openings: bool = False
    uses_books: bool = False


class _Stored(msgspec.Struct):
    started: str
    directory: str
    seed: int
    fingerprints: dict[str, Fingerprint]
    settings: _StoredSettings


def write_manifest(folder: Path, manifest: Manifest) -> None:
    stored = {
        "version": __version__,
        "cpu": {"model": _cpu_model(), "cores": usable_cores(), "isa": chosen_isa()},
        "started": manifest.started,
        "directory": manifest.directory,
        "seed": manifest.settings.seed,
        "fingerprints": manifest.fingerprints,
        "settings": stored_settings(manifest.settings),
    }
    TOURNAMENT.write_state(folder, stored)


def stored_settings(settings: Settings) -> dict[str, Any]:
    control, clock = settings.control, settings.control.clock
    return {
        "engines": [{"name": each.name, "spec": each.spec} for each in settings.entrants],
        "variants": [game.spec for game in settings.variants],
        "games": settings.games,
        "time": control.time,
        "nodes": control.nodes,
        "clock": clock and f"{clock.remaining:.9f}+{clock.increment:.9f}",
        "margin": control.margin,
        "timeout": control.timeout,
        "gauntlet": settings.gauntlet,
        "sprt": settings.sprt and asdict(settings.sprt),
        "openings": asdict(settings.openings),
        "varied": settings.varied,
        "searches_openings": settings.searches_openings,
        "uses_books": settings.uses_books,
    }


def stored_manifest(folder: Path) -> Manifest:
    with TOURNAMENT.reading(folder, _Stored) as stored:
        settings = _restore_settings(stored.settings, stored.seed)
    return Manifest(settings, stored.fingerprints, stored.directory, stored.started)


def _restore_settings(stored: _StoredSettings, seed: int) -> Settings:
    def read_field(key: str, reader: Any) -> Any:
        with located(key):
            return None if (value := getattr(stored, key)) is None else reader.read(str(value))

    control = TimeControl(
        read_field("time", Duration()),
        read_field("nodes", NODE_COUNT),
        read_field("clock", Clock),
        read_field("margin", Duration(allow_zero=True)),
        read_field("timeout", Duration()) or DEFAULT_TIMEOUT,
    )
    return Settings(
        tuple(Entrant(each.name, each.spec) for each in stored.engines),
        tuple(map(read_game, stored.variants)),
        SEED.read(str(seed)),
        read_field("games", GAME_COUNT),
        control,
        stored.openings,
        stored.gauntlet,
        stored.sprt,
        stored.varied,
        stored.searches_openings,
        stored.uses_books,
    )


def _cpu_model() -> str:
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or platform.machine()
