"""Tournaments, as the public API shows them."""

from __future__ import annotations

import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from solver.analysis.running import seed_or_drawn
from solver.core import game as inner
from solver.core.arguments import checked, text
from solver.core.clock import Clock
from solver.core.errors import BadInput, located, quoted
from solver.core.kinds import NODE_COUNT, SEED
from solver.core.options import Choice, Duration
from solver.games.registry import GameSpec, game_of_engines, read_engine
from solver.parallel.pool import JOB_COUNT
from solver.stats.sprt import Sprt, read_bounds
from solver.tournament import checks, report, run, store
from solver.tournament.export import TABLES, Archive
from solver.tournament.openings import Openings, read_opening_lines, read_openings, write_opening
from solver.tournament.settings import (
    DEFAULT_GAMES,
    DEFAULT_TIMEOUT,
    GAME_COUNT,
    PYTHON_PLAYER,
    Entrant,
    Settings,
    TimeControl,
    named_apart,
)

from .games import Game, game_spec
from .players import PackedPlayer, Player

__all__ = ["Tournament", "run_tournament"]

T = TypeVar("T")
_Engines = Iterable[str | Player] | Mapping[str, str | Player]


class Tournament:
    """The games in a tournament's folder or `games.csv`. `str` gives the standings and summary."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._archive = Archive(Path(path), _warn)

    @property
    def folder(self) -> Path:
        """Where its files are."""
        return self._archive.path.parent

    @property
    def accepted(self) -> str | None:
        """`H0` or `H1` if it is an SPRT that has decided, or else None."""
        test = self._archive.test()
        return test.accepted if test else None

    def table(
        self, name: Literal["games", "standings", "pairings", "turns", "summary", "sprt"] = "games"
    ) -> list[dict[str, Any]]:
        """The rows of that table, as the export command gives them in JSON."""
        with located("table"):
            return list(self._archive.table(Choice(TABLES).read(text("name", name))).rows)

    def __str__(self) -> str:
        return report.as_text(self._archive.tallies(), self._archive.test())

    def __repr__(self) -> str:
        return f"Tournament({str(self._archive.path)!r})"


def run_tournament(
    engines: _Engines,
    game: Game | str | Iterable[Game | str] | None = None,
    *,
    games: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    clock: str | None = None,
    margin: float | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    openings: str | os.PathLike[str] | Sequence[str | inner.Position] | None = None,
    gauntlet: bool = False,
    sprt: tuple[float, float] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
) -> Tournament:
    """Play engine specs and Python players against each other, as `solver tournament` does.

    A mapping gives them names. Without `out`, the files last only as long as the result. With
    `resume`, a tournament with these settings that `out` already holds is completed.
    """
    if resume and out is None:
        raise BadInput("resume needs out, the tournament's folder")
    named = _name_engine_pairs(engines)
    shown = GameSpec(game_of_engines(each for _, each in named if isinstance(each, str)))
    book, variants = openings_and_variants(openings, game_specs(game) or [shown])
    settings = Settings(
        named_apart([_entrant(each, variants[0], name) for name, each in named]),
        variants,
        seed_or_drawn(checked("seed", seed, SEED)),
        checked("games", games, GAME_COUNT) or (None if sprt else DEFAULT_GAMES),
        TimeControl(
            checked("time", time, Duration()),
            checked("nodes", nodes, NODE_COUNT),
            checked("clock", clock, Clock),
            checked("margin", margin, Duration(allow_zero=True)),
            checked("timeout", timeout, Duration()) or DEFAULT_TIMEOUT,
        ),
        book,
        bool(gauntlet),
        None if sprt is None else Sprt(*read_bounds(",".join(map(str, sprt)))),
    )
    jobs = checked("jobs", jobs, JOB_COUNT)
    if out is not None:
        resume = resume and store.holds_tournament(Path(out))
        if resume and seed is None:
            settings = replace(settings, seed=store.read_manifest(Path(out)).settings.seed)
        return _play_in_folder(settings, Path(out).absolute(), jobs, scheduler, resume, force)
    return in_temporary_folder(
        lambda folder: _play_in_folder(settings, folder, jobs, scheduler, False, False)
    )


def in_temporary_folder(play: Callable[[Path], T]) -> T:
    """What `play` makes in a new folder, which lasts as long as that does."""
    folder = Path(tempfile.mkdtemp(prefix="solver-"))
    try:
        result = play(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    weakref.finalize(result, shutil.rmtree, folder, ignore_errors=True)
    return result


def _play_in_folder(
    settings: Settings,
    folder: Path,
    jobs: int | None,
    scheduler: str | None,
    resume: bool,
    force: bool,
) -> Tournament:
    with closing(run.pool_for(settings, jobs, scheduler, _warn)) as pool:
        if resume:
            outcome = run.resume_tournament(folder, settings, pool, force, observer=Warner())
        else:
            outcome = run.run_tournament(settings, pool, folder, observer=Warner())
    if outcome.interrupted:
        raise KeyboardInterrupt
    for warning in checks.warnings_after(outcome.tallies):
        _warn(warning)
    return Tournament(folder)


def _name_engine_pairs(engines: _Engines) -> list[tuple[str | None, str | Player]]:
    if isinstance(engines, Mapping):
        return list(engines.items())
    if isinstance(engines, str) or not isinstance(engines, Iterable):
        raise BadInput("engines must be a list or a mapping, like ['auto', 'greedy']")
    return [(None, each) for each in engines]


def game_specs(game: Game | str | Iterable[Game | str] | None) -> list[GameSpec]:
    if isinstance(game, Iterable) and not isinstance(game, str):
        return list(map(game_spec, game))
    return [] if game is None else [game_spec(game)]


def openings_and_variants(
    openings: str | os.PathLike[str] | Sequence[str | inner.Position] | None, specs: list[GameSpec]
) -> tuple[Openings, tuple[inner.Game, ...]]:
    if openings is None or isinstance(openings, str | os.PathLike):
        return read_openings(None if openings is None else os.fspath(openings), specs)
    with located("openings"):
        texts = [
            write_opening(each) if isinstance(each, inner.Position) else each for each in openings
        ]
        lines = [" ".join(text("each", line).split()) or "start" for line in texts]
        return read_opening_lines("\n".join(lines), specs)


def _entrant(engine: str | Player, game: inner.Game, name: str | None) -> Entrant:
    if name is not None and not (text("a name", name).strip() and name.isprintable()):
        raise BadInput(f"the name {quoted(name)} is blank, or holds a control character")
    if isinstance(engine, str):
        spec = read_engine(engine, game)
        return Entrant(name or spec.name, engine)
    if not callable(engine):
        raise BadInput(f"an engine is a spec or a function, not {type(engine).__name__}")
    name = name or getattr(engine, "__name__", None) or type(engine).__name__
    with located(name):
        return Entrant(name, PYTHON_PLAYER, PackedPlayer(engine))


class Warner(run.Observer):
    def warn(self, message: str) -> None:
        _warn(message)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
